load("//bazel:cc.bzl", "xla_lite_library", "xla_lite_test")

package(default_visibility = ["//:internal"])

xla_lite_library(
    name = "control_flow",
    hdrs = ["control_flow.h"],
    deps = [
        ":kernel_plan",
        "//cpu/executable:address",
    ],
)

xla_lite_library(
    name = "function_emitter",
    srcs = ["function_emitter.cc"],
    hdrs = ["function_emitter.h"],
    deps = [
        ":control_flow",
        ":kernel_emitter",
        ":kernel_plan",
        ":value_emitter",
        "//cpu/executable:entry_points",
        "//third_party:absl",
        "//third_party:llvm",
        "//xla_lite/ir:literal",
    ],
)

xla_lite_library(
    name = "kernel_emitter",
    srcs = ["kernel_emitter.cc"],
    hdrs = ["kernel_emitter.h"],
    deps = [
        ":kernel_plan",
        ":value_emitter",
        "//cpu/executable:entry_points",
        "//third_party:absl",
        "//third_party:llvm",
        "//xla_lite/analysis/indexing:reducer",
        "//xla_lite/ir:literal",
    ],
)

xla_lite_library(
    name = "kernel_plan",
    srcs = ["kernel_plan.cc"],
    hdrs = ["kernel_plan.h"],
    deps = [
        ":loop_cutting",
        "//xla_lite/analysis/indexing:loop_nest",
        "//xla_lite/analysis/indexing:operation_kind",
        "//xla_lite/analysis/indexing:reducer",
        "//xla_lite/ir:literal",
        "//xla_lite/target:cpu_target",
    ],
)

xla_lite_library(
    name = "loop_cutting",
    srcs = ["loop_cutting.cc"],
    hdrs = ["loop_cutting.h"],
    deps = [
        "//xla_lite/analysis/indexing:loop_nest",
        "//xla_lite/ir:literal",
    ],
)

xla_lite_library(
    name = "value_emitter",
    srcs = ["value_emitter.cc"],
    hdrs = ["value_emitter.h"],
    deps = [
        ":kernel_plan",
        "//third_party:absl",
        "//third_party:llvm",
        "//xla_lite/codegen:element_emitter",
        "//xla_lite/codegen:index_emitter",
        "//xla_lite/ir:literal",
    ],
)

xla_lite_test(
    name = "kernel_plan_test",
    deps = [
        ":kernel_plan",
        "//testing:fused",
    ],
)
