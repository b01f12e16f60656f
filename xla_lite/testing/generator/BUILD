load("//bazel:cc.bzl", "xla_lite_library", "xla_lite_test")

package(default_visibility = ["//visibility:private"])

xla_lite_library(
    name = "generator",
    testonly = True,
    srcs = ["generator.cc"],
    hdrs = ["generator.h"],
    visibility = ["//:internal"],
    deps = [
        ":data",
        ":oracle",
        ":steps",
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/ir:literal",
    ],
)

xla_lite_library(
    name = "data",
    testonly = True,
    srcs = ["data.cc"],
    hdrs = [
        "choices.h",
        "data.h",
    ],
    visibility = ["//:internal"],
    deps = ["//xla_lite/ir:literal"],
)

xla_lite_library(
    name = "oracle",
    testonly = True,
    srcs = [
        "numerics.cc",
        "oracle.cc",
        "reference.cc",
    ],
    hdrs = [
        "numerics.h",
        "oracle.h",
        "reference.h",
    ],
    deps = [
        "//third_party:absl",
        "//xla_lite/interpreter",
        "//xla_lite/interpreter:compare",
        "//xla_lite/ir",
        "//xla_lite/ir:literal",
        "//xla_lite/semantics:conventions",
    ],
)

xla_lite_library(
    name = "steps",
    testonly = True,
    srcs = ["scope.cc"] + glob(["*_steps.cc"]),
    hdrs = [
        "scope.h",
        "steps.h",
    ],
    deps = [
        ":data",
        ":oracle",
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/ir:builder",
        "//xla_lite/ir/shape_inference",
    ],
)

xla_lite_test(
    name = "generator_test",
    data = ["//docs:operations.md"],
    deps = [
        ":generator",
        ":oracle",
        "//parser",
        "//third_party:absl",
        "//xla_lite/ir:printer",
        "//xla_lite/support:files",
    ],
)
