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
        ":custom_call",
        ":device_memory",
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
        ":cpu_count",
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
        ":message_calls",
        ":runtime_options",
        ":thread_pool",
        "//third_party:absl",
        "//xla_lite/linalg:targets",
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
    name = "rng_sequence",
    srcs = ["rng_sequence.cc"],
    hdrs = ["rng_sequence.h"],
    deps = [":executable"],
)

xla_lite_library(
    name = "host_memory",
    srcs = ["host_memory.cc"],
    hdrs = ["host_memory.h"],
    deps = [
        "//third_party:absl",
        "//xla_lite/support:fork_safe",
        "//xla_lite/support:memory_capacity",
        "//xla_lite/support:thread",
    ],
)

xla_lite_library(
    name = "event",
    srcs = ["event.cc"],
    hdrs = ["event.h"],
    visibility = ["//visibility:public"],
    deps = ["//third_party:absl"],
)

xla_lite_library(
    name = "buffer",
    srcs = ["buffer.cc"],
    hdrs = ["buffer.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":device_memory",
        ":event",
        ":host_memory",
        "//third_party:absl",
        "//xla_lite/ir:literal",
    ],
)

xla_lite_library(
    name = "device",
    srcs = ["device.cc"],
    hdrs = ["device.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":buffer",
        ":custom_call",
        ":event",
        ":executable",
        "//third_party:absl",
        "//xla_lite/support:float_mode",
        "//xla_lite/support:out_of_memory",
        "//xla_lite/support:thread",
    ],
)

xla_lite_library(
    name = "imagined_pool",
    srcs = ["imagined_pool.cc"],
    hdrs = ["imagined_pool.h"],
    deps = [
        ":executable",
        ":thread_pool",
        "//third_party:absl",
    ],
)

xla_lite_library(
    name = "serialization",
    srcs = ["serialization.cc"],
    hdrs = ["serialization.h"],
    deps = [
        ":executable",
        "//third_party:absl",
        "//xla_lite/ir:literal",
        "//xla_lite/support:record",
    ],
)

xla_lite_library(
    name = "program_checks",
    srcs = ["program_checks.cc"],
    hdrs = ["program_checks.h"],
    deps = [
        ":executable",
        ":serialization",
        "//third_party:absl",
        "//xla_lite/ir:literal",
    ],
)

xla_lite_test(
    name = "device_test",
    deps = [
        ":device",
        ":host_memory",
    ],
)

xla_lite_test(
    name = "serialization_test",
    deps = [":serialization"],
)

xla_lite_library(
    name = "communicator",
    hdrs = ["communicator.h"],
    visibility = ["//visibility:public"],
    deps = ["//third_party:absl"],
)

xla_lite_library(
    name = "message_calls",
    srcs = ["message_calls.cc"],
    hdrs = ["message_calls.h"],
    deps = [
        ":communicator",
        ":custom_call",
        "//third_party:absl",
        "//xla_lite/ir:literal",
    ],
)

xla_lite_library(
    name = "device_memory",
    hdrs = ["device_memory.h"],
    visibility = ["//visibility:public"],
    deps = ["//third_party:absl"],
)
