load("//bazel:cc.bzl", "xla_lite_binary", "xla_lite_library", "xla_lite_test")

package(default_visibility = ["//:internal"])

xla_lite_library(
    name = "service",
    srcs = ["service.cc"],
    hdrs = ["service.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":load",
        ":memory_limit",
        ":options",
        ":prepare",
        "//cpu/compiler",
        "//cpu/executable:loader",
        "//cpu/executable:program_records",
        "//cpu/runtime:vector_width",
        "//gpu/compiler",
        "//gpu/runtime:gpu_executable",
        "//gpu/runtime:program_records",
        "//gpu/runtime/cuda:cuda_device",
        "//gpu/simulator",
        "//service/cache:cache_key",
        "//service/cache:compilation_cache",
        "//service/format:saved_program",
        "//third_party:absl",
        "//xla_lite/interpreter:executable",
        "//xla_lite/ir",
        "//xla_lite/proto",
        "//xla_lite/runtime:executable",
        "//xla_lite/runtime:host",
        "//xla_lite/runtime:packing",
        "//xla_lite/support:guarded",
        "//xla_lite/support:memory_capacity",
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
        "//testdata/unsupported",
    ],
    deps = [
        ":service",
        "//third_party:absl",
        "//xla_lite/interpreter:semantics_cases",
        "//xla_lite/support:files",
        "//xla_lite/support:split_input",
    ],
)

xla_lite_library(
    name = "options",
    srcs = ["options.cc"],
    hdrs = ["options.h"],
    visibility = ["//visibility:public"],
    deps = [
        "//xla_lite/runtime:custom_call",
        "//xla_lite/runtime:thread_pool",
    ],
)

xla_lite_library(
    name = "prepare",
    srcs = ["prepare.cc"],
    hdrs = ["prepare.h"],
    deps = [
        ":options",
        "//third_party:absl",
        "//verifier",
        "//xla_lite/ir",
        "//xla_lite/passes:pipeline",
        "//xla_lite/semantics:supported",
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
        "//cpu/executable:loader",
        "//gpu/runtime:gpu_executable",
        "//gpu/runtime/cuda:cuda_device",
        "//service/format:saved_program",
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
        "//service/format:saved_program",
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
        "//cpu/runtime:cpu_model",
        "//service/format:saved_program",
        "//xla_lite/interpreter",
        "//xla_lite/interpreter:compare",
        "//xla_lite/interpreter:random_inputs",
        "//xla_lite/proto",
        "//xla_lite/support:checksum",
        "//xla_lite/support:files",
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
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/proto",
        "//xla_lite/support:files",
    ],
)
