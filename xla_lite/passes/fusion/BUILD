load("//bazel:cc.bzl", "xla_lite_library")
load("//xla_lite/testing:golden.bzl", "hlo_golden_test")

package(default_visibility = ["//:internal"])

xla_lite_library(
    name = "cluster_graph",
    srcs = ["cluster_graph.cc"],
    hdrs = ["cluster_graph.h"],
    deps = [
        "//third_party:absl",
        "//xla_lite/ir",
    ],
)

xla_lite_library(
    name = "concatenate_splitter",
    srcs = ["concatenate_splitter.cc"],
    hdrs = ["concatenate_splitter.h"],
    deps = [
        "//third_party:absl",
        "//xla_lite/analysis:call_graph",
        "//xla_lite/ir",
        "//xla_lite/ir:builder",
        "//xla_lite/ir:literal",
        "//xla_lite/pass:registry",
    ],
    alwayslink = True,
)

hlo_golden_test(
    name = "concatenate_splitter_test",
    srcs = ["//testdata/concatenate_splitter"],
    deps = [":concatenate_splitter"],
)

xla_lite_library(
    name = "fusion",
    srcs = ["fusion.cc"],
    hdrs = ["fusion.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":outline",
        "//third_party:absl",
        "//xla_lite/analysis:call_graph",
        "//xla_lite/analysis/indexing:index_expr",
        "//xla_lite/analysis/indexing:indexing_map",
        "//xla_lite/analysis/indexing:operation_kind",
        "//xla_lite/ir",
        "//xla_lite/ir:literal",
        "//xla_lite/pass:registry",
        "//xla_lite/target:fusion_costs",
    ],
    alwayslink = True,
)

hlo_golden_test(
    name = "fusion_test",
    srcs = ["//testdata/fusion"],
    deps = [":fusion"],
)

xla_lite_library(
    name = "multi_output_fusion",
    srcs = ["multi_output_fusion.cc"],
    hdrs = ["multi_output_fusion.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":cluster_graph",
        ":outline",
        "//third_party:absl",
        "//xla_lite/analysis:call_graph",
        "//xla_lite/analysis/indexing:loop_nest",
        "//xla_lite/analysis/indexing:operation_kind",
        "//xla_lite/ir",
        "//xla_lite/ir:literal",
        "//xla_lite/pass:registry",
    ],
    alwayslink = True,
)

hlo_golden_test(
    name = "multi_output_fusion_test",
    srcs = ["//testdata/multi_output_fusion"],
    deps = [
        ":fusion",
        ":multi_output_fusion",
    ],
)

xla_lite_library(
    name = "outline",
    srcs = ["outline.cc"],
    hdrs = ["outline.h"],
    deps = [
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/rewriting:edits",
    ],
)

xla_lite_library(
    name = "all_passes",
    deps = [
        ":concatenate_splitter",
        ":fusion",
        ":multi_output_fusion",
    ],
)

xla_lite_library(
    name = "kernel_group",
    srcs = ["kernel_group.cc"],
    hdrs = ["kernel_group.h"],
    deps = [
        ":outline",
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/rewriting:edits",
    ],
)

xla_lite_library(
    name = "row_stages",
    srcs = ["row_stages.cc"],
    hdrs = ["row_stages.h"],
    visibility = ["//:internal"],
    deps = [
        ":cluster_graph",
        ":kernel_group",
        "//third_party:absl",
        "//xla_lite/analysis:in_place",
        "//xla_lite/analysis/indexing:loop_nest",
    ],
)

xla_lite_library(
    name = "form_fusion",
    srcs = ["form_fusion.cc"],
    hdrs = ["form_fusion.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":outline",
        "//third_party:absl",
        "//xla_lite/ir",
    ],
)
