load("//bazel:cc.bzl", "xla_lite_library", "xla_lite_test")

package(default_visibility = ["//:internal"])

xla_lite_library(
    name = "fft_kernel",
    srcs = [
        "axis_transform.cc",
        "axis_transform.h",
        "fft_kernel.cc",
        "line_transform.cc",
        "line_transform.h",
        "long_transform.cc",
        "long_transform.h",
    ],
    hdrs = ["fft_kernel.h"],
    deps = [
        "//cpu/parallel:row_tasks",
        "//cpu/parallel:vector_dispatch",
        "//cpu/runtime:kernel",
        "//xla_lite/runtime:thread_pool",
    ],
)

xla_lite_library(
    name = "plan_fft",
    srcs = ["plan_fft.cc"],
    hdrs = ["plan_fft.h"],
    deps = [
        ":fft_kernel",
        "//third_party:absl",
        "//xla_lite/ir",
    ],
)

xla_lite_test(
    name = "plan_fft_test",
    deps = [
        ":plan_fft",
        "//cpu/parallel:run_kernel",
        "//parser",
        "//third_party:absl",
        "//xla_lite/interpreter",
        "//xla_lite/interpreter:compare",
        "//xla_lite/interpreter:random_inputs",
    ],
)
