load("//bazel:cc.bzl", "xla_lite_library")
load("//bazel:pass.bzl", "xla_lite_pass")
load("//xla_lite/testing:golden.bzl", "hlo_golden_test")

package(default_visibility = ["//:internal"])

xla_lite_library(
    name = "reduce_splitter",
    srcs = ["reduce_splitter.cc"],
    hdrs = ["reduce_splitter.h"],
    deps = [
        "//third_party:absl",
        "//xla_lite/analysis:call_graph",
        "//xla_lite/analysis/indexing:operation_kind",
        "//xla_lite/analysis/indexing:reducer",
        "//xla_lite/ir",
        "//xla_lite/ir:builder",
        "//xla_lite/ir:literal",
        "//xla_lite/pass:registry",
    ],
    alwayslink = True,
)

hlo_golden_test(
    name = "reduce_splitter_test",
    srcs = ["//testdata/reduce_splitter"],
    deps = [":reduce_splitter"],
)

xla_lite_library(
    name = "row_blocking",
    srcs = ["row_blocking.cc"],
    hdrs = ["row_blocking.h"],
    deps = [
        "//cpu/dot:plan_dot",
        "//cpu/sort:plan_sort",
        "//third_party:absl",
        "//xla_lite/analysis:call_graph",
        "//xla_lite/analysis:in_place",
        "//xla_lite/analysis/indexing:loop_nest",
        "//xla_lite/ir",
        "//xla_lite/ir:literal",
        "//xla_lite/pass:registry",
        "//xla_lite/passes/fusion:cluster_graph",
        "//xla_lite/passes/fusion:kernel_group",
        "//xla_lite/passes/fusion:row_stages",
        "//xla_lite/rewriting:products",
    ],
    alwayslink = True,
)

hlo_golden_test(
    name = "row_blocking_test",
    srcs = ["//testdata/row_blocking"],
    deps = [
        ":row_blocking",
        "//xla_lite/passes:reshape_to_bitcast",
        "//xla_lite/passes/fusion:all_passes",
    ],
)

xla_lite_library(
    name = "scatter_splitter",
    srcs = ["scatter_splitter.cc"],
    hdrs = ["scatter_splitter.h"],
    deps = [
        "//third_party:absl",
        "//xla_lite/analysis:call_graph",
        "//xla_lite/analysis/indexing:reducer",
        "//xla_lite/ir",
        "//xla_lite/ir:builder",
        "//xla_lite/ir:literal",
        "//xla_lite/pass:registry",
    ],
    alwayslink = True,
)

hlo_golden_test(
    name = "scatter_splitter_test",
    srcs = ["//testdata/scatter_splitter"],
    deps = [":scatter_splitter"],
)

xla_lite_library(
    name = "all_passes",
    deps = [
        ":constant_products",
        ":reduce_splitter",
        ":row_blocking",
        ":scan_sharing",
        ":scatter_splitter",
    ],
)

xla_lite_library(
    name = "lapack_rewriter",
    srcs = ["lapack_rewriter.cc"],
    hdrs = ["lapack_rewriter.h"],
    deps = [
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/ir:literal",
        "//xla_lite/pass:registry",
        "//xla_lite/rewriting:rewrite",
        "//xla_lite/semantics:supported",
        "//xla_lite/semantics/library_calls",
    ],
    alwayslink = True,
)

hlo_golden_test(
    name = "lapack_rewriter_test",
    srcs = ["//testdata/lapack_rewriter"],
    deps = [":lapack_rewriter"],
)

xla_lite_pass(
    name = "constant_products",
    deps = [
        "//cpu/dot:dot_kernel",
        "//cpu/dot:plan_dot",
        "//cpu/runtime:kernel",
        "//xla_lite/runtime:thread_pool",
        "//xla_lite/semantics:idioms",
    ],
)

xla_lite_pass(
    name = "scan_sharing",
    deps = [
        "//xla_lite/analysis/indexing:operation_kind",
        "//xla_lite/analysis/indexing:reducer",
        "//xla_lite/ir:literal",
        "//xla_lite/rewriting:blocked_scan",
        "//xla_lite/support:flags",
    ],
)
