load("//bazel:cc.bzl", "xla_lite_library")
load("//bazel:pass.bzl", "xla_lite_pass")

package(default_visibility = ["//visibility:public"])

xla_lite_library(
    name = "all_passes",
    visibility = ["//:internal"],
    deps = [
        ":dot_merger",
        ":reshape_mover",
        ":slice_sinker",
        ":transpose_folding",
    ],
)

xla_lite_pass(
    name = "transpose_folding",
    deps = ["//xla_lite/passes/simplifier"],
)

xla_lite_pass(
    name = "reshape_mover",
)

xla_lite_pass(
    name = "slice_sinker",
)

xla_lite_pass(
    name = "dot_merger",
    deps = [
        "//xla_lite/rewriting:dots",
        "//xla_lite/rewriting:products",
        "//xla_lite/support:flags",
    ],
)
