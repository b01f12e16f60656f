load("//bazel:cc.bzl", "xla_lite_library", "xla_lite_test")

package(default_visibility = ["//:internal"])

xla_lite_library(
    name = "element_graph",
    srcs = ["element_graph.cc"],
    hdrs = ["element_graph.h"],
    deps = [
        ":index_expr",
        ":indexing_map",
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/ir:literal",
    ],
)

xla_lite_library(
    name = "index_expr",
    srcs = ["index_expr.cc"],
    hdrs = ["index_expr.h"],
    deps = [
        "//third_party:absl",
        "//xla_lite/ir:literal",
    ],
)

xla_lite_library(
    name = "indexing_map",
    srcs = ["indexing_map.cc"],
    hdrs = ["indexing_map.h"],
    deps = [
        ":index_expr",
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/ir:literal",
    ],
)

xla_lite_library(
    name = "loop_nest",
    srcs = ["loop_nest.cc"],
    hdrs = ["loop_nest.h"],
    deps = [
        ":element_graph",
        ":index_expr",
        ":indexing_map",
        ":operation_kind",
        "//third_party:absl",
        "//xla_lite/analysis:in_place",
        "//xla_lite/ir",
        "//xla_lite/ir:literal",
    ],
)

xla_lite_library(
    name = "operation_kind",
    srcs = ["operation_kind.cc"],
    hdrs = ["operation_kind.h"],
    deps = [
        ":indexing_map",
        "//xla_lite/ir",
        "//xla_lite/ir:literal",
    ],
)

xla_lite_library(
    name = "reducer",
    srcs = ["reducer.cc"],
    hdrs = ["reducer.h"],
    deps = [
        "//xla_lite/ir",
        "//xla_lite/ir:literal",
        "//xla_lite/semantics:conventions",
    ],
)

# Tests

xla_lite_test(
    name = "index_expr_test",
    deps = [":index_expr"],
)
