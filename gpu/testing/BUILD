load("//bazel:cc.bzl", "xla_lite_library", "xla_lite_test")

xla_lite_library(
    name = "run_on_simulator",
    testonly = True,
    srcs = ["run_on_simulator.cc"],
    hdrs = ["run_on_simulator.h"],
    visibility = ["//:internal"],
    deps = [
        "//gpu/compiler",
        "//gpu/runtime:gpu_executable",
        "//gpu/simulator",
        "//third_party:absl",
        "//xla_lite/interpreter",
        "//xla_lite/interpreter:compare",
        "//xla_lite/interpreter:random_inputs",
        "//xla_lite/ir",
        "//xla_lite/ir:literal",
        "//xla_lite/runtime:executable",
    ],
)

xla_lite_test(
    name = "back_end_test",
    size = "medium",
    data = ["//testdata/gpu_kernels"],
    deps = [
        ":run_on_simulator",
        "//gpu/compiler",
        "//parser",
        "//testing:semantics_cases",
        "//third_party:absl",
        "//xla_lite/support:files",
        "//xla_lite/support:split_input",
    ],
)
