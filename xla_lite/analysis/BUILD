load("//bazel:cc.bzl", "xla_lite_library", "xla_lite_test")
load("//xla_lite/testing:golden.bzl", "hlo_golden_test")

package(default_visibility = ["//:internal"])

xla_lite_library(
    name = "alias",
    srcs = ["alias.cc"],
    hdrs = ["alias.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":disjoint_sets",
        ":in_place",
        ":leaf_flow",
        ":leaf_table",
        "//third_party:absl",
        "//xla_lite/ir",
    ],
)

xla_lite_library(
    name = "call_graph",
    srcs = ["call_graph.cc"],
    hdrs = ["call_graph.h"],
    visibility = ["//visibility:public"],
    deps = [
        "//third_party:absl",
        "//xla_lite/ir",
    ],
)

xla_lite_library(
    name = "cost",
    srcs = ["cost.cc"],
    hdrs = ["cost.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":call_graph",
        ":in_place",
        ":leaf_table",
        "//third_party:absl",
        "//xla_lite/analysis/indexing:operation_kind",
        "//xla_lite/ir",
    ],
)

xla_lite_library(
    name = "dataflow",
    srcs = ["dataflow.cc"],
    hdrs = ["dataflow.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":disjoint_sets",
        ":leaf_flow",
        ":leaf_table",
        "//third_party:absl",
        "//xla_lite/ir",
    ],
)

xla_lite_library(
    name = "disjoint_sets",
    hdrs = ["disjoint_sets.h"],
    visibility = ["//visibility:private"],
    deps = ["//xla_lite/ir"],
)

xla_lite_library(
    name = "in_place",
    srcs = ["in_place.cc"],
    hdrs = ["in_place.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":leaf_table",
        "//third_party:absl",
        "//xla_lite/ir",
    ],
)

xla_lite_library(
    name = "leaf_flow",
    srcs = ["leaf_flow.cc"],
    hdrs = ["leaf_flow.h"],
    visibility = ["//visibility:private"],
    deps = [
        ":call_graph",
        ":leaf_table",
        "//third_party:absl",
        "//xla_lite/ir",
    ],
)

xla_lite_library(
    name = "leaf_table",
    srcs = ["leaf_table.cc"],
    hdrs = ["leaf_table.h"],
    visibility = ["//visibility:public"],
    deps = [
        "//third_party:absl",
        "//xla_lite/ir",
    ],
)

xla_lite_library(
    name = "liveness",
    srcs = ["liveness.cc"],
    hdrs = ["liveness.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":call_graph",
        ":leaf_flow",
        "//third_party:absl",
        "//xla_lite/ir",
    ],
)

xla_lite_library(
    name = "reachability",
    srcs = ["reachability.cc"],
    hdrs = ["reachability.h"],
    visibility = ["//visibility:public"],
    deps = [
        "//third_party:absl",
        "//xla_lite/ir",
    ],
)

hlo_golden_test(
    name = "call_graph_test",
    srcs = ["//testdata/call_graph"],
    deps = ["//xla_lite/pass:printers"],
)

hlo_golden_test(
    name = "reachability_test",
    srcs = ["//testdata/reachability"],
    deps = ["//xla_lite/pass:printers"],
)

hlo_golden_test(
    name = "dataflow_test",
    srcs = ["//testdata/dataflow"],
    deps = ["//xla_lite/pass:printers"],
)

hlo_golden_test(
    name = "alias_test",
    srcs = ["//testdata/alias"],
    deps = ["//xla_lite/pass:printers"],
)

hlo_golden_test(
    name = "liveness_test",
    srcs = ["//testdata/liveness"],
    deps = ["//xla_lite/pass:printers"],
)

hlo_golden_test(
    name = "cost_test",
    srcs = ["//testdata/cost"],
    deps = ["//xla_lite/pass:printers"],
)

hlo_golden_test(
    name = "in_place_test",
    srcs = ["//testdata/in_place"],
    deps = ["//xla_lite/pass:printers"],
)

xla_lite_library(
    name = "alike",
    srcs = ["alike.cc"],
    hdrs = ["alike.h"],
    deps = [
        "//third_party:absl",
        "//xla_lite/ir",
    ],
)

xla_lite_library(
    name = "scalar_code",
    srcs = ["scalar_code.cc"],
    hdrs = ["scalar_code.h"],
    deps = [
        "//third_party:absl",
        "//xla_lite/ir",
    ],
)

xla_lite_test(
    name = "queries_test",
    deps = [
        ":dataflow",
        ":liveness",
        ":reachability",
        "//parser",
    ],
)

xla_lite_library(
    name = "lossless",
    srcs = ["lossless.cc"],
    hdrs = ["lossless.h"],
    visibility = ["//:internal"],
    deps = ["//xla_lite/ir:literal"],
)
