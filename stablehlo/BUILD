load("//bazel:cc.bzl", "xla_lite_library", "xla_lite_test")
load("//xla_lite/testing:golden.bzl", "hlo_golden_test")

package(default_visibility = ["//:internal"])

xla_lite_library(
    name = "stablehlo",
    srcs = ["stablehlo.cc"],
    hdrs = ["stablehlo.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":bytecode_reader",
        ":importer",
        ":jax_export",
        ":text_cursor",
        ":text_reader",
        "//parser",
        "//third_party:absl",
        "//verifier",
        "//xla_lite/ir",
        "//xla_lite/ir:literal",
        "//xla_lite/support:guarded",
        "//xla_lite/support:limits",
        "//xla_lite/support:text_encoding",
    ],
)

xla_lite_library(
    name = "program",
    srcs = ["program.cc"],
    hdrs = ["program.h"],
    deps = [
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/ir:literal",
        "//xla_lite/support:limits",
    ],
)

xla_lite_library(
    name = "operations",
    srcs = ["operations.cc"],
    hdrs = ["operations.h"],
    deps = [
        "//third_party:absl",
        "//xla_lite/ir",
    ],
)

xla_lite_library(
    name = "text_cursor",
    srcs = ["text_cursor.cc"],
    hdrs = ["text_cursor.h"],
    deps = [
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/support:limits",
    ],
)

xla_lite_library(
    name = "text_attributes",
    srcs = ["text_attributes.cc"],
    hdrs = ["text_attributes.h"],
    deps = [
        ":program",
        ":text_cursor",
        "//third_party:absl",
    ],
)

xla_lite_library(
    name = "text_reader",
    srcs = ["text_reader.cc"],
    hdrs = ["text_reader.h"],
    deps = [
        ":operations",
        ":program",
        ":text_attributes",
        ":text_cursor",
        "//third_party:absl",
        "//xla_lite/ir",
    ],
)

xla_lite_library(
    name = "bytecode_attributes",
    srcs = ["bytecode_attributes.cc"],
    hdrs = ["bytecode_attributes.h"],
    deps = [
        ":byte_cursor",
        ":program",
        ":text_attributes",
        "//third_party:absl",
        "//xla_lite/ir:literal",
        "//xla_lite/support:limits",
    ],
)

xla_lite_library(
    name = "bytecode_reader",
    srcs = ["bytecode_reader.cc"],
    hdrs = ["bytecode_reader.h"],
    deps = [
        ":byte_cursor",
        ":bytecode_attributes",
        ":operations",
        ":program",
        "//third_party:absl",
        "//xla_lite/support:limits",
    ],
)

xla_lite_library(
    name = "settings",
    srcs = ["settings.cc"],
    hdrs = ["settings.h"],
    deps = [
        ":program",
        "//third_party:absl",
    ],
)

xla_lite_library(
    name = "hlo_attributes",
    srcs = ["hlo_attributes.cc"],
    hdrs = ["hlo_attributes.h"],
    deps = [
        ":settings",
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/ir:literal",
    ],
)

xla_lite_library(
    name = "shardings",
    srcs = ["shardings.cc"],
    hdrs = ["shardings.h"],
    deps = [
        ":settings",
        "//parser",
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/ir:literal",
        "//xla_lite/ir/shape_inference:require",
    ],
)

xla_lite_library(
    name = "import_operation",
    srcs = ["import_operation.cc"],
    hdrs = ["import_operation.h"],
    deps = [
        ":hlo_attributes",
        ":operations",
        ":program",
        ":settings",
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/ir:builder",
        "//xla_lite/ir:dynamic_calls",
        "//xla_lite/ir:literal",
        "//xla_lite/ir/shape_inference:require",
        "//xla_lite/semantics:idioms",
    ],
)

xla_lite_library(
    name = "entry_attributes",
    srcs = ["entry_attributes.cc"],
    hdrs = ["entry_attributes.h"],
    deps = [
        ":import_operation",
        ":shardings",
        "//parser",
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/ir:builder",
        "//xla_lite/ir:literal",
        "//xla_lite/ir/shape_inference:require",
    ],
)

xla_lite_library(
    name = "importer",
    srcs = ["importer.cc"],
    hdrs = ["importer.h"],
    deps = [
        ":entry_attributes",
        ":import_operation",
        ":operations",
        ":program",
        ":settings",
        ":shardings",
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/ir:builder",
        "//xla_lite/ir:literal",
        "//xla_lite/ir/shape_inference:require",
        "//xla_lite/semantics:lone_collectives",
    ],
)

xla_lite_library(
    name = "jax_export",
    srcs = ["jax_export.cc"],
    hdrs = ["jax_export.h"],
    deps = [
        ":bytecode_reader",
        ":import_operation",
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/ir:builder",
        "//xla_lite/ir:dynamic_calls",
        "//xla_lite/ir:literal",
        "//xla_lite/ir/shape_inference:require",
        "//xla_lite/support:limits",
    ],
)

xla_lite_library(
    name = "byte_cursor",
    hdrs = ["byte_cursor.h"],
    deps = ["//third_party:absl"],
)

xla_lite_test(
    name = "stablehlo_test",
    data = ["//testdata/stablehlo:binary"],
    deps = [
        ":stablehlo",
        "//parser",
        "//third_party:absl",
        "//xla_lite/interpreter",
        "//xla_lite/passes:shape_specializer",
        "//xla_lite/support:files",
    ],
)

hlo_golden_test(
    name = "golden_test",
    srcs = ["//testdata/stablehlo"],
    deps = [
        "//xla_lite/passes:dce",
        "//xla_lite/passes:shape_specializer",
    ],
)

xla_lite_library(
    name = "shardy_in_hlo",
    srcs = ["shardy_in_hlo.cc"],
    hdrs = ["shardy_in_hlo.h"],
    visibility = ["//service:__pkg__"],
    deps = [
        ":program",
        ":settings",
        ":shardings",
        ":text_attributes",
        ":text_cursor",
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/ir:builder",
        "//xla_lite/ir:literal",
        "//xla_lite/ir/shape_inference:require",
    ],
)
