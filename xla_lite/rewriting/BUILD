load("//bazel:cc.bzl", "xla_lite_library", "xla_lite_test")

# What several passes share.
package(default_visibility = ["//:internal"])

xla_lite_library(
    name = "edits",
    srcs = ["edits.cc"],
    hdrs = ["edits.h"],
    deps = [
        "//third_party:absl",
        "//xla_lite/ir",
    ],
)

xla_lite_library(
    name = "inlining",
    srcs = ["inlining.cc"],
    hdrs = ["inlining.h"],
    deps = [
        ":edits",
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/support:limits",
    ],
)

xla_lite_library(
    name = "loop_state",
    srcs = ["loop_state.cc"],
    hdrs = ["loop_state.h"],
    deps = [
        ":edits",
        "//xla_lite/ir",
    ],
)

xla_lite_library(
    name = "bit_patterns",
    srcs = ["bit_patterns.cc"],
    hdrs = ["bit_patterns.h"],
    deps = [
        "//xla_lite/ir",
        "//xla_lite/ir:builder",
    ],
)

xla_lite_library(
    name = "products",
    srcs = ["products.cc"],
    hdrs = ["products.h"],
    deps = [
        "//xla_lite/ir",
        "//xla_lite/ir:builder",
    ],
)

xla_lite_library(
    name = "dead_loop_state",
    srcs = ["dead_loop_state.cc"],
    hdrs = ["dead_loop_state.h"],
    deps = [
        ":edits",
        ":loop_state",
        "//third_party:absl",
        "//xla_lite/ir",
    ],
)

xla_lite_library(
    name = "rewrite",
    srcs = ["rewrite.cc"],
    hdrs = ["rewrite.h"],
    visibility = ["//visibility:public"],
    deps = [
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/ir:builder",
    ],
)

xla_lite_library(
    name = "index_vectors",
    srcs = ["index_vectors.cc"],
    hdrs = ["index_vectors.h"],
    deps = [
        "//xla_lite/ir",
        "//xla_lite/ir:builder",
        "//xla_lite/ir:literal",
        "//xla_lite/semantics:idioms",
    ],
)

xla_lite_library(
    name = "windows",
    srcs = ["windows.cc"],
    hdrs = ["windows.h"],
    deps = [
        "//xla_lite/ir",
        "//xla_lite/ir:builder",
        "//xla_lite/ir:literal",
    ],
)

xla_lite_library(
    name = "dots",
    srcs = ["dots.cc"],
    hdrs = ["dots.h"],
    deps = [
        ":products",
        "//xla_lite/ir",
        "//xla_lite/ir:builder",
        "//xla_lite/ir:literal",
    ],
)

xla_lite_library(
    name = "retyping",
    srcs = ["retyping.cc"],
    hdrs = ["retyping.h"],
    deps = [
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/ir:builder",
        "//xla_lite/ir:literal",
        "//xla_lite/ir/shape_inference",
        "//xla_lite/semantics:conventions",
    ],
)

xla_lite_test(
    name = "rewrite_test",
    deps = [
        ":rewrite",
        "//parser",
        "//third_party:absl",
        "//verifier",
        "//xla_lite/ir",
        "//xla_lite/ir:builder",
        "//xla_lite/ir:literal",
        "//xla_lite/matching",
        "//xla_lite/matching:matchers",
        "//xla_lite/pass",
        "//xla_lite/pass:pipeline",
        "//xla_lite/pass:registry",
        "//xla_lite/passes/fusion:form_fusion",
    ],
)

xla_lite_library(
    name = "blocked_scan",
    srcs = ["blocked_scan.cc"],
    hdrs = ["blocked_scan.h"],
    deps = [
        "//xla_lite/analysis/indexing:operation_kind",
        "//xla_lite/analysis/indexing:reducer",
        "//xla_lite/ir",
        "//xla_lite/ir:builder",
        "//xla_lite/semantics:idioms",
    ],
)
