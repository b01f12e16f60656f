load("//bazel:cc.bzl", "xla_lite_library", "xla_lite_test")

# What passes and emitters must agree on, without LLVM.
package(default_visibility = ["//gpu:__subpackages__"])

xla_lite_library(
    name = "mapped_body",
    srcs = ["mapped_body.cc"],
    hdrs = ["mapped_body.h"],
    deps = [
        "//third_party:absl",
        "//xla_lite/analysis/indexing:loop_nest",
        "//xla_lite/ir:literal",
        "//xla_lite/target:gpu_target",
    ],
)

xla_lite_library(
    name = "schedule",
    srcs = ["schedule.cc"],
    hdrs = ["schedule.h"],
    deps = [
        ":mapped_body",
        "//xla_lite/analysis/indexing:loop_nest",
        "//xla_lite/analysis/indexing:reducer",
        "//xla_lite/ir:literal",
        "//xla_lite/target:gpu_target",
    ],
)

xla_lite_test(
    name = "schedule_test",
    deps = [
        ":schedule",
        "//testing:fused",
    ],
)
