load("//bazel:cc.bzl", "xla_lite_library", "xla_lite_test")

package(default_visibility = ["//:internal"])

xla_lite_library(
    name = "assembler",
    srcs = ["assembler.cc"],
    hdrs = ["assembler.h"],
    deps = [
        "//gpu/runtime:program",
        "//gpu/runtime:toolkit",
        "//third_party:absl",
        "//third_party:llvm",
        "//xla_lite/ir:literal",
        "//xla_lite/support:files",
        "//xla_lite/target:gpu_target",
    ],
)

xla_lite_library(
    name = "code_generation",
    srcs = ["code_generation.cc"],
    hdrs = ["code_generation.h"],
    deps = [
        ":lowering",
        "//gpu/emitters:kernel_builder",
        "//gpu/runtime:program",
        "//gpu/runtime:toolkit",
        "//third_party:absl",
        "//third_party:llvm",
        "//xla_lite/codegen:llvm_memory",
        "//xla_lite/ir:literal",
    ],
)

xla_lite_library(
    name = "compiler",
    srcs = ["compiler.cc"],
    hdrs = ["compiler.h"],
    deps = [
        ":assembler",
        ":code_generation",
        ":hlo_pipeline",
        ":lowering",
        "//gpu/runtime:program",
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/ir:literal",
        "//xla_lite/ir:printer",
        "//xla_lite/pass:pipeline",
        "//xla_lite/runtime:thread_pool",
        "//xla_lite/semantics:rng_counter",
        "//xla_lite/support:files",
        "//xla_lite/support:guarded",
    ],
)

xla_lite_library(
    name = "hlo_pipeline",
    srcs = ["hlo_pipeline.cc"],
    hdrs = ["hlo_pipeline.h"],
    deps = [
        "//gpu/library:all_passes",
        "//gpu/library:convolution_canonicalizer",
        "//gpu/library:epilogue_fusion",
        "//gpu/passes:all_passes",
        "//gpu/passes:tf32",
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/ir:literal",
        "//xla_lite/pass:pipeline",
        "//xla_lite/passes:all_passes",
        "//xla_lite/passes:standard_pipeline",
        "//xla_lite/passes/canonical:sort_simplifier",
        "//xla_lite/passes/fusion",
        "//xla_lite/passes/fusion:all_passes",
        "//xla_lite/semantics:supported",
        "//xla_lite/semantics/library_calls",
        "//xla_lite/target:gpu_target",
    ],
)

xla_lite_library(
    name = "lowering",
    srcs = ["lowering.cc"],
    hdrs = ["lowering.h"],
    deps = [
        ":planner",
        "//gpu/emitters:plan",
        "//gpu/runtime:program",
        "//third_party:absl",
        "//xla_lite/analysis:alike",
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
    name = "planner",
    srcs = ["planner.cc"],
    hdrs = ["planner.h"],
    deps = [
        "//gpu/emitters:loops",
        "//gpu/emitters:plan",
        "//gpu/emitters:reduction",
        "//gpu/emitters:row_kernel",
        "//gpu/emitters:scan",
        "//gpu/library",
        "//gpu/library:epilogue_fusion",
        "//gpu/passes:row_fusion",
        "//third_party:absl",
        "//xla_lite/analysis:leaf_table",
        "//xla_lite/ir",
        "//xla_lite/ir:literal",
    ],
)

xla_lite_library(
    name = "stages",
    srcs = ["stages.cc"],
    deps = [
        ":assembler",
        ":code_generation",
        ":hlo_pipeline",
        ":lowering",
        "//third_party:absl",
        "//xla_lite/ir:literal",
        "//xla_lite/pass:stages",
    ],
    alwayslink = True,
)

xla_lite_test(
    name = "lowering_test",
    deps = [
        ":hlo_pipeline",
        ":lowering",
        "//parser",
    ],
)
