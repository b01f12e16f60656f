load("//bazel:cc.bzl", "xla_lite_binary", "xla_lite_library", "xla_lite_test")
load(":hlo_library.bzl", "hlo_library")

# Visible to all for the sake of hlo_library, like :generator. Neither is to be used directly.
xla_lite_library(
    name = "runtime",
    srcs = ["runtime.cc"],
    hdrs = ["runtime.h"],
    visibility = ["//visibility:public"],
    deps = [
        "//cpu/executable:cpu_executable",
        "//cpu/executable:kernels",
        "//cpu/executable:program_records",
        "//third_party:absl",
        "//xla_lite/runtime:executable",
        "//xla_lite/runtime:host",
        "//xla_lite/runtime:runtime_options",
        "//xla_lite/runtime:serialization",
        "//xla_lite/support:out_of_memory",
    ],
)

xla_lite_library(
    name = "wrapper",
    srcs = ["wrapper.cc"],
    hdrs = ["wrapper.h"],
    deps = [
        "//cpu/compiler:object_file",
        "//cpu/executable:program_records",
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/ir:formats",
        "//xla_lite/runtime:executable",
        "//xla_lite/runtime:runtime_options",
        "//xla_lite/runtime:serialization",
        "//xla_lite/runtime:signature",
    ],
)

xla_lite_binary(
    name = "generator",
    srcs = ["generator.cc"],
    visibility = ["//visibility:public"],
    deps = [
        ":wrapper",
        "//cpu/compiler",
        "//service:load",
        "//third_party:absl",
        "//xla_lite/backend:prepare",
        "//xla_lite/ir:literal",
        "//xla_lite/runtime:host",
        "//xla_lite/runtime:message_calls",
        "//xla_lite/semantics:supported",
        "//xla_lite/support:files",
        "//xla_lite/support:flags",
    ],
)

hlo_library(
    name = "all_kernels",
    testonly = True,
    src = "//testdata/saved:all_kernels.hlo",
    cc_class = "xla_lite::generated::AllKernels",
    vector_bits = 128,
)

hlo_library(
    name = "odd_signature",
    testonly = True,
    src = "//testdata/aot:odd_signature.hlo",
    cc_class = "OddSignature",
    custom_calls = ["observe"],
    vector_bits = 128,
)

xla_lite_test(
    name = "hlo_library_test",
    data = ["//testdata/saved"],
    deps = [
        ":all_kernels",
        ":odd_signature",
        ":wrapper",
        "//service:load",
        "//xla_lite/interpreter",
        "//xla_lite/interpreter:compare",
        "//xla_lite/interpreter:random_inputs",
        "//xla_lite/ir:builder",
    ],
)
