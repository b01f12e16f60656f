load("//bazel:cc.bzl", "xla_lite_library")

# Makes every pass and analysis of the library known by name, to pipelines and
# golden files. It links no back end.
xla_lite_library(
    name = "all_passes",
    visibility = ["//visibility:public"],
    deps = [
        "//xla_lite/memory:all_passes",
        "//xla_lite/pass:printers",
        "//xla_lite/passes:all_passes",
        "//xla_lite/passes/canonical:all_passes",
        "//xla_lite/passes/dynamic:all_passes",
        "//xla_lite/passes/expanders:all_passes",
        "//xla_lite/passes/fusion:all_passes",
        "//xla_lite/passes/lowering:all_passes",
        "//xla_lite/passes/motion:all_passes",
        "//xla_lite/passes/precision:all_passes",
        "//xla_lite/passes/simplifier",
        "//xla_lite/passes/spmd:all_passes",
    ],
)
