load("//bazel:cc.bzl", "xla_lite_binary", "xla_lite_library", "xla_lite_test")

package(default_visibility = ["//:internal"])

xla_lite_library(
    name = "service",
    hdrs = ["service.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":core",
        ":load",
        ":options",
        "//cpu:backend",
        "//gpu:backend",
        "//third_party:absl",
        "//xla_lite/interpreter:backend",
        "//xla_lite/runtime:executable",
    ],
)

# The same with no back end. Link those that you need.
xla_lite_library(
    name = "core",
    srcs = ["service.cc"],
    hdrs = ["service.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":load",
        ":memory_limit",
        ":options",
        "//service/cache:cache_key",
        "//service/cache:compilation_cache",
        "//service/format:saved_file",
        "//third_party:absl",
        "//xla_lite/backend",
        "//xla_lite/backend:prepare",
        "//xla_lite/proto",
        "//xla_lite/runtime:executable",
        "//xla_lite/runtime:host",
        "//xla_lite/semantics:supported",
        "//xla_lite/support:guarded",
        "//xla_lite/target:cpu_features",
    ],
)

# Reading alone, which links no back end.
xla_lite_library(
    name = "load",
    srcs = ["load.cc"],
    hdrs = ["load.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":module_file",
        "//parser",
        "//stablehlo",
        "//third_party:absl",
        "//verifier",
        "//xla_lite/ir",
        "//xla_lite/proto",
        "//xla_lite/support:files",
        "//xla_lite/support:guarded",
    ],
)

xla_lite_test(
    name = "operations_test",
    data = [
        "//docs:operations.md",
        "//testdata/devices",
        "//testdata/unsupported",
    ],
    deps = [
        ":service",
        "//testing:semantics_cases",
        "//third_party:absl",
        "//xla_lite/support:files",
        "//xla_lite/support:split_input",
    ],
)

xla_lite_library(
    name = "options",
    hdrs = ["options.h"],
    visibility = ["//visibility:public"],
    deps = [
        "//xla_lite/backend:compile_options",
        "//xla_lite/runtime:custom_call",
        "//xla_lite/runtime:thread_pool",
    ],
)

# Running alone, which links no compiler and no LLVM.
xla_lite_library(
    name = "saved_executable",
    srcs = ["saved_executable.cc"],
    hdrs = ["saved_executable.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":memory_limit",
        "//cpu/executable:binary_format",
        "//cpu/executable:loader",
        "//gpu/runtime:gpu_executable",
        "//gpu/runtime:program_format",
        "//gpu/runtime/cuda:cuda_device",
        "//service/format:saved_file",
        "//third_party:absl",
        "//xla_lite/ir:literal",
        "//xla_lite/runtime:executable",
        "//xla_lite/runtime:host",
        "//xla_lite/runtime:runtime_options",
        "//xla_lite/support:guarded",
    ],
)

# One binary, since each takes a while to link.
xla_lite_test(
    name = "service_test",
    srcs = [
        "cache_test.cc",
        "custom_call_test.cc",
        "host_state_test.cc",
        "save_test.cc",
        "service_test.cc",
    ],
    data = ["//testdata/saved"],
    deps = [
        ":saved_executable",
        ":service",
        "//cpu/executable:binary_format",
        "//gpu/runtime:program_format",
        "//service/format:saved_file",
        "//third_party:absl",
        "//xla_lite/interpreter",
        "//xla_lite/interpreter:compare",
        "//xla_lite/interpreter:random_inputs",
        "//xla_lite/ir",
        "//xla_lite/proto",
        "//xla_lite/support:files",
    ],
)

# Also for --config=tsan.
xla_lite_test(
    name = "concurrency_test",
    size = "medium",
    # Freed chunks in a thread's cache would count as allocated.
    env = {"GLIBC_TUNABLES": "glibc.malloc.tcache_count=0"},
    deps = [
        ":service",
        "//third_party:absl",
    ],
)

