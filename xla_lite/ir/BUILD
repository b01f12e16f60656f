load("//bazel:cc.bzl", "xla_lite_library", "xla_lite_test")

package(default_visibility = ["//:internal"])

# Values and their types, which is all of the IR that a runtime needs.
xla_lite_library(
    name = "literal",
    srcs = [
        "dimensions.cc",
        "float_format.cc",
        "layout_details.cc",
        "literal.cc",
        "primitive_type.cc",
        "shape.cc",
    ],
    hdrs = [
        "dimensions.h",
        "float_format.h",
        "layout_details.h",
        "literal.h",
        "primitive_type.h",
        "shape.h",
        "status_macros.h",
    ],
    visibility = ["//visibility:public"],
    deps = ["//third_party:absl"],
)

xla_lite_library(
    name = "ir",
    srcs = [
        "attribute_map.cc",
        "attributes.cc",
        "carried_attributes.cc",
        "clone.cc",
        "computation.cc",
        "diagnostics.cc",
        "instruction.cc",
        "module.cc",
        "name_table.h",
        "opcode_table.cc",
    ],
    hdrs = [
        "attribute_definition.h",
        "attribute_map.h",
        "attributes.h",
        "carried_attributes.h",
        "clone.h",
        "computation.h",
        "diagnostics.h",
        "instruction.h",
        "module.h",
        "opcode.h",
        "opcode_table.h",
    ],
    visibility = ["//visibility:public"],
    deps = [
        ":literal",
        "//third_party:absl",
    ],
)

# What the readers and writers of text and protos share.
xla_lite_library(
    name = "formats",
    srcs = [
        "text_syntax.cc",
        "well_formed.cc",
    ],
    hdrs = [
        "record_fields.h",
        "text_syntax.h",
        "well_formed.h",
    ],
    deps = [
        ":ir",
        "//third_party:absl",
        "//xla_lite/support:limits",
    ],
)

xla_lite_library(
    name = "printer",
    srcs = [
        "attribute_printer.cc",
        "attribute_printer.h",
        "printer.cc",
    ],
    hdrs = ["printer.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":comparison_order",
        ":formats",
        ":ir",
        "//third_party:absl",
        "//xla_lite/support:float_mode",
        "//xla_lite/support:limits",
    ],
)

xla_lite_library(
    name = "builder",
    srcs = ["builder.cc"],
    hdrs = ["builder.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":ir",
        "//third_party:absl",
        "//xla_lite/ir/shape_inference",
        "//xla_lite/ir/shape_inference:require",
    ],
)

xla_lite_test(
    name = "literal_test",
    deps = [":literal"],
)

xla_lite_test(
    name = "module_test",
    deps = [":ir"],
)

xla_lite_test(
    name = "builder_test",
    deps = [
        ":builder",
        "//verifier",
    ],
)

xla_lite_library(
    name = "comparison_order",
    srcs = ["comparison_order.cc"],
    hdrs = ["comparison_order.h"],
    deps = [
        ":ir",
        ":literal",
        "//third_party:absl",
    ],
)

xla_lite_library(
    name = "dynamic_calls",
    hdrs = ["dynamic_calls.h"],
    deps = [":ir"],
)

xla_lite_library(
    name = "device_groups",
    srcs = ["device_groups.cc"],
    hdrs = ["device_groups.h"],
    visibility = ["//:internal"],
    deps = [
        ":ir",
        ":literal",
        "//third_party:absl",
        "//xla_lite/ir/shape_inference:require",
    ],
)
