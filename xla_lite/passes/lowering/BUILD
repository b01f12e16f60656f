load("//bazel:cc.bzl", "xla_lite_library")
load("//bazel:pass.bzl", "xla_lite_pass")

package(default_visibility = ["//visibility:public"])

xla_lite_library(
    name = "all_passes",
    visibility = ["//:internal"],
    deps = [
        ":barrier_expander",
        ":comparison_expander",
        ":convolution_group_converter",
        ":eigh_expander",
        ":gather_expander",
        ":logistic_expander",
        ":qr_expander",
        ":scatter_expander",
        ":stable_sort_expander",
        ":topk_decomposer",
        ":tree_reduction_rewriter",
    ],
)

xla_lite_pass(
    name = "gather_expander",
    deps = [
        "//xla_lite/rewriting:index_vectors",
        "//xla_lite/rewriting:windows",
        "//xla_lite/semantics:idioms",
    ],
)

xla_lite_pass(
    name = "scatter_expander",
    deps = [
        "//xla_lite/rewriting:index_vectors",
        "//xla_lite/rewriting:windows",
        "//xla_lite/semantics:idioms",
    ],
)

xla_lite_pass(
    name = "barrier_expander",
)

xla_lite_pass(
    name = "logistic_expander",
    deps = ["//xla_lite/semantics:idioms"],
)

xla_lite_pass(
    name = "comparison_expander",
    deps = ["//xla_lite/semantics:idioms"],
)

xla_lite_pass(
    name = "stable_sort_expander",
)

xla_lite_pass(
    name = "topk_decomposer",
    deps = ["//xla_lite/semantics/library_calls"],
)

xla_lite_pass(
    name = "qr_expander",
    deps = ["//xla_lite/semantics/library_calls"],
)

xla_lite_pass(
    name = "eigh_expander",
    deps = ["//xla_lite/semantics/library_calls"],
)

xla_lite_pass(
    name = "convolution_group_converter",
)

xla_lite_pass(
    name = "tree_reduction_rewriter",
    deps = [
        "//xla_lite/analysis/indexing:reducer",
        "//xla_lite/semantics:idioms",
        "//xla_lite/support:flags",
    ],
)
