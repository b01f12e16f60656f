load("//bazel:cc.bzl", "xla_lite_library", "xla_lite_test")
load("//bazel:pass.bzl", "xla_lite_pass")

package(default_visibility = ["//visibility:public"])

xla_lite_library(
    name = "all_passes",
    visibility = ["//:internal"],
    deps = [":dynamic_padder"],
)

xla_lite_pass(
    name = "dynamic_padder",
    deps = [
        ":padded_operations",
        ":padded_value",
        "//xla_lite/rewriting:edits",
        "//xla_lite/rewriting:inlining",
        "//xla_lite/semantics:idioms",
    ],
)

xla_lite_library(
    name = "padded_value",
    srcs = ["padded_value.cc"],
    hdrs = ["padded_value.h"],
    visibility = ["//:internal"],
    deps = [
        "//xla_lite/ir",
        "//xla_lite/ir:builder",
        "//xla_lite/ir:literal",
    ],
)

xla_lite_library(
    name = "padded_operations",
    srcs = ["padded_operations.cc"],
    hdrs = ["padded_operations.h"],
    visibility = ["//:internal"],
    deps = [
        ":padded_value",
        "//third_party:absl",
        "//xla_lite/analysis/indexing:reducer",
        "//xla_lite/ir",
        "//xla_lite/ir:builder",
        "//xla_lite/ir:literal",
        "//xla_lite/rewriting:index_vectors",
        "//xla_lite/rewriting:products",
        "//xla_lite/rewriting:windows",
        "//xla_lite/semantics:idioms",
    ],
)

xla_lite_test(
    name = "dynamic_padder_values_test",
    deps = [
        ":bounded_arrays",
        ":dynamic_padder",
        "//parser",
        "//third_party:absl",
        "//verifier",
        "//xla_lite/interpreter",
        "//xla_lite/ir",
        "//xla_lite/ir:literal",
    ],
)

xla_lite_library(
    name = "bounded_arrays",
    srcs = ["bounded_arrays.cc"],
    hdrs = ["bounded_arrays.h"],
    deps = [
        "//third_party:absl",
        "//xla_lite/interpreter",
        "//xla_lite/ir",
        "//xla_lite/ir:builder",
        "//xla_lite/ir:literal",
    ],
)
