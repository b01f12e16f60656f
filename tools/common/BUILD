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

xla_lite_library(
    name = "crash_note",
    srcs = ["crash_note.cc"],
    hdrs = ["crash_note.h"],
    visibility = ["//:internal"],
)

xla_lite_library(
    name = "xla_flags",
    srcs = ["xla_flags.cc"],
    hdrs = ["xla_flags.h"],
    deps = [
        "//service:module_file",
        "//xla_lite/support:flags",
    ],
)
