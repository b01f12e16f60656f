load("//bazel:cc.bzl", "xla_lite_library")

package(default_visibility = ["//:internal"])

xla_lite_library(
    name = "kernel_builder",
    srcs = ["kernel_builder.cc"],
    hdrs = ["kernel_builder.h"],
    deps = [
        "//third_party:absl",
        "//third_party:llvm",
        "//xla_lite/codegen:element_emitter",
        "//xla_lite/codegen:math",
        "//xla_lite/ir",
        "//xla_lite/ir:literal",
        "//xla_lite/target:gpu_target",
    ],
)

xla_lite_library(
    name = "plan",
    hdrs = ["plan.h"],
    deps = [
        "//gpu/runtime:program",
        "//xla_lite/ir:literal",
        "//xla_lite/target:gpu_target",
    ],
)

xla_lite_library(
    name = "step",
    srcs = ["step.cc"],
    hdrs = ["step.h"],
    deps = [
        ":kernel_builder",
        "//gpu/planning:mapped_body",
        "//third_party:absl",
        "//xla_lite/codegen:index_emitter",
    ],
)

xla_lite_library(
    name = "reducer",
    srcs = ["reducer.cc"],
    hdrs = ["reducer.h"],
    deps = [
        ":kernel_builder",
        ":step",
        "//gpu/planning:schedule",
        "//third_party:absl",
        "//xla_lite/analysis/indexing:reducer",
        "//xla_lite/ir:literal",
    ],
)

xla_lite_library(
    name = "launch",
    hdrs = ["launch.h"],
    deps = [
        ":plan",
        ":step",
    ],
)

xla_lite_library(
    name = "reduction",
    srcs = ["reduction.cc"],
    hdrs = ["reduction.h"],
    deps = [
        ":launch",
        ":plan",
        ":reducer",
        ":step",
        "//gpu/planning:schedule",
        "//xla_lite/ir:literal",
    ],
)

xla_lite_library(
    name = "scan",
    srcs = ["scan.cc"],
    hdrs = ["scan.h"],
    deps = [
        ":launch",
        ":plan",
        ":reduction",
        "//xla_lite/analysis/indexing:loop_nest",
    ],
)

xla_lite_library(
    name = "loops",
    srcs = ["loops.cc"],
    hdrs = ["loops.h"],
    deps = [
        ":launch",
        ":plan",
        "//gpu/planning:schedule",
        "//xla_lite/analysis/indexing:loop_nest",
        "//xla_lite/analysis/indexing:reducer",
        "//xla_lite/ir:literal",
    ],
)

xla_lite_library(
    name = "row_kernel",
    srcs = ["row_kernel.cc"],
    hdrs = ["row_kernel.h"],
    deps = [
        ":launch",
        ":plan",
        ":reduction",
        "//gpu/passes:row_fusion",
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/ir:literal",
        "//xla_lite/passes/fusion:kernel_group",
    ],
)
