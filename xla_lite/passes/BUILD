load("//bazel:cc.bzl", "xla_lite_library", "xla_lite_test")
load("//xla_lite/testing:golden.bzl", "hlo_golden_test")

package(default_visibility = ["//:internal"])

# Shared by the passes below.

# The passes, and one analysis that they share.

xla_lite_library(
    name = "fma_contraction",
    srcs = ["fma_contraction.cc"],
    hdrs = ["fma_contraction.h"],
    deps = [
        "//third_party:absl",
        "//xla_lite/analysis:call_graph",
        "//xla_lite/ir",
        "//xla_lite/ir:builder",
        "//xla_lite/pass:registry",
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
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/pass:registry",
        "//xla_lite/rewriting:inlining",
        "//xla_lite/support:flags",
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
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/pass:registry",
        "//xla_lite/rewriting:edits",
        "//xla_lite/rewriting:inlining",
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
        "//third_party:absl",
        "//xla_lite/interpreter",
        "//xla_lite/ir",
        "//xla_lite/pass:registry",
        "//xla_lite/rewriting:edits",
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
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/pass:registry",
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
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/pass:registry",
        "//xla_lite/rewriting:dead_loop_state",
        "//xla_lite/rewriting:edits",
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
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/pass:registry",
        "//xla_lite/rewriting:inlining",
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
        "//third_party:absl",
        "//xla_lite/analysis:call_graph",
        "//xla_lite/ir",
        "//xla_lite/pass:registry",
        "//xla_lite/rewriting:edits",
        "//xla_lite/rewriting:inlining",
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
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/pass:registry",
        "//xla_lite/rewriting:edits",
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
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/ir:builder",
        "//xla_lite/pass:registry",
        "//xla_lite/rewriting:bit_patterns",
        "//xla_lite/rewriting:edits",
        "//xla_lite/semantics:call_layouts",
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
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/pass:registry",
        "//xla_lite/rewriting:edits",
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
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/pass:registry",
        "//xla_lite/rewriting:edits",
        "//xla_lite/rewriting:loop_state",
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
        ":while_loop_constant_sinking",
        ":while_trip_count",
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/pass:registry",
        "//xla_lite/rewriting:edits",
        "//xla_lite/rewriting:loop_state",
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
        ":while_loop_constant_sinking",
        ":while_trip_count",
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/pass:registry",
        "//xla_lite/rewriting:dead_loop_state",
        "//xla_lite/rewriting:edits",
        "//xla_lite/rewriting:inlining",
        "//xla_lite/rewriting:loop_state",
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
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/pass:registry",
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
        ":while_trip_count",
        "//third_party:absl",
        "//xla_lite/analysis:call_graph",
        "//xla_lite/analysis/indexing:operation_kind",
        "//xla_lite/ir",
        "//xla_lite/pass:registry",
        "//xla_lite/rewriting:edits",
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
        ":while_trip_count",
        "//third_party:absl",
        "//xla_lite/analysis:call_graph",
        "//xla_lite/analysis/indexing:operation_kind",
        "//xla_lite/ir",
        "//xla_lite/pass:registry",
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
        "//third_party:absl",
        "//xla_lite/analysis:call_graph",
        "//xla_lite/ir",
        "//xla_lite/pass:registry",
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
        ":effect_orderer",
        ":flatten_call_graph",
        ":fma_contraction",
        ":layout_assignment",
        ":layout_normalization",
        ":loop_unroller",
        ":reshape_to_bitcast",
        ":shape_specializer",
        ":trip_count_annotator",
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
        "//xla_lite/pass:pipeline",
        "//xla_lite/passes/canonical:dynamic_index_splitter",
        "//xla_lite/passes/expanders",
        "//xla_lite/passes/simplifier",
    ],
)

# What a pass is written against, under the names that other projects use.
alias(
    name = "pass",
    actual = "//xla_lite/pass:pass",
    visibility = ["//visibility:public"],
)

alias(
    name = "registry",
    actual = "//xla_lite/pass:registry",
    visibility = ["//visibility:public"],
)

alias(
    name = "pipeline",
    actual = "//xla_lite/pass:pipeline",
    visibility = ["//visibility:public"],
)

xla_lite_library(
    name = "trip_count_annotator",
    srcs = ["trip_count_annotator.cc"],
    hdrs = ["trip_count_annotator.h"],
    deps = [
        ":while_trip_count",
        "//third_party:absl",
        "//xla_lite/analysis:call_graph",
        "//xla_lite/ir",
        "//xla_lite/pass:registry",
    ],
    alwayslink = True,
)

hlo_golden_test(
    name = "trip_count_annotator_test",
    srcs = ["//testdata/trip_count_annotator"],
    deps = [":trip_count_annotator"],
)

hlo_golden_test(
    name = "effect_orderer_test",
    srcs = ["//testdata/effect_orderer"],
    deps = [":effect_orderer"],
)

xla_lite_library(
    name = "effect_orderer",
    srcs = ["effect_orderer.cc"],
    hdrs = ["effect_orderer.h"],
    deps = [
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/pass:registry",
    ],
    alwayslink = True,
)

xla_lite_library(
    name = "shape_specializer",
    srcs = ["shape_specializer.cc"],
    hdrs = ["shape_specializer.h"],
    visibility = ["//visibility:public"],
    deps = [
        "//third_party:absl",
        "//xla_lite/interpreter",
        "//xla_lite/ir",
        "//xla_lite/ir:builder",
        "//xla_lite/ir:literal",
        "//xla_lite/ir/shape_inference",
        "//xla_lite/ir/shape_inference:require",
        "//xla_lite/pass:registry",
        "//xla_lite/semantics:dynamic_operations",
        "//xla_lite/semantics:idioms",
        "//xla_lite/support:limits",
    ],
    alwayslink = True,
)
