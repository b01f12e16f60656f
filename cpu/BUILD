load("//bazel:cc.bzl", "xla_lite_library")
load("//bazel:source_digest.bzl", "source_digest")

source_digest(
    name = "source_digest",
    out = "source_digest.inc",
    deps = [
        "//cpu/compiler",
        "//cpu/executable:binary_format",
        "//cpu/executable:loader",
        "//xla_lite/backend:prepare",
    ],
)

xla_lite_library(
    name = "backend",
    srcs = [
        "backend.cc",
        "source_digest.inc",
    ],
    visibility = ["//visibility:public"],
    deps = [
        "//cpu/compiler",
        "//cpu/executable:binary_format",
        "//cpu/executable:loader",
        "//third_party:absl",
        "//xla_lite/backend",
        "//xla_lite/backend:prepare",
        "//xla_lite/ir:literal",
    ],
    alwayslink = True,
)
