load("//bazel:cc.bzl", "xla_lite_library", "xla_lite_test")

xla_lite_library(
    name = "parser",
    srcs = [
        "attribute_parser.cc",
        "attribute_parser.h",
        "debris.cc",
        "debris.h",
        "draft.cc",
        "draft.h",
        "module_parser.cc",
        "module_parser.h",
        "parser.cc",
        "scanner.cc",
        "scanner.h",
        "value_parser.cc",
        "value_parser.h",
    ],
    hdrs = ["parser.h"],
    visibility = ["//visibility:public"],
    deps = [
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/ir:comparison_order",
        "//xla_lite/ir:formats",
        "//xla_lite/ir/shape_inference",
        "//xla_lite/support:float_mode",
        "//xla_lite/support:limits",
        "//xla_lite/support:suggestion",
        "//xla_lite/support:text_encoding",
    ],
)

xla_lite_test(
    name = "parser_test",
    data = [
        "//testdata/parser",
        "//testdata/parser:canonical",
    ],
    deps = [
        ":parser",
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/ir:printer",
        "//xla_lite/support:files",
    ],
)
