load("//bazel:cc.bzl", "xla_lite_library", "xla_lite_test")

package(default_visibility = ["//:internal"])

xla_lite_library(
    name = "basic_kernels",
    srcs = ["basic_kernels.cc"],
    hdrs = ["basic_kernels.h"],
    deps = [
        ":entry_points",
        ":streaming",
        "//cpu/runtime:kernel",
        "//xla_lite/ir:literal",
        "//xla_lite/runtime:custom_call",
        "//xla_lite/runtime:host",
    ],
)

xla_lite_library(
    name = "row_group_kernel",
    srcs = ["row_group_kernel.cc"],
    hdrs = ["row_group_kernel.h"],
    deps = [
        ":streaming",
        "//cpu/runtime:kernel",
        "//xla_lite/ir:literal",
    ],
)

xla_lite_library(
    name = "streaming",
    hdrs = ["streaming.h"],
)

xla_lite_library(
    name = "address",
    hdrs = ["address.h"],
)

# Declares what :cpu_executable defines.
xla_lite_library(
    name = "entry_points",
    hdrs = ["entry_points.h"],
)

xla_lite_library(
    name = "program",
    hdrs = ["program.h"],
    deps = [
        ":address",
        ":basic_kernels",
        ":row_group_kernel",
        "//cpu/convolution:convolution_plan",
        "//cpu/direct:direct_kernel",
        "//cpu/dot:dot_kernel",
        "//cpu/fft:fft_kernel",
        "//cpu/sort:kernels",
        "//xla_lite/ir:literal",
        "//xla_lite/runtime:executable",
    ],
)

xla_lite_library(
    name = "kernels",
    srcs = ["kernels.cc"],
    hdrs = ["kernels.h"],
    deps = [
        ":program",
        "//cpu/convolution:convolution_kernel",
        "//cpu/runtime:kernel",
        "//third_party:absl",
        "//xla_lite/ir:literal",
        "//xla_lite/runtime:custom_call",
        "//xla_lite/runtime:host",
    ],
)

xla_lite_library(
    name = "cpu_executable",
    srcs = [
        "cpu_executable.cc",
        "transpose_tile.cc",
    ],
    hdrs = ["cpu_executable.h"],
    deps = [
        ":entry_points",
        ":kernels",
        ":program",
        ":waves",
        "//cpu/parallel:vector_dispatch",
        "//third_party:absl",
        "//xla_lite/ir:literal",
        "//xla_lite/runtime:executable",
        "//xla_lite/runtime:host",
        "//xla_lite/runtime:host_memory",
        "//xla_lite/runtime:imagined_pool",
        "//xla_lite/runtime:rng_sequence",
        "//xla_lite/support:fork_safe",
        "//xla_lite/support:memory_capacity",
        "//xla_lite/target:cpu_features",
    ],
)

xla_lite_library(
    name = "loader",
    srcs = ["loader.cc"],
    hdrs = ["loader.h"],
    linkopts = ["-ldl"],
    deps = [
        ":cpu_executable",
        ":entry_points",
        ":program",
        "//third_party:absl",
        "//xla_lite/ir:literal",
        "//xla_lite/target:cpu_features",
    ],
)

xla_lite_library(
    name = "program_records",
    hdrs = ["program_records.h"],
    deps = [
        ":program",
        "//xla_lite/runtime:serialization",
        "//xla_lite/support:record",
    ],
)

xla_lite_library(
    name = "binary_format",
    srcs = ["binary_format.cc"],
    hdrs = ["binary_format.h"],
    visibility = ["//:internal"],
    deps = [
        ":program",
        ":program_records",
        "//third_party:absl",
        "//xla_lite/ir:literal",
        "//xla_lite/runtime:program_checks",
        "//xla_lite/runtime:serialization",
    ],
)

xla_lite_library(
    name = "waves",
    srcs = ["waves.cc"],
    hdrs = ["waves.h"],
    deps = [":program"],
)

xla_lite_test(
    name = "waves_test",
    deps = [":waves"],
)
