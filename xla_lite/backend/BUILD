load("//bazel:cc.bzl", "xla_lite_library")

package(default_visibility = ["//:internal"])

xla_lite_library(
    name = "compile_options",
    srcs = ["compile_options.cc"],
    hdrs = ["compile_options.h"],
)

xla_lite_library(
    name = "prepare",
    srcs = ["prepare.cc"],
    hdrs = ["prepare.h"],
    deps = [
        ":compile_options",
        "//third_party:absl",
        "//verifier",
        "//xla_lite/ir",
        "//xla_lite/ir:device_groups",
        "//xla_lite/pass:pipeline",
        "//xla_lite/passes:call_inliner",
        "//xla_lite/passes:dce",
        "//xla_lite/passes:shape_specializer",
        "//xla_lite/passes:tuple_simplifier",
        "//xla_lite/passes/dynamic:dynamic_padder",
        "//xla_lite/passes/spmd:collective_combiner",
        "//xla_lite/passes/spmd:collective_expander",
        "//xla_lite/passes/spmd:collective_overlapper",
        "//xla_lite/runtime:host",
        "//xla_lite/semantics:supported",
    ],
)

xla_lite_library(
    name = "backend",
    srcs = ["backend.cc"],
    hdrs = ["backend.h"],
    deps = [
        ":compile_options",
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/runtime:executable",
        "//xla_lite/runtime:host",
        "//xla_lite/semantics:supported",
    ],
)

xla_lite_library(
    name = "control_flow",
    hdrs = ["control_flow.h"],
    deps = [
        "//third_party:absl",
        "//xla_lite/analysis:leaf_table",
        "//xla_lite/ir",
        "//xla_lite/ir:literal",
    ],
)
