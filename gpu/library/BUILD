load("//bazel:cc.bzl", "xla_lite_library", "xla_lite_test")
load("//bazel:pass.bzl", "xla_lite_pass")
load("//xla_lite/testing:golden.bzl", "hlo_golden_test")

package(default_visibility = ["//:internal"])

xla_lite_library(
    name = "dot_canonicalizer",
    srcs = ["dot_canonicalizer.cc"],
    hdrs = ["dot_canonicalizer.h"],
    deps = [
        "//gpu/passes:tf32",
        "//gpu/runtime:program",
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
    name = "fft_expander",
    srcs = ["fft_expander.cc"],
    hdrs = ["fft_expander.h"],
    deps = [
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/ir:builder",
        "//xla_lite/pass:registry",
        "//xla_lite/rewriting:rewrite",
        "//xla_lite/semantics:idioms",
    ],
    alwayslink = True,
)

xla_lite_library(
    name = "all_passes",
    deps = [
        ":convolution_canonicalizer",
        ":dot_canonicalizer",
        ":epilogue_fusion",
        ":fft_expander",
    ],
)

xla_lite_library(
    name = "library",
    srcs = [
        "contraction.cc",
        "contraction.h",
        "contraction_kernels.cc",
        "contraction_kernels.h",
        "fft_kernel.cc",
        "fft_kernel.h",
        "library.cc",
        "sort.cc",
        "sort.h",
        "sorting_network.cc",
        "sorting_network.h",
    ],
    hdrs = ["library.h"],
    deps = [
        ":convolution_canonicalizer",
        ":dot_canonicalizer",
        ":fft_expander",
        "//gpu/emitters:kernel_builder",
        "//gpu/emitters:plan",
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/ir:literal",
        "//xla_lite/rewriting:products",
        "//xla_lite/target:gpu_target",
    ],
)

hlo_golden_test(
    name = "dot_canonicalizer_test",
    srcs = ["//testdata/gpu_dot_canonicalizer"],
    deps = [":dot_canonicalizer"],
)

hlo_golden_test(
    name = "fft_expander_test",
    srcs = ["//testdata/gpu_fft_expander"],
    deps = [":fft_expander"],
)

xla_lite_test(
    name = "library_test",
    size = "medium",
    deps = [
        "//gpu/testing:run_on_simulator",
        "//parser",
        "//third_party:absl",
        "//xla_lite/interpreter:compare",
        "//xla_lite/testing:random_products",
    ],
)

xla_lite_pass(
    name = "epilogue_fusion",
    test_deps = ["//xla_lite/passes/fusion"],
    deps = [
        ":dot_canonicalizer",
        "//gpu/emitters:plan",
        "//gpu/runtime:program",
        "//xla_lite/pass",
        "//xla_lite/passes/fusion:outline",
    ],
)

xla_lite_pass(
    name = "convolution_canonicalizer",
    deps = [
        "//gpu/emitters:kernel_builder",
        "//gpu/emitters:plan",
        "//gpu/passes:tf32",
        "//gpu/runtime:device",
        "//gpu/runtime:program",
    ],
)

xla_lite_test(
    name = "cudnn_offer_test",
    deps = [
        "//gpu/compiler",
        "//gpu/emitters:kernel_builder",
        "//gpu/runtime:gpu_executable",
        "//gpu/runtime:program",
        "//gpu/simulator",
        "//parser",
        "//xla_lite/runtime:executable",
        "//xla_lite/runtime:thread_pool",
    ],
)
