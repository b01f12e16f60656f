load("//bazel:cc.bzl", "xla_lite_library")

# How library kernels spread their work over threads and vector lanes.
package(default_visibility = ["//cpu:__subpackages__"])

xla_lite_library(
    name = "row_tasks",
    hdrs = ["row_tasks.h"],
    deps = ["//cpu/runtime:kernel"],
)

xla_lite_library(
    name = "vector_dispatch",
    hdrs = ["vector_dispatch.h"],
    deps = ["//xla_lite/target:cpu_features"],
)

xla_lite_library(
    name = "run_kernel",
    testonly = True,
    srcs = ["run_kernel.cc"],
    hdrs = ["run_kernel.h"],
    deps = [
        "//cpu/runtime:kernel",
        "//third_party:absl",
        "//xla_lite/ir:literal",
    ],
)