xla_lite_test(
    name = "saved_executable_test",
    data = ["//testdata/saved"],
    deps = [
        ":saved_executable",
        "//cpu/executable:binary_format",
        "//service/format:saved_file",
        "//xla_lite/interpreter",
        "//xla_lite/interpreter:compare",
        "//xla_lite/interpreter:random_inputs",
        "//xla_lite/proto",
        "//xla_lite/support:checksum",
        "//xla_lite/support:files",
        "//xla_lite/target:cpu_features",
    ],
)

xla_lite_binary(
    name = "call_benchmark",
    srcs = ["call_benchmark.cc"],
    visibility = ["//visibility:private"],
    deps = [
        ":service",
        "//third_party:absl",
        "//xla_lite/ir:literal",
    ],
)

xla_lite_binary(
    name = "compile_benchmark",
    srcs = ["compile_benchmark.cc"],
    visibility = ["//visibility:private"],
    deps = [
        ":service",
        "//xla_lite/ir:literal",
        "//xla_lite/support:files",
    ],
)

xla_lite_library(
    name = "memory_limit",
    hdrs = ["memory_limit.h"],
    deps = [
        ":options",
        "//third_party:absl",
        "//xla_lite/runtime:executable",
    ],
)

xla_lite_library(
    name = "module_file",
    srcs = ["module_file.cc"],
    hdrs = ["module_file.h"],
    visibility = ["//:internal"],
    deps = [
        "//parser",
        "//service/format:saved_file",
        "//stablehlo",
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/proto",
        "//xla_lite/support:files",
    ],
)

xla_lite_test(
    name = "core_test",
    size = "medium",
    data = ["//tools/bench:workloads"],
    tags = ["no_sanitizers"],
    deps = [
        ":core",
        "//cpu:backend",
        "//xla_lite/interpreter:random_inputs",
    ],
)

xla_lite_library(
    name = "devices",
    srcs = ["devices.cc"],
    hdrs = ["devices.h"],
    visibility = ["//visibility:public"],
    deps = [
        "//collectives:network",
        "//stablehlo:shardy_in_hlo",
        "//third_party:absl",
        "//xla_lite/backend:prepare",
        "//xla_lite/ir",
        "//xla_lite/ir:device_groups",
        "//xla_lite/ir:literal",
        "//xla_lite/ir/shape_inference:require",
        "//xla_lite/passes/spmd:sharding_propagation",
        "//xla_lite/passes/spmd:sharding_rule",
        "//xla_lite/passes/spmd:spmd_partitioner",
        "//xla_lite/passes/spmd:spread",
        "//xla_lite/runtime:communicator",
        "//xla_lite/runtime:custom_call",
        "//xla_lite/runtime:executable",
        "//xla_lite/semantics:idioms",
        "//xla_lite/semantics:lone_collectives",
        "//xla_lite/support:guarded",
        "//xla_lite/support:out_of_memory",
        "//xla_lite/support:thread",
    ],
)

xla_lite_test(
    name = "devices_test",
    data = ["//testdata/devices"],
    deps = [
        ":devices",
        ":load",
        ":module_file",
        ":saved_executable",
        ":service",
        "//third_party:absl",
        "//xla_lite/backend:compile_options",
        "//xla_lite/passes/spmd:spread",
        "//xla_lite/runtime:communicator",
        "//xla_lite/runtime:custom_call",
        "//xla_lite/runtime:executable",
        "//xla_lite/support:files",
        "//xla_lite/support:split_input",
    ],
)

xla_lite_test(
    name = "gpu_buffers_test",
    deps = [
        ":service",
        "//third_party:absl",
        "//xla_lite/backend:compile_options",
        "//xla_lite/runtime:buffer",
        "//xla_lite/runtime:custom_call",
        "//xla_lite/runtime:device",
        "//xla_lite/runtime:device_memory",
    ],
)
