load("//bazel:cc.bzl", "xla_lite_library", "xla_lite_test")

# Formulas over LLVM values. Only expr.cc includes LLVM's headers.
xla_lite_library(
    name = "math",
    srcs = [
        "algebraic.cc",
        "complex_math.cc",
        "exponential.cc",
        "expr.cc",
        "integer_math.cc",
        "polynomials.h",
        "trigonometric.cc",
    ],
    hdrs = [
        "complex_math.h",
        "element_options.h",
        "expr.h",
        "integer_math.h",
        "real_math.h",
    ],
    visibility = ["//:internal"],
    deps = [
        "//third_party:llvm",
        "//xla_lite/ir:literal",
    ],
)

xla_lite_library(
    name = "element_emitter",
    srcs = [
        "conversions.cc",
        "conversions.h",
        "element_emitter.cc",
        "operations.cc",
        "operations.h",
    ],
    hdrs = ["element_emitter.h"],
    visibility = ["//:internal"],
    deps = [
        ":math",
        "//third_party:absl",
        "//third_party:llvm",
        "//xla_lite/analysis:scalar_code",
        "//xla_lite/ir",
        "//xla_lite/ir:literal",
    ],
)

xla_lite_library(
    name = "test_jit",
    testonly = True,
    srcs = ["test_jit.cc"],
    hdrs = ["test_jit.h"],
    deps = [
        ":element_emitter",
        "//third_party:absl",
        "//third_party:llvm",
        "//xla_lite/ir",
    ],
)

xla_lite_test(
    name = "element_emitter_test",
    size = "medium",
    srcs = [
        "accuracy_test.cc",
        "element_emitter_test.cc",
    ],
    deps = [
        ":test_jit",
        "//parser",
        "//third_party:absl",
        "//xla_lite/interpreter",
        "//xla_lite/interpreter:compare",
        "//xla_lite/ir",
    ],
)

xla_lite_library(
    name = "llvm_memory",
    srcs = ["llvm_memory.cc"],
    hdrs = ["llvm_memory.h"],
    visibility = ["//:internal"],
    deps = ["//third_party:llvm"],
)

xla_lite_library(
    name = "index_emitter",
    hdrs = ["index_emitter.h"],
    visibility = ["//:internal"],
    deps = [
        ":math",
        "//xla_lite/analysis/indexing:index_expr",
    ],
)
