load("//bazel:cc.bzl", "xla_lite_library")

package(default_visibility = ["//:internal"])

xla_lite_library(
    name = "program",
    hdrs = ["program.h"],
    deps = [
        "//xla_lite/ir:literal",
        "//xla_lite/runtime:executable",
    ],
)

xla_lite_library(
    name = "device",
    srcs = ["device.cc"],
    hdrs = ["device.h"],
    deps = [
        ":program",
        "//third_party:absl",
        "//xla_lite/ir:literal",
    ],
)

xla_lite_library(
    name = "gpu_executable",
    srcs = ["gpu_executable.cc"],
    hdrs = ["gpu_executable.h"],
    deps = [
        ":check_program",
        ":device",
        ":issuer",
        ":memory_pool",
        ":program",
        "//third_party:absl",
        "//xla_lite/ir:literal",
        "//xla_lite/runtime:custom_call",
        "//xla_lite/runtime:executable",
        "//xla_lite/runtime:host",
        "//xla_lite/runtime:rng_sequence",
    ],
)

xla_lite_library(
    name = "toolkit",
    srcs = ["toolkit.cc"],
    hdrs = ["toolkit.h"],
    implementation_deps = ["//third_party:cuda_root"],
    deps = ["//third_party:absl"],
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
    name = "program_format",
    srcs = ["program_format.cc"],
    hdrs = ["program_format.h"],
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
    name = "memory_pool",
    srcs = ["memory_pool.cc"],
    hdrs = ["memory_pool.h"],
    deps = [
        ":device",
        ":program",
        "//third_party:absl",
        "//xla_lite/ir:literal",
        "//xla_lite/runtime:device_memory",
    ],
)

xla_lite_library(
    name = "check_program",
    srcs = ["check_program.cc"],
    hdrs = ["check_program.h"],
    deps = [
        ":program",
        "//third_party:absl",
        "//xla_lite/ir:literal",
    ],
)

xla_lite_library(
    name = "issuer",
    srcs = ["issuer.cc"],
    hdrs = ["issuer.h"],
    deps = [
        ":device",
        ":memory_pool",
        ":program",
        "//third_party:absl",
        "//xla_lite/ir:literal",
        "//xla_lite/runtime:custom_call",
        "//xla_lite/runtime:device_memory",
        "//xla_lite/runtime:host",
        "//xla_lite/semantics:idioms",
    ],
)
