load("//bazel:cc.bzl", "xla_lite_library")
load("//bazel:source_digest.bzl", "source_digest")

source_digest(
    name = "source_digest",
    out = "source_digest.inc",
    deps = [
        "//gpu/compiler",
        "//gpu/runtime:gpu_executable",
        "//gpu/runtime:program_format",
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
        "//gpu/compiler",
        "//gpu/runtime:gpu_executable",
        "//gpu/runtime:memory_pool",
        "//gpu/runtime:program_format",
        "//gpu/runtime:toolkit",
        "//gpu/runtime/cuda:cuda_device",
        "//gpu/simulator",
        "//third_party:absl",
        "//xla_lite/backend",
        "//xla_lite/backend:prepare",
        "//xla_lite/ir:literal",
        "//xla_lite/support:memory_capacity",
    ],
    alwayslink = True,
)
