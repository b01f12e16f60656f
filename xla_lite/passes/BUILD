load("//bazel:cc.bzl", "xla_lite_library", "xla_lite_test")
load("//xla_lite/testing:golden.bzl", "hlo_golden_test")

package(default_visibility = ["//:internal"])

xla_lite_library(
    name = "pass",
    hdrs = ["pass.h"],
    visibility = ["//visibility:public"],
    deps = [
        "//third_party:absl",
        "//xla_lite/ir",
    ],
)

xla_lite_library(
    name = "registry",
    srcs = ["registry.cc"],
    hdrs = ["registry.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":name_registry",
        ":pass",
        "//third_party:absl",
        "//xla_lite/ir",
    ],
)

xla_lite_library(
    name = "pipeline",
    srcs = ["pipeline.cc"],
    hdrs = ["pipeline.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":pass",
        ":registry",
        "//third_party:absl",
        "//verifier",
        "//xla_lite/ir",
        "//xla_lite/ir:printer",
        "//xla_lite/support:files",
        "//xla_lite/support:float_mode",
    ],
)

xla_lite_test(
    name = "pipeline_test",
    deps = [
        ":pipeline",
        ":registry",
        "//parser",
        "//xla_lite/support:files",
    ],
)

xla_lite_library(
    name = "stages",
    srcs = ["stages.cc"],
    hdrs = ["stages.h"],
    deps = [
        ":name_registry",
        ":pipeline",
        ":registry",
        "//third_party:absl",
        "//xla_lite/ir",
    ],
)

xla_lite_library(
    name = "name_registry",
    hdrs = ["name_registry.h"],
    visibility = ["//visibility:private"],
    deps = [
        "//third_party:absl",
        "//xla_lite/support:suggestion",
    ],
)

xla_lite_library(
    name = "pass_flags",
    hdrs = ["pass_flags.h"],
    deps = [
        ":pass",
        "//xla_lite/support:flags",
    ],
)

# Shared by the passes below.

xla_lite_library(
    name = "dead_loop_state",
    srcs = ["dead_loop_state.cc"],
    hdrs = ["dead_loop_state.h"],
    deps = [
        ":loop_state",
        ":rewriting",
        "//third_party:absl",
        "//xla_lite/ir",
    ],
)

xla_lite_library(
    name = "inlining",
    srcs = ["inlining.cc"],
    hdrs = ["inlining.h"],
    deps = [
        ":rewriting",
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/support:limits",
    ],
)

xla_lite_library(
    name = "loop_state",
    srcs = ["loop_state.cc"],
    hdrs = ["loop_state.h"],
    deps = [
        ":rewriting",
        "//xla_lite/ir",
    ],
)

xla_lite_library(
    name = "rewriting",
    srcs = ["rewriting.cc"],
    hdrs = ["rewriting.h"],
    deps = [
        "//third_party:absl",
        "//xla_lite/ir",
    ],
)

xla_lite_library(
    name = "bit_patterns",
    srcs = ["bit_patterns.cc"],
    hdrs = ["bit_patterns.h"],
    deps = [
        "//xla_lite/ir",
        "//xla_lite/ir:builder",
    ],
)

xla_lite_library(
    name = "products",
    srcs = ["products.cc"],
    hdrs = ["products.h"],
    deps = [
        "//xla_lite/ir",
        "//xla_lite/ir:builder",
    ],
)

# The passes, and one analysis that they share.

xla_lite_library(
    name = "fma_contraction",
    srcs = ["fma_contraction.cc"],
    hdrs = ["fma_contraction.h"],
    deps = [
        ":registry",
        "//third_party:absl",
        "//xla_lite/analysis:call_graph",
        "//xla_lite/ir",
        "//xla_lite/ir:builder",
    ],
    alwayslink = True,
)

hlo_golden_test(
    name = "fma_contraction_test",
    srcs = ["//testdata/fma_contraction"],
    deps = [":fma_contraction"],
)

xla_lite_library(
    name = "call_inliner",
    srcs = ["call_inliner.cc"],
    hdrs = ["call_inliner.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":inlining",
        ":registry",
        "//third_party:absl",
        "//xla_lite/ir",
    ],
    alwayslink = True,
)

hlo_golden_test(
    name = "call_inliner_test",
    srcs = ["//testdata/call_inliner"],
    deps = [":call_inliner"],
)

