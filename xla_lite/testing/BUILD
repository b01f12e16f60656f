load("//bazel:cc.bzl", "xla_lite_library")

package(default_visibility = ["//visibility:private"])

xla_lite_library(
    name = "same_values",
    testonly = True,
    srcs = ["same_values.cc"],
    hdrs = ["same_values.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":promises",
        ":telling_inputs",
        "//third_party:absl",
        "//xla_lite/interpreter",
        "//xla_lite/interpreter:compare",
        "//xla_lite/interpreter:random_inputs",
        "//xla_lite/ir",
        "//xla_lite/ir:printer",
    ],
)

xla_lite_library(
    name = "random_products",
    testonly = True,
    srcs = ["random_products.cc"],
    hdrs = ["random_products.h"],
    visibility = ["//:internal"],
    deps = [
        "//third_party:absl",
        "//xla_lite/ir:literal",
    ],
)

xla_lite_library(
    name = "telling_inputs",
    testonly = True,
    srcs = ["telling_inputs.cc"],
    hdrs = ["telling_inputs.h"],
    visibility = ["//:internal"],
    deps = [
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/ir:literal",
    ],
)

xla_lite_library(
    name = "promises",
    testonly = True,
    srcs = ["promises.cc"],
    hdrs = ["promises.h"],
    visibility = ["//:internal"],
    deps = [
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/ir:literal",
        "//xla_lite/rewriting:index_vectors",
    ],
)
