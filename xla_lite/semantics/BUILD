# What the interpreter, the passes and the back ends must agree on.

load("//bazel:cc.bzl", "xla_lite_library")

package(default_visibility = ["//:internal"])

xla_lite_library(
    name = "conventions",
    hdrs = ["conventions.h"],
    deps = ["//xla_lite/ir"],
)

xla_lite_library(
    name = "supported",
    srcs = ["supported.cc"],
    hdrs = ["supported.h"],
    deps = [
        ":call_layouts",
        ":conventions",
        ":definition",
        ":dot_algorithm",
        ":dot_general",
        ":lone_collectives",
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/linalg:signature",
        "//xla_lite/runtime:custom_call",
        "//xla_lite/semantics/library_calls",
    ],
)

xla_lite_library(
    name = "idioms",
    srcs = ["idioms.cc"],
    hdrs = [
        "idioms.h",
        "matrix_builder.h",
    ],
    deps = [
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/ir:builder",
        "//xla_lite/ir/shape_inference:require",
    ],
)

xla_lite_library(
    name = "cholesky_factor",
    srcs = ["cholesky_factor.cc"],
    hdrs = ["cholesky_factor.h"],
    deps = [
        ":idioms",
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/ir:builder",
    ],
)

xla_lite_library(
    name = "rng_counter",
    srcs = ["rng_counter.cc"],
    hdrs = ["rng_counter.h"],
    deps = ["//xla_lite/ir"],
)

xla_lite_library(
    name = "definition",
    srcs = ["definition.cc"],
    hdrs = ["definition.h"],
    deps = [
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/ir:builder",
    ],
)

xla_lite_library(
    name = "lone_collectives",
    srcs = ["lone_collectives.cc"],
    hdrs = ["lone_collectives.h"],
    deps = [
        ":idioms",
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/ir:builder",
    ],
)

xla_lite_library(
    name = "dot_general",
    srcs = ["dot_general.cc"],
    hdrs = ["dot_general.h"],
    deps = [
        ":idioms",
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/ir:builder",
    ],
)

xla_lite_library(
    name = "dot_algorithm",
    srcs = ["dot_algorithm.cc"],
    hdrs = ["dot_algorithm.h"],
    deps = [
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/ir:builder",
    ],
)

xla_lite_library(
    name = "call_layouts",
    srcs = ["call_layouts.cc"],
    hdrs = ["call_layouts.h"],
    deps = [
        ":conventions",
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/ir:builder",
    ],
)

xla_lite_library(
    name = "dynamic_operations",
    srcs = ["dynamic_operations.cc"],
    hdrs = ["dynamic_operations.h"],
    deps = [
        ":idioms",
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/ir:builder",
        "//xla_lite/ir:dynamic_calls",
        "//xla_lite/ir:literal",
        "//xla_lite/ir/shape_inference:require",
        "//xla_lite/semantics/library_calls",
        "//xla_lite/support:limits",
    ],
)
