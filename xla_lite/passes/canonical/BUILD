load("//bazel:cc.bzl", "xla_lite_library")
load("//bazel:pass.bzl", "xla_lite_pass")

package(default_visibility = ["//visibility:public"])

xla_lite_library(
    name = "all_passes",
    visibility = ["//:internal"],
    deps = [
        ":batch_dot_simplification",
        ":broadcast_canonicalizer",
        ":computation_deduplicator",
        ":conditional_canonicalizer",
        ":dot_decomposer",
        ":dynamic_index_splitter",
        ":gather_scatter_normalizer",
        ":gather_simplifier",
        ":reduce_decomposer",
        ":reshape_decomposer",
        ":scatter_simplifier",
        ":sort_simplifier",
    ],
)

xla_lite_pass(
    name = "gather_scatter_normalizer",
    deps = ["//xla_lite/rewriting:index_vectors"],
)

xla_lite_pass(
    name = "gather_simplifier",
    deps = [
        "//xla_lite/rewriting:index_vectors",
        "//xla_lite/rewriting:windows",
        "//xla_lite/semantics:idioms",
    ],
)

xla_lite_pass(
    name = "scatter_simplifier",
    deps = [
        "//xla_lite/rewriting:index_vectors",
        "//xla_lite/rewriting:windows",
        "//xla_lite/semantics:idioms",
    ],
)

xla_lite_pass(
    name = "batch_dot_simplification",
    deps = [
        "//xla_lite/rewriting:dots",
        "//xla_lite/rewriting:products",
    ],
)

xla_lite_pass(
    name = "dot_decomposer",
    deps = [
        "//xla_lite/rewriting:dots",
        "//xla_lite/rewriting:products",
    ],
)

xla_lite_pass(
    name = "broadcast_canonicalizer",
)

xla_lite_pass(
    name = "dynamic_index_splitter",
    deps = ["//xla_lite/semantics:idioms"],
)

xla_lite_pass(
    name = "reshape_decomposer",
    deps = ["//xla_lite/rewriting:edits"],
)

xla_lite_pass(
    name = "reduce_decomposer",
)

xla_lite_pass(
    name = "conditional_canonicalizer",
    deps = ["//xla_lite/rewriting:edits"],
)

xla_lite_pass(
    name = "computation_deduplicator",
)

xla_lite_pass(
    name = "sort_simplifier",
    deps = ["//xla_lite/rewriting:edits"],
)
