load("//bazel:cc.bzl", "xla_lite_binary", "xla_lite_library", "xla_lite_test")
load("//xla_lite/testing:golden.bzl", "hlo_golden_test")

package(default_visibility = ["//:internal"])

xla_lite_library(
    name = "winograd",
    srcs = [
        "winograd_forward.cc",
        "winograd_geometry.cc",
        "winograd_geometry.h",
        "winograd_gradient.cc",
        "winograd_transforms.cc",
        "winograd_transforms.h",
        "winograd_transforms_avx2.cc",
        "winograd_transforms_avx512.cc",
    ],
    hdrs = ["winograd.h"],
    copts = ["-ffp-contract=fast"],
    textual_hdrs = ["winograd_kernels.h"],
    visibility = ["//visibility:private"],
    deps = [
        ":convolution_plan",
        "//cpu/dot:contraction",
        "//cpu/dot:dot_kernel",
        "//cpu/dot:micro_kernels",
        "//cpu/runtime:kernel",
        "//xla_lite/ir:literal",
    ],
)

xla_lite_library(
    name = "convolution_kernel",
    srcs = [
        "convolution_kernel.cc",
        "padded_input.cc",
        "padded_input.h",
        "padding_repair.cc",
        "padding_repair.h",
    ],
    hdrs = ["convolution_kernel.h"],
    deps = [
        ":convolution_plan",
        ":winograd",
        "//cpu/dot:contraction",
        "//cpu/dot:dot_kernel",
        "//cpu/runtime:kernel",
        "//third_party:absl",
        "//xla_lite/ir:literal",
        "//xla_lite/runtime:thread_pool",
    ],
)

xla_lite_library(
    name = "convolution_canonicalizer",
    srcs = ["convolution_canonicalizer.cc"],
    hdrs = ["convolution_canonicalizer.h"],
    deps = [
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
    deps = [":convolution_canonicalizer"],
)

xla_lite_library(
    name = "kernel_checker",
    testonly = True,
    srcs = ["kernel_checker.cc"],
    hdrs = ["kernel_checker.h"],
    visibility = ["//visibility:private"],
    deps = [
        ":convolution_canonicalizer",
        ":plan_convolution",
        ":product_kernel",
        ":winograd",
        "//cpu/dot:dot_canonicalizer",
        "//parser",
        "//third_party:absl",
        "//xla_lite/interpreter",
        "//xla_lite/interpreter:compare",
        "//xla_lite/interpreter:random_inputs",
        "//xla_lite/ir",
    ],
)

# Tests the dot kernel too, which shares all but its planning with this one.
xla_lite_test(
    name = "kernel_test",
    size = "medium",
    deps = [
        ":kernel_checker",
        "//third_party:absl",
        "//xla_lite/ir:literal",
        "//xla_lite/testing:random_products",
    ],
)

xla_lite_binary(
    name = "kernel_benchmark",
    srcs = ["kernel_benchmark.cc"],
    deps = [
        ":convolution_canonicalizer",
        ":plan_convolution",
        ":product_kernel",
        "//cpu/dot:dot_canonicalizer",
        "//cpu/dot:micro_kernels",
        "//cpu/dot:plan_dot",
        "//parser",
        "//third_party:absl",
        "//xla_lite/interpreter:random_inputs",
        "//xla_lite/ir",
        "//xla_lite/support:files",
        "//xla_lite/support:flags",
    ],
)

hlo_golden_test(
    name = "convolution_canonicalizer_test",
    srcs = ["//testdata/cpu_convolution_canonicalizer"],
    deps = [":convolution_canonicalizer"],
)

xla_lite_library(
    name = "convolution_plan",
    hdrs = ["convolution_plan.h"],
    deps = ["//xla_lite/ir:literal"],
)

xla_lite_library(
    name = "plan_convolution",
    srcs = ["plan_convolution.cc"],
    hdrs = ["plan_convolution.h"],
    deps = [
        ":convolution_kernel",
        ":convolution_plan",
        "//cpu/dot:dot_kernel",
        "//third_party:absl",
        "//xla_lite/ir",
    ],
)

xla_lite_library(
    name = "product_kernel",
    hdrs = ["product_kernel.h"],
    visibility = ["//visibility:private"],
    deps = [
        ":convolution_kernel",
        ":plan_convolution",
        "//cpu/dot:plan_dot",
        "//third_party:absl",
        "//xla_lite/ir:literal",
    ],
)
