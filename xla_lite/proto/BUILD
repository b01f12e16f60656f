load("//bazel:cc.bzl", "xla_lite_library", "xla_lite_test")
load(":descriptor.bzl", "embedded_descriptor")

embedded_descriptor(
    name = "hlo_descriptor",
    src = "hlo.proto",
    out = "hlo_descriptor.inc",
)

xla_lite_library(
    name = "proto",
    srcs = [
        "annotation_codec.cc",
        "annotation_codec.h",
        "attribute_codec.cc",
        "attribute_codec.h",
        "hlo_descriptor.inc",
        "literals_proto.cc",
        "module_proto.cc",
        "schema.cc",
        "schema.h",
        "text_format.cc",
        "text_format.h",
        "unknown_fields.cc",
        "unknown_fields.h",
        "value_codec.cc",
        "value_codec.h",
    ],
    hdrs = [
        "literals_proto.h",
        "module_proto.h",
    ],
    visibility = ["//visibility:public"],
    deps = [
        ":codec",
        "//third_party:absl",
        "//third_party:protobuf",
        "//xla_lite/ir",
        "//xla_lite/ir:comparison_order",
        "//xla_lite/ir:formats",
        "//xla_lite/support:float_mode",
        "//xla_lite/support:limits",
        "//xla_lite/support:text_encoding",
    ],
)

xla_lite_test(
    name = "module_proto_test",
    data = [
        "//testdata/parser:canonical",
        "//testdata/proto",
    ],
    deps = [
        ":proto",
        "//parser",
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/ir:printer",
        "//xla_lite/support:files",
    ],
)

xla_lite_library(
    name = "codec",
    srcs = ["codec.cc"],
    hdrs = ["codec.h"],
    deps = [
        "//third_party:absl",
        "//third_party:protobuf",
    ],
)
