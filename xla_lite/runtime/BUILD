load("//bazel:cc.bzl", "xla_lite_library", "xla_lite_test")

package(default_visibility = ["//:internal"])

xla_lite_library(
    name = "executable",
    srcs = ["executable.cc"],
    hdrs = [
        "executable.h",
        "profile.h",
    ],
    visibility = ["//visibility:public"],
    deps = [
        "//third_party:absl",
        "//xla_lite/ir:literal",
        "//xla_lite/support:float_mode",
        "//xla_lite/support:memory_capacity",
    ],
)

xla_lite_library(
    name = "cpu_count",
    srcs = ["cpu_count.cc"],
    hdrs = ["cpu_count.h"],
    deps = [
        "//third_party:absl",
        "//xla_lite/support:cgroup",
    ],
)

xla_lite_library(
    name = "thread_pool",
    srcs = ["thread_pool.cc"],
    hdrs = ["thread_pool.h"],
    visibility = ["//visibility:public"],
    deps = [
        "//third_party:absl",
        "//xla_lite/support:float_mode",
        "//xla_lite/support:thread",
    ],
)

xla_lite_test(
    name = "runtime_test",
    deps = [
        ":cpu_count",
        ":executable",
        ":thread_pool",
    ],
)

xla_lite_library(
    name = "custom_call",
    hdrs = ["custom_call.h"],
    visibility = ["//visibility:public"],
    deps = [
        "//third_party:absl",
        "//xla_lite/ir:literal",
    ],
)

xla_lite_library(
    name = "runtime_options",
    hdrs = ["runtime_options.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":custom_call",
        ":thread_pool",
    ],
)

xla_lite_library(
    name = "host",
    srcs = ["host.cc"],
    hdrs = ["host.h"],
    deps = [
        ":cpu_count",
        ":runtime_options",
        ":thread_pool",
        "//third_party:absl",
        "//xla_lite/support:float_mode",
    ],
)

# For compilers. Nothing else here sees the IR.
xla_lite_library(
    name = "signature",
    srcs = ["signature.cc"],
    hdrs = ["signature.h"],
    deps = [
        ":executable",
        "//xla_lite/analysis:alias",
        "//xla_lite/ir",
        "//xla_lite/ir:literal",
    ],
)

xla_lite_library(
    name = "packing",
    srcs = ["packing.cc"],
    hdrs = ["packing.h"],
    deps = [
        ":executable",
        "//xla_lite/ir:literal",
        "//xla_lite/support:record",
    ],
)

xla_lite_library(
    name = "rng_sequence",
    srcs = ["rng_sequence.cc"],
    hdrs = ["rng_sequence.h"],
    deps = [":executable"],
)
