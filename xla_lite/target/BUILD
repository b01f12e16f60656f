load("//bazel:cc.bzl", "xla_lite_library")

package(default_visibility = ["//:internal"])

xla_lite_library(
    name = "cpu_features",
    srcs = ["cpu_features.cc"],
    hdrs = ["cpu_features.h"],
    deps = ["//third_party:absl"],
)

xla_lite_library(
    name = "fusion_costs",
    hdrs = ["fusion_costs.h"],
)

xla_lite_library(
    name = "cpu_target",
    hdrs = ["cpu_target.h"],
    deps = [
        ":cpu_features",
        ":fusion_costs",
    ],
)

xla_lite_library(
    name = "gpu_target",
    srcs = ["gpu_target.cc"],
    hdrs = ["gpu_target.h"],
    deps = [
        ":fusion_costs",
        "//third_party:absl",
    ],
)
