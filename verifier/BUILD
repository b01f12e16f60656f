load("//bazel:cc.bzl", "xla_lite_library", "xla_lite_test")

xla_lite_library(
    name = "verifier",
    srcs = [
        "annotations.cc",
        "checks.h",
        "collectives.cc",
        "layouts.cc",
        "runnable.cc",
        "structure.cc",
        "verifier.cc",
    ],
    hdrs = ["verifier.h"],
    visibility = ["//visibility:public"],
    deps = [
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/ir:device_groups",
        "//xla_lite/ir:dynamic_calls",
        "//xla_lite/ir/shape_inference",
        "//xla_lite/ir/shape_inference:mixed_precision",
        "//xla_lite/ir/shape_inference:require",
        "//xla_lite/support:limits",
    ],
)

xla_lite_test(
    name = "verifier_test",
    data = ["//testdata/verifier"],
    deps = [
        ":verifier",
        "//parser",
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/support:files",
    ],
)
