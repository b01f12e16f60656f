load("//bazel:cc.bzl", "xla_lite_library", "xla_lite_test")

package(default_visibility = ["//:internal"])

xla_lite_library(
    name = "interpreter",
    srcs = [
        "arrays.cc",
        "arrays.h",
        "batch_norm.cc",
        "element.cc",
        "element.h",
        "elementwise.cc",
        "elementwise.h",
        "evaluator.cc",
        "evaluator.h",
        "fft.cc",
        "higher_order.cc",
        "index_array.h",
        "interpreter.cc",
        "linear_algebra.cc",
        "movement.cc",
        "operations.h",
        "rng.cc",
        "scalar_function.cc",
        "scalar_function.h",
        "user_target.cc",
        "user_target.h",
    ],
    hdrs = ["interpreter.h"],
    # Results must not depend on whether the host has fused multiply-add.
    copts = ["-ffp-contract=off"],
    visibility = ["//visibility:public"],
    deps = [
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/linalg:signature",
        "//xla_lite/linalg:targets",
        "//xla_lite/runtime:custom_call",
        "//xla_lite/runtime:host",
        "//xla_lite/runtime:rng_sequence",
        "//xla_lite/runtime:signature",
        "//xla_lite/semantics:call_layouts",
        "//xla_lite/semantics:conventions",
        "//xla_lite/semantics:definition",
        "//xla_lite/semantics:dot_algorithm",
        "//xla_lite/semantics:dot_general",
        "//xla_lite/semantics:lone_collectives",
        "//xla_lite/semantics:supported",
        "//xla_lite/semantics/library_calls",
        "//xla_lite/support:float_mode",
        "//xla_lite/support:limits",
    ],
)

xla_lite_library(
    name = "executable",
    srcs = [
        "executable.cc",
        "peak_memory.cc",
        "peak_memory.h",
    ],
    hdrs = ["executable.h"],
    deps = [
        ":interpreter",
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/runtime:custom_call",
        "//xla_lite/runtime:executable",
        "//xla_lite/runtime:rng_sequence",
        "//xla_lite/runtime:signature",
        "//xla_lite/semantics:rng_counter",
        "//xla_lite/semantics:supported",
        "//xla_lite/support:guarded",
        "//xla_lite/support:memory_capacity",
    ],
)

xla_lite_library(
    name = "compare",
    srcs = ["compare.cc"],
    hdrs = ["compare.h"],
    visibility = ["//visibility:public"],
    deps = [
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/ir:literal",
    ],
)

xla_lite_library(
    name = "random_inputs",
    srcs = ["random_inputs.cc"],
    hdrs = ["random_inputs.h"],
    visibility = ["//visibility:public"],
    deps = [
        "//third_party:absl",
        "//xla_lite/ir:literal",
    ],
)

xla_lite_test(
    name = "interpreter_test",
    deps = [
        ":compare",
        ":executable",
        ":interpreter",
        ":random_inputs",
        "//parser",
        "//testing:semantics_cases",
        "//xla_lite/ir",
        "//xla_lite/ir:builder",
        "//xla_lite/semantics:supported",
    ],
)

xla_lite_library(
    name = "backend",
    srcs = ["backend.cc"],
    visibility = ["//visibility:public"],
    deps = [
        ":executable",
        "//third_party:absl",
        "//xla_lite/backend",
        "//xla_lite/ir:literal",
    ],
    alwayslink = True,
)