xla_lite_library(
    name = "conditional_simplifier",
    srcs = ["conditional_simplifier.cc"],
    hdrs = ["conditional_simplifier.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":inlining",
        ":registry",
        ":rewriting",
        "//third_party:absl",
        "//xla_lite/ir",
    ],
    alwayslink = True,
)

hlo_golden_test(
    name = "conditional_simplifier_test",
    srcs = ["//testdata/conditional_simplifier"],
    deps = [":conditional_simplifier"],
)

xla_lite_library(
    name = "constant_folding",
    srcs = ["constant_folding.cc"],
    hdrs = ["constant_folding.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":registry",
        ":rewriting",
        "//third_party:absl",
        "//xla_lite/interpreter",
        "//xla_lite/ir",
    ],
    alwayslink = True,
)

hlo_golden_test(
    name = "constant_folding_test",
    srcs = ["//testdata/constant_folding"],
    deps = [":constant_folding"],
)

xla_lite_library(
    name = "cse",
    srcs = ["cse.cc"],
    hdrs = ["cse.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":registry",
        "//third_party:absl",
        "//xla_lite/ir",
    ],
    alwayslink = True,
)

hlo_golden_test(
    name = "cse_test",
    srcs = ["//testdata/cse"],
    deps = [":cse"],
)

xla_lite_library(
    name = "dce",
    srcs = ["dce.cc"],
    hdrs = ["dce.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":dead_loop_state",
        ":registry",
        ":rewriting",
        "//third_party:absl",
        "//xla_lite/ir",
    ],
    alwayslink = True,
)

hlo_golden_test(
    name = "dce_test",
    srcs = ["//testdata/dce"],
    deps = [":dce"],
)

xla_lite_library(
    name = "defuser",
    srcs = ["defuser.cc"],
    hdrs = ["defuser.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":inlining",
        ":registry",
        "//third_party:absl",
        "//xla_lite/ir",
    ],
    alwayslink = True,
)

hlo_golden_test(
    name = "defuser_test",
    srcs = ["//testdata/defuser"],
    deps = [":defuser"],
)

xla_lite_library(
    name = "flatten_call_graph",
    srcs = ["flatten_call_graph.cc"],
    hdrs = ["flatten_call_graph.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":inlining",
        ":registry",
        ":rewriting",
        "//third_party:absl",
        "//xla_lite/analysis:call_graph",
        "//xla_lite/ir",
    ],
    alwayslink = True,
)

hlo_golden_test(
    name = "flatten_call_graph_test",
    srcs = ["//testdata/flatten_call_graph"],
    deps = [":flatten_call_graph"],
)

xla_lite_library(
    name = "layout_assignment",
    srcs = ["layout_assignment.cc"],
    hdrs = ["layout_assignment.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":registry",
        ":rewriting",
        "//third_party:absl",
        "//xla_lite/ir",
    ],
    alwayslink = True,
)

hlo_golden_test(
    name = "layout_assignment_test",
    srcs = ["//testdata/layout_assignment"],
    deps = [":layout_assignment"],
)

xla_lite_library(
    name = "layout_normalization",
    srcs = ["layout_normalization.cc"],
    hdrs = ["layout_normalization.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":bit_patterns",
        ":registry",
        ":rewriting",
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/ir:builder",
        "//xla_lite/semantics:definition",
        "//xla_lite/semantics/library_calls",
    ],
    alwayslink = True,
)

hlo_golden_test(
    name = "layout_normalization_test",
    srcs = ["//testdata/layout_normalization"],
    deps = [":layout_normalization"],
)

xla_lite_library(
    name = "tuple_simplifier",
    srcs = ["tuple_simplifier.cc"],
    hdrs = ["tuple_simplifier.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":registry",
        ":rewriting",
        "//third_party:absl",
        "//xla_lite/ir",
    ],
    alwayslink = True,
)

hlo_golden_test(
    name = "tuple_simplifier_test",
    srcs = ["//testdata/tuple_simplifier"],
    deps = [":tuple_simplifier"],
)

xla_lite_library(
    name = "while_loop_constant_sinking",
    srcs = ["while_loop_constant_sinking.cc"],
    hdrs = ["while_loop_constant_sinking.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":loop_state",
        ":registry",
        ":rewriting",
        "//third_party:absl",
        "//xla_lite/ir",
    ],
    alwayslink = True,
)

hlo_golden_test(
    name = "while_loop_constant_sinking_test",
    srcs = ["//testdata/while_loop_constant_sinking"],
    deps = [":while_loop_constant_sinking"],
)

