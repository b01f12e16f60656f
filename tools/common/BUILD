load("//bazel:cc.bzl", "xla_lite_library")

package(default_visibility = ["//:internal"])

xla_lite_library(
    name = "command_line",
    srcs = ["command_line.cc"],
    hdrs = ["command_line.h"],
    deps = ["//third_party:absl"],
)

xla_lite_library(
    name = "run_flags",
    srcs = ["run_flags.cc"],
    hdrs = ["run_flags.h"],
    deps = [
        "//service",
        "//third_party:absl",
        "//xla_lite/interpreter:compare",
        "//xla_lite/support:flags",
    ],
)

xla_lite_library(
    name = "inputs",
    srcs = ["inputs.cc"],
    hdrs = ["inputs.h"],
    deps = [
        "//third_party:absl",
        "//xla_lite/interpreter:random_inputs",
        "//xla_lite/ir:literal",
        "//xla_lite/npy:array_files",
        "//xla_lite/passes:shape_specializer",
    ],
)
