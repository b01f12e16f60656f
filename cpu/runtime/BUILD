load("//bazel:cc.bzl", "xla_lite_library")

package(default_visibility = ["//:internal"])

xla_lite_library(
    name = "kernel",
    hdrs = ["kernel.h"],
    deps = [
        "//third_party:absl",
        "//xla_lite/runtime:custom_call",
        "//xla_lite/runtime:thread_pool",
    ],
)
