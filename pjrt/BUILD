load("//bazel:cc.bzl", "xla_lite_binary", "xla_lite_library", "xla_lite_test")
load("//bazel:sh.bzl", "script_binary")
load(":version.bzl", "VERSION")

package(default_visibility = ["//visibility:private"])

xla_lite_binary(
    name = "libxla_lite_pjrt.so",
    additional_linker_inputs = ["exports.lds"],
    # Its threads outlive any client, so it is never unloaded.
    linkopts = [
        "-Wl,--version-script=$(location exports.lds)",
        "-Wl,-z,nodelete",
        "-Wl,-z,defs",
        "-Wl,--icf=safe",
    ],
    linkshared = True,
    visibility = ["//visibility:public"],
    deps = [":plugin"],
)

xla_lite_library(
    name = "plugin",
    srcs = ["plugin.cc"],
    local_defines = ['XLA_LITE_VERSION=\\"{}\\"'.format(VERSION)],
    deps = [
        ":array",
        ":c_api",
        ":client",
        ":descriptions",
        ":element_types",
        ":errors",
        ":execute",
        ":extensions",
        ":program",
        "//cpu:backend",
        "//cpu/compiler:stages",
        "//gpu:backend",
        "//gpu/compiler:stages",
        "//stablehlo:operations",
        "//third_party:absl",
    ],
    alwayslink = True,
)

script_binary(
    name = "wheel",
    args = [
        "--version=" + VERSION,
        "--library=$(rootpath :libxla_lite_pjrt.so)",
        "--openblas=$(rootpath //third_party:openblas_library)",
        "--strip=$(rootpath //third_party:strip)",
    ],
    data = glob(["python/jax_plugins/**/*.py"]) + [
        ":libxla_lite_pjrt.so",
        "//:LICENSE",
        "//third_party:openblas_library",
        "//third_party:strip",
    ],
    script = "python/make_wheel.py",
    tags = ["manual"],
)

xla_lite_library(
    name = "errors",
    srcs = ["errors.cc"],
    hdrs = ["errors.h"],
    deps = [
        ":c_api",
        "//third_party:absl",
        "//xla_lite/runtime:event",
        "//xla_lite/support:out_of_memory",
    ],
)

xla_lite_library(
    name = "element_types",
    srcs = ["element_types.cc"],
    hdrs = ["element_types.h"],
    deps = [
        "//third_party:absl",
        "//xla_lite/ir:literal",
    ],
)

xla_lite_library(
    name = "strided_copy",
    srcs = ["strided_copy.cc"],
    hdrs = ["strided_copy.h"],
    deps = ["//xla_lite/ir:literal"],
)

xla_lite_library(
    name = "array",
    srcs = ["array.cc"],
    hdrs = ["array.h"],
    deps = [
        ":c_api",
        ":client",
        ":element_types",
        ":errors",
        ":strided_copy",
        "//third_party:absl",
        "//xla_lite/ir:literal",
        "//xla_lite/ir/shape_inference:require",
        "//xla_lite/runtime:buffer",
        "//xla_lite/support:limits",
    ],
)

xla_lite_library(
    name = "ffi_attributes",
    srcs = ["ffi_attributes.cc"],
    hdrs = ["ffi_attributes.h"],
    deps = [
        ":element_types",
        ":ffi_api",
        "//stablehlo:program",
        "//stablehlo:text_attributes",
        "//third_party:absl",
        "//xla_lite/ir:literal",
        "//xla_lite/ir/shape_inference:require",
    ],
)

xla_lite_library(
    name = "ffi_runtime",
    srcs = ["ffi_runtime.cc"],
    hdrs = ["ffi_runtime.h"],
    deps = [
        ":ffi_api",
        "//third_party:absl",
        "//xla_lite/runtime:event",
    ],
)

xla_lite_library(
    name = "ffi_calls",
    srcs = ["ffi_calls.cc"],
    hdrs = ["ffi_calls.h"],
    deps = [
        ":element_types",
        ":ffi_api",
        ":ffi_attributes",
        ":ffi_runtime",
        "//third_party:absl",
        "//xla_lite/ir:literal",
        "//xla_lite/ir/shape_inference:require",
        "//xla_lite/runtime:custom_call",
    ],
)

