load("//bazel:cc.bzl", "xla_lite_library")
load("//bazel:pass.bzl", "xla_lite_pass")
load("//xla_lite/testing:golden.bzl", "hlo_golden_test")

package(default_visibility = ["//:internal"])

xla_lite_library(
    name = "row_fusion",
    srcs = ["row_fusion.cc"],
    hdrs = ["row_fusion.h"],
    deps = [
        "//gpu/planning:schedule",
        "//third_party:absl",
        "//xla_lite/analysis:call_graph",
        "//xla_lite/analysis:in_place",
        "//xla_lite/ir",
        "//xla_lite/pass:registry",
        "//xla_lite/passes/fusion:cluster_graph",
        "//xla_lite/passes/fusion:kernel_group",
        "//xla_lite/passes/fusion:row_stages",
    ],
    alwayslink = True,
)

xla_lite_library(
    name = "wide_fusion_splitter",
    srcs = ["wide_fusion_splitter.cc"],
    hdrs = ["wide_fusion_splitter.h"],
    deps = [
        "//third_party:absl",
        "//xla_lite/analysis:call_graph",
        "//xla_lite/analysis/indexing:operation_kind",
        "//xla_lite/ir",
        "//xla_lite/ir:builder",
        "//xla_lite/ir:literal",
        "//xla_lite/pass:registry",
        "//xla_lite/passes/fusion",
        "//xla_lite/passes/fusion:outline",
        "//xla_lite/target:gpu_target",
    ],
    alwayslink = True,
)

xla_lite_library(
    name = "all_passes",
    deps = [
        ":row_fusion",
        ":tf32",
        ":wide_fusion_splitter",
    ],
)

hlo_golden_test(
    name = "row_fusion_test",
    srcs = ["//testdata/gpu_row_fusion"],
    deps = [
        ":row_fusion",
        "//xla_lite/passes:reshape_to_bitcast",
        "//xla_lite/passes/fusion:all_passes",
    ],
)

xla_lite_library(
    name = "wide_fusion_splitter_with_low_limit",
    testonly = True,
    srcs = ["wide_fusion_splitter_test.cc"],
    visibility = ["//visibility:private"],
    deps = [
        ":wide_fusion_splitter",
        "//xla_lite/pass:registry",
    ],
    alwayslink = True,
)

hlo_golden_test(
    name = "wide_fusion_splitter_test",
    srcs = ["//testdata/gpu_wide_fusion_splitter"],
    deps = [":wide_fusion_splitter_with_low_limit"],
)

xla_lite_pass(
    name = "tf32",
)
