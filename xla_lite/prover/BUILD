load("//bazel:cc.bzl", "xla_lite_library", "xla_lite_test")

package(default_visibility = ["//:internal"])

xla_lite_library(
    name = "proof",
    srcs = ["proof.cc"],
    hdrs = ["proof.h"],
    visibility = ["//visibility:public"],
    deps = [
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/ir:literal",
    ],
)

xla_lite_library(
    name = "prover",
    srcs = [
        "array_operations.cc",
        "array_operations.h",
        "indexing.cc",
        "indexing.h",
        "prover.cc",
        "symbolic.cc",
        "symbolic.h",
        "terms.cc",
        "terms.h",
    ],
    hdrs = ["prover.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":proof",
        "//third_party:absl",
        "//third_party:z3",
        "//xla_lite/analysis:alike",
        "//xla_lite/interpreter",
        "//xla_lite/interpreter:compare",
        "//xla_lite/ir",
        "//xla_lite/ir:literal",
        "//xla_lite/rewriting:bit_patterns",
        "//xla_lite/rewriting:index_vectors",
        "//xla_lite/rewriting:products",
        "//xla_lite/rewriting:retyping",
        "//xla_lite/rewriting:windows",
        "//xla_lite/semantics:conventions",
        "//xla_lite/semantics:idioms",
        "//xla_lite/semantics:supported",
    ],
    alwayslink = True,
)

xla_lite_test(
    name = "prover_test",
    size = "medium",
    deps = [
        ":proof",
        ":prover",
        "//parser",
        "//third_party:absl",
        "//xla_lite/interpreter",
        "//xla_lite/ir",
        "//xla_lite/ir:builder",
        "//xla_lite/ir:literal",
        "//xla_lite/ir:printer",
        "//xla_lite/testing/generator",
    ],
)
