load("//bazel:cc.bzl", "xla_lite_library", "xla_lite_test")

package(default_visibility = ["//:internal"])

xla_lite_library(
    name = "code_generation",
    srcs = ["code_generation.cc"],
    hdrs = ["code_generation.h"],
    deps = [
        ":linker",
        ":lowering",
        ":machine",
        "//cpu/emitters:function_emitter",
        "//cpu/emitters:kernel_plan",
        "//third_party:absl",
        "//third_party:llvm",
        "//xla_lite/codegen:llvm_memory",
        "//xla_lite/ir:literal",
        "//xla_lite/runtime:thread_pool",
        "//xla_lite/support:guarded",
    ],
)

xla_lite_library(
    name = "compiler",
    srcs = ["compiler.cc"],
    hdrs = ["compiler.h"],
    deps = [
        ":code_generation",
        ":hlo_pipeline",
        ":lowering",
        ":machine",
        ":object_file",
        "//cpu/executable:cpu_executable",
        "//cpu/executable:program",
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/ir:literal",
        "//xla_lite/ir:printer",
        "//xla_lite/pass:pipeline",
        "//xla_lite/runtime:host",
        "//xla_lite/runtime:thread_pool",
        "//xla_lite/semantics:rng_counter",
        "//xla_lite/support:files",
    ],
)

xla_lite_library(
    name = "hlo_pipeline",
    srcs = ["hlo_pipeline.cc"],
    hdrs = ["hlo_pipeline.h"],
    deps = [
        "//cpu/convolution:all_passes",
        "//cpu/dot:all_passes",
        "//cpu/emitters:kernel_plan",
        "//cpu/passes:all_passes",
        "//cpu/passes:lapack_rewriter",
        "//cpu/passes:row_blocking",
        "//cpu/sort:all_passes",
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/ir:literal",
        "//xla_lite/pass:pipeline",
        "//xla_lite/passes:all_passes",
        "//xla_lite/passes:fma_contraction",
        "//xla_lite/passes:standard_pipeline",
        "//xla_lite/passes/fusion",
        "//xla_lite/passes/fusion:all_passes",
        "//xla_lite/passes/simplifier",
        "//xla_lite/passes/spmd:collective_scheduler",
        "//xla_lite/runtime:custom_call",
        "//xla_lite/semantics:supported",
        "//xla_lite/target:cpu_target",
    ],
)

xla_lite_library(
    name = "kernel_description",
    srcs = ["kernel_description.cc"],
    hdrs = ["kernel_description.h"],
    deps = [
        "//xla_lite/analysis:cost",
        "//xla_lite/analysis/indexing:operation_kind",
        "//xla_lite/ir",
        "//xla_lite/runtime:executable",
    ],
)

xla_lite_library(
    name = "linker",
    srcs = ["linker.cc"],
    hdrs = ["linker.h"],
    deps = [
        "//cpu/executable:program",
        "//third_party:absl",
        "//third_party:llvm",
    ],
)

xla_lite_library(
    name = "lowering",
    srcs = ["lowering.cc"],
    hdrs = ["lowering.h"],
    deps = [
        ":kernel_description",
        ":kernel_planner",
        "//cpu/direct:plan_direct",
        "//cpu/emitters:control_flow",
        "//cpu/emitters:kernel_plan",
        "//cpu/executable:cpu_executable",
        "//cpu/executable:kernels",
        "//cpu/executable:program",
        "//cpu/passes:row_blocking",
        "//third_party:absl",
        "//xla_lite/analysis:call_graph",
        "//xla_lite/analysis:leaf_table",
        "//xla_lite/backend:control_flow",
        "//xla_lite/ir",
        "//xla_lite/ir:literal",
        "//xla_lite/memory:buffer_assignment",
        "//xla_lite/memory:plan_memory",
        "//xla_lite/passes:trip_count_annotator",
        "//xla_lite/runtime:signature",
        "//xla_lite/semantics:rng_counter",
    ],
)

xla_lite_library(
    name = "machine",
    srcs = ["machine.cc"],
    hdrs = ["machine.h"],
    deps = [
        "//cpu/emitters:kernel_plan",
        "//third_party:absl",
        "//third_party:llvm",
        "//xla_lite/codegen:llvm_memory",
        "//xla_lite/target:cpu_features",
    ],
)

xla_lite_library(
    name = "stages",
    srcs = ["stages.cc"],
    deps = [
        ":code_generation",
        ":hlo_pipeline",
        ":lowering",
        ":machine",
        "//xla_lite/ir:literal",
        "//xla_lite/pass:stages",
        "//xla_lite/runtime:cpu_count",
    ],
    alwayslink = True,
)

xla_lite_library(
    name = "object_file",
    hdrs = ["object_file.h"],
    deps = ["//cpu/executable:program"],
)

xla_lite_library(
    name = "kernel_planner",
    srcs = ["kernel_planner.cc"],
    hdrs = ["kernel_planner.h"],
    deps = [
        "//cpu/convolution:plan_convolution",
        "//cpu/dot:plan_dot",
        "//cpu/emitters:kernel_plan",
        "//cpu/executable:program",
        "//cpu/fft:plan_fft",
        "//cpu/passes:row_blocking",
        "//cpu/sort:plan_sort",
        "//third_party:absl",
        "//xla_lite/analysis:alike",
        "//xla_lite/analysis:leaf_table",
        "//xla_lite/analysis/indexing:loop_nest",
        "//xla_lite/ir",
        "//xla_lite/ir:literal",
        "//xla_lite/passes/fusion:kernel_group",
        "//xla_lite/runtime:signature",
    ],
)

xla_lite_test(
    name = "lowering_test",
    deps = [
        ":hlo_pipeline",
        ":lowering",
        "//parser",
    ],
)