xla_lite_library(
    name = "while_loop_invariant_code_motion",
    srcs = ["while_loop_invariant_code_motion.cc"],
    hdrs = ["while_loop_invariant_code_motion.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":loop_state",
        ":registry",
        ":rewriting",
        ":while_loop_constant_sinking",
        ":while_trip_count",
        "//third_party:absl",
        "//xla_lite/ir",
    ],
    alwayslink = True,
)

hlo_golden_test(
    name = "while_loop_invariant_code_motion_test",
    srcs = ["//testdata/while_loop_invariant_code_motion"],
    deps = [":while_loop_invariant_code_motion"],
)

xla_lite_library(
    name = "while_loop_simplifier",
    srcs = ["while_loop_simplifier.cc"],
    hdrs = ["while_loop_simplifier.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":dead_loop_state",
        ":inlining",
        ":loop_state",
        ":registry",
        ":rewriting",
        ":while_loop_constant_sinking",
        ":while_trip_count",
        "//third_party:absl",
        "//xla_lite/ir",
    ],
    alwayslink = True,
)

hlo_golden_test(
    name = "while_loop_simplifier_test",
    srcs = ["//testdata/while_loop_simplifier"],
    deps = [":while_loop_simplifier"],
)

xla_lite_library(
    name = "while_trip_count",
    srcs = ["while_trip_count.cc"],
    hdrs = ["while_trip_count.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":registry",
        "//third_party:absl",
        "//xla_lite/ir",
    ],
    alwayslink = True,
)

hlo_golden_test(
    name = "while_trip_count_test",
    srcs = ["//testdata/while_trip_count"],
    deps = [":while_trip_count"],
)

xla_lite_test(
    name = "while_trip_count_exhaustive_test",
    deps = [
        ":while_trip_count",
        "//parser",
        "//third_party:absl",
        "//xla_lite/ir",
    ],
)

xla_lite_library(
    name = "double_buffering",
    srcs = ["double_buffering.cc"],
    hdrs = ["double_buffering.h"],
    deps = [
        ":registry",
        ":rewriting",
        ":while_trip_count",
        "//third_party:absl",
        "//xla_lite/analysis:call_graph",
        "//xla_lite/analysis/indexing:operation_kind",
        "//xla_lite/ir",
    ],
    alwayslink = True,
)

hlo_golden_test(
    name = "double_buffering_test",
    srcs = ["//testdata/double_buffering"],
    deps = [":double_buffering"],
)

xla_lite_library(
    name = "loop_unroller",
    srcs = ["loop_unroller.cc"],
    hdrs = ["loop_unroller.h"],
    deps = [
        ":registry",
        ":while_trip_count",
        "//third_party:absl",
        "//xla_lite/analysis:call_graph",
        "//xla_lite/analysis/indexing:operation_kind",
        "//xla_lite/ir",
    ],
    alwayslink = True,
)

hlo_golden_test(
    name = "loop_unroller_test",
    srcs = ["//testdata/loop_unroller"],
    deps = [":loop_unroller"],
)

xla_lite_library(
    name = "reshape_to_bitcast",
    srcs = ["reshape_to_bitcast.cc"],
    hdrs = ["reshape_to_bitcast.h"],
    deps = [
        ":registry",
        "//third_party:absl",
        "//xla_lite/analysis:call_graph",
        "//xla_lite/ir",
    ],
    alwayslink = True,
)

hlo_golden_test(
    name = "reshape_to_bitcast_test",
    srcs = ["//testdata/reshape_to_bitcast"],
    deps = [":reshape_to_bitcast"],
)

xla_lite_library(
    name = "all_passes",
    deps = [
        ":call_inliner",
        ":conditional_simplifier",
        ":constant_folding",
        ":cse",
        ":dce",
        ":defuser",
        ":double_buffering",
        ":flatten_call_graph",
        ":fma_contraction",
        ":layout_assignment",
        ":layout_normalization",
        ":loop_unroller",
        ":reshape_to_bitcast",
        ":tuple_simplifier",
        ":while_loop_constant_sinking",
        ":while_loop_invariant_code_motion",
        ":while_loop_simplifier",
        ":while_trip_count",
    ],
)

xla_lite_library(
    name = "standard_pipeline",
    srcs = ["standard_pipeline.cc"],
    hdrs = ["standard_pipeline.h"],
    deps = [
        ":all_passes",
        ":pipeline",
        "//xla_lite/passes/expanders",
        "//xla_lite/passes/simplifier",
    ],
)
