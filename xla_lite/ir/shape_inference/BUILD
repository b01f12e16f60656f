load("//bazel:cc.bzl", "xla_lite_library")

xla_lite_library(
    name = "shape_inference",
    srcs = [
        "communication.cc",
        "control_flow.cc",
        "data_movement.cc",
        "elementwise.cc",
        "encoded_products.cc",
        "gather_scatter.cc",
        "linear_algebra.cc",
        "operation.cc",
        "operation.h",
        "reduction.cc",
        "rules.h",
        "shape_inference.cc",
    ],
    hdrs = ["shape_inference.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":require",
        "//third_party:absl",
        "//xla_lite/ir",
    ],
)

xla_lite_library(
    name = "require",
    srcs = ["require.cc"],
    hdrs = ["require.h"],
    visibility = ["//:internal"],
    deps = [
        "//third_party:absl",
        "//xla_lite/ir:literal",
    ],
)

xla_lite_library(
    name = "mixed_precision",
    srcs = ["mixed_precision.cc"],
    hdrs = ["mixed_precision.h"],
    visibility = ["//:internal"],
    deps = [
        ":shape_inference",
        "//third_party:absl",
    ],
)
