load("//bazel:cc.bzl", "xla_lite_library", "xla_lite_test")
load("//xla_lite/testing:golden.bzl", "hlo_golden_test")

package(default_visibility = ["//:internal"])

_PASSES = [
    "batch_norm_expander",
    "bitcast_convert_expander",
    "cholesky_expander",
    "complex_convolution_expander",
    "conditional_to_select",
    "dot_algorithm_expander",
    "dot_general_expander",
    "library_call_expander",
    "lone_collective_expander",
    "map_inliner",
    "nested_code_expander",
    "no_op_remover",
    "ragged_dot_expander",
    "result_accuracy_expander",
    "rng_bit_generator_expander",
    "rng_expander",
    "scaled_dot_expander",
    "scan_expander",
    "scan_splitter",
    "reduce_window_rewriter",
    "select_and_scatter_expander",
    "shuffle_expander",
    "stochastic_convert_expander",
    "sum_expander",
    "triangular_solve_expander",
    "weak_order_expander",
    "zero_sized_elimination",
]

_MORE_DEPS = {
    "dot_algorithm_expander": ["//xla_lite/semantics:dot_algorithm"],
    "dot_general_expander": ["//xla_lite/semantics:dot_general"],
    "lone_collective_expander": ["//xla_lite/semantics:lone_collectives"],
    "rng_expander": [
        "//xla_lite/runtime:rng_sequence",
        "//xla_lite/semantics:rng_counter",
    ],
    "reduce_window_rewriter": [
        "//xla_lite/analysis/indexing:operation_kind",
    ],
    "scan_splitter": [
        "//xla_lite/analysis/indexing:operation_kind",
        "//xla_lite/rewriting:blocked_scan",
    ],
    "nested_code_expander": ["//xla_lite/analysis:scalar_code"],
    "bitcast_convert_expander": ["//xla_lite/rewriting:bit_patterns"],
    "cholesky_expander": ["//xla_lite/semantics:cholesky_factor"],
    "library_call_expander": ["//xla_lite/semantics/library_calls"],
}

[xla_lite_library(
    name = name,
    srcs = [name + ".cc"],
    hdrs = [name + ".h"],
    deps = [
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/ir:builder",
        "//xla_lite/pass:registry",
        "//xla_lite/rewriting:rewrite",
        "//xla_lite/semantics:conventions",
        "//xla_lite/semantics:idioms",
    ] + _MORE_DEPS.get(name, []),
    alwayslink = True,
) for name in _PASSES]

xla_lite_library(
    name = "all_passes",
    deps = [":" + name for name in _PASSES],
)

xla_lite_library(
    name = "expanders",
    srcs = ["expanders.cc"],
    hdrs = ["expanders.h"],
    deps = [
        ":all_passes",
        "//xla_lite/pass",
        "//xla_lite/pass:registry",
    ],
)

[hlo_golden_test(
    name = name + "_test",
    srcs = ["//testdata/" + name],
    deps = [":" + name],
) for name in _PASSES]

xla_lite_test(
    name = "expanders_test",
    deps = [
        ":expanders",
        "//parser",
        "//testing:semantics_cases",
        "//third_party:absl",
        "//verifier",
        "//xla_lite/interpreter",
        "//xla_lite/interpreter:compare",
        "//xla_lite/interpreter:executable",
        "//xla_lite/interpreter:random_inputs",
        "//xla_lite/ir",
    ],
)
