load("//bazel:cc.bzl", "xla_lite_binary", "xla_lite_library", "xla_lite_test")

package(default_visibility = ["//visibility:private"])

xla_lite_binary(
    name = "soak",
    testonly = True,
    srcs = ["main.cc"],
    deps = [
        ":driver",
        ":properties",
        ":replay",
        "//third_party:absl",
        "//tools/common:command_line",
        "//xla_lite/ir",
        "//xla_lite/support:files",
        "//xla_lite/support:flags",
    ],
)

xla_lite_library(
    name = "driver",
    testonly = True,
    srcs = ["soak.cc"],
    hdrs = ["soak.h"],
    deps = [
        ":properties",
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/ir:printer",
        "//xla_lite/npy:npz",
        "//xla_lite/support:files",
        "//xla_lite/testing/generator",
    ],
)

xla_lite_library(
    name = "properties",
    testonly = True,
    srcs = [
        "fenced_run.cc",
        "fenced_run.h",
        "properties.cc",
    ],
    hdrs = ["properties.h"],
    deps = [
        ":random_shardings",
        "//cpu/compiler:hlo_pipeline",
        "//gpu/compiler:hlo_pipeline",
        "//gpu/testing:run_on_simulator",
        "//parser",
        "//service",
        "//service:devices",
        "//third_party:absl",
        "//verifier",
        "//xla_lite:all_passes",
        "//xla_lite/interpreter",
        "//xla_lite/ir",
        "//xla_lite/ir:printer",
        "//xla_lite/pass:pipeline",
        "//xla_lite/pass:registry",
        "//xla_lite/passes/simplifier",
        "//xla_lite/proto",
        "//xla_lite/runtime:executable",
        "//xla_lite/testing/generator",
        "//xla_lite/testing/generator:data",
    ],
)

xla_lite_library(
    name = "replay",
    testonly = True,
    srcs = ["replay.cc"],
    hdrs = ["replay.h"],
    deps = [
        ":properties",
        "//service:load",
        "//third_party:absl",
        "//xla_lite/interpreter:random_inputs",
        "//xla_lite/ir",
        "//xla_lite/npy:arguments",
        "//xla_lite/runtime:signature",
        "//xla_lite/testing/generator",
    ],
)

xla_lite_test(
    name = "soak_test",
    size = "medium",
    data = ["//testdata/soak"],
    deps = [
        ":driver",
        ":properties",
        ":replay",
        "//xla_lite/ir:printer",
        "//xla_lite/support:files",
    ],
)

xla_lite_library(
    name = "random_shardings",
    testonly = True,
    srcs = ["random_shardings.cc"],
    hdrs = ["random_shardings.h"],
    deps = [
        "//xla_lite/ir",
        "//xla_lite/ir:device_groups",
        "//xla_lite/ir:literal",
        "//xla_lite/testing/generator:data",
    ],
)