xla_lite_library(
    name = "adapt_module",
    srcs = ["adapt_module.cc"],
    hdrs = ["adapt_module.h"],
    deps = [
        ":array",
        ":ffi_attributes",
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/ir:builder",
        "//xla_lite/ir:literal",
    ],
)

xla_lite_library(
    name = "program",
    srcs = ["program.cc"],
    hdrs = ["program.h"],
    deps = [
        ":adapt_module",
        ":array",
        ":c_api",
        ":client",
        ":errors",
        ":placement",
        ":profiler",
        ":wire",
        "//service:load",
        "//service:module_file",
        "//stablehlo",
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/ir:literal",
        "//xla_lite/ir/shape_inference:require",
        "//xla_lite/passes/spmd:spread",
        "//xla_lite/runtime:executable",
        "//xla_lite/semantics:supported",
        "//xla_lite/support:checksum",
    ],
)

xla_lite_library(
    name = "descriptions",
    srcs = ["descriptions.cc"],
    hdrs = ["descriptions.h"],
    deps = [
        ":c_api",
        ":client",
        ":element_types",
        ":errors",
        ":program",
        ":wire",
        "//third_party:absl",
        "//xla_lite/analysis:cost",
        "//xla_lite/ir",
        "//xla_lite/ir:builder",
        "//xla_lite/ir:device_groups",
        "//xla_lite/ir:literal",
        "//xla_lite/pass:pipeline",
        "//xla_lite/pass:stages",
        "//xla_lite/proto",
        "//xla_lite/support:guarded",
    ],
)

xla_lite_library(
    name = "profiler",
    srcs = ["profiler.cc"],
    hdrs = ["profiler.h"],
    deps = [
        ":c_api",
        ":wire",
        "//third_party:absl",
        "//xla_lite/runtime:executable",
    ],
)

xla_lite_library(
    name = "extensions",
    srcs = ["extensions.cc"],
    hdrs = ["extensions.h"],
    deps = [
        ":array",
        ":c_api",
        ":descriptions",
        ":errors",
        ":ffi_calls",
        ":profiler",
    ],
)

xla_lite_library(
    name = "client",
    srcs = ["client.cc"],
    hdrs = ["client.h"],
    deps = [
        ":c_api",
        ":ffi_calls",
        "//collectives:mpi",
        "//collectives:network",
        "//service:core",
        "//third_party:absl",
        "//xla_lite/ir/shape_inference:require",
        "//xla_lite/runtime:cpu_count",
        "//xla_lite/runtime:device",
    ],
)

xla_lite_library(
    name = "c_api",
    hdrs = ["c_api.h"],
    deps = ["//third_party:absl"],
)

xla_lite_library(
    name = "ffi_api",
    hdrs = ["ffi_api.h"],
    deps = [
        ":c_api",
        "//third_party:absl",
    ],
)

xla_lite_library(
    name = "wire",
    hdrs = ["wire.h"],
    deps = ["//xla_lite/runtime:serialization"],
)

xla_lite_test(
    name = "adapt_module_test",
    deps = [
        ":adapt_module",
        "//parser",
        "//verifier",
    ],
)

xla_lite_library(
    name = "placement",
    srcs = ["placement.cc"],
    hdrs = ["placement.h"],
    deps = [
        ":c_api",
        ":client",
        ":wire",
        "//service:devices",
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/ir:literal",
        "//xla_lite/ir/shape_inference:require",
    ],
)

xla_lite_library(
    name = "execute",
    srcs = ["execute.cc"],
    hdrs = ["execute.h"],
    deps = [
        ":array",
        ":c_api",
        ":client",
        ":errors",
        ":ffi_api",
        ":ffi_runtime",
        ":placement",
        ":profiler",
        ":program",
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/ir:literal",
        "//xla_lite/ir/shape_inference:require",
        "//xla_lite/runtime:custom_call",
        "//xla_lite/runtime:device",
        "//xla_lite/runtime:event",
        "//xla_lite/runtime:executable",
    ],
)
