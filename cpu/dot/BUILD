load("//bazel:cc.bzl", "xla_lite_library")
load("//xla_lite/testing:golden.bzl", "hlo_golden_test")

package(default_visibility = ["//:internal"])

xla_lite_library(
    name = "micro_kernels",
    srcs = [
        "micro_kernels.cc",
        "micro_kernels_avx2.cc",
        "micro_kernels_avx512.cc",
    ],
    hdrs = ["micro_kernels.h"],
    copts = ["-ffp-contract=fast"],
    textual_hdrs = [
        "packing_kernels.h",
        "product_kernels.h",
        "thin_kernels.h",
        "simd.h",
    ],
    visibility = ["//cpu/convolution:__pkg__"],
    deps = [
        ":contraction_spec",
        "//xla_lite/target:cpu_features",
    ],
)

xla_lite_library(
    name = "contraction",
    srcs = [
        "block_multiplier.cc",
        "contraction.cc",
        "strided_loops.cc",
    ],
    hdrs = [
        "block_multiplier.h",
        "contraction.h",
        "strided_loops.h",
    ],
    visibility = ["//cpu/convolution:__pkg__"],
    deps = [
        ":contraction_spec",
        ":micro_kernels",
        "//cpu/runtime:kernel",
        "//third_party:absl",
        "//xla_lite/ir:literal",
    ],
)

xla_lite_library(
    name = "dot_kernel",
    srcs = ["dot_kernel.cc"],
    hdrs = ["dot_kernel.h"],
    deps = [
        ":contraction",
        ":contraction_spec",
        "//cpu/runtime:kernel",
        "//xla_lite/ir:literal",
    ],
)

xla_lite_library(
    name = "dot_canonicalizer",
    srcs = ["dot_canonicalizer.cc"],
    hdrs = ["dot_canonicalizer.h"],
    deps = [
        ":plan_dot",
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/ir:builder",
        "//xla_lite/pass:registry",
        "//xla_lite/rewriting:products",
        "//xla_lite/rewriting:rewrite",
        "//xla_lite/semantics:conventions",
    ],
    alwayslink = True,
)

xla_lite_library(
    name = "all_passes",
    deps = [":dot_canonicalizer"],
)

hlo_golden_test(
    name = "dot_canonicalizer_test",
    srcs = ["//testdata/cpu_dot_canonicalizer"],
    deps = [":dot_canonicalizer"],
)

xla_lite_library(
    name = "plan_dot",
    srcs = ["plan_dot.cc"],
    hdrs = ["plan_dot.h"],
    deps = [
        ":dot_kernel",
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/rewriting:products",
    ],
)

xla_lite_library(
    name = "contraction_spec",
    hdrs = ["contraction_spec.h"],
)
