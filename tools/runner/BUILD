load("//bazel:cc.bzl", "xla_lite_library")

xla_lite_library(
    name = "main",
    srcs = [
        "arguments.cc",
        "arguments.h",
        "main.cc",
        "options.cc",
        "options.h",
        "profile_report.cc",
        "profile_report.h",
        "report.cc",
        "report.h",
        "run.cc",
        "run.h",
    ],
    visibility = ["//tools:__pkg__"],
    deps = [
        "//service",
        "//service:module_file",
        "//third_party:absl",
        "//tools/common:command_line",
        "//tools/common:inputs",
        "//tools/common:run_flags",
        "//tools/common:xla_flags",
        "//verifier",
        "//xla_lite/backend:compile_options",
        "//xla_lite/interpreter:compare",
        "//xla_lite/interpreter:random_inputs",
        "//xla_lite/ir",
        "//xla_lite/npy:array_files",
        "//xla_lite/passes/dynamic:bounded_arrays",
        "//xla_lite/passes/dynamic:padded_value",
        "//xla_lite/proto",
        "//xla_lite/runtime:executable",
        "//xla_lite/semantics:idioms",
        "//xla_lite/support:files",
        "//xla_lite/support:flags",
        "//xla_lite/support:memory_capacity",
    ],
    alwayslink = True,
)

exports_files(
    ["hlo_runner_test.sh"],
    visibility = ["//tools:__pkg__"],
)
