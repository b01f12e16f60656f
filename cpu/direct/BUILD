load("//bazel:cc.bzl", "xla_lite_library", "xla_lite_test")

package(default_visibility = ["//:internal"])

xla_lite_library(
    name = "direct_kernel",
    srcs = ["direct_kernel.cc"],
    hdrs = ["direct_kernel.h"],
    copts = [
        "-ffp-contract=off",
        "-fno-math-errno",
    ],
    deps = [
        "//cpu/runtime:kernel",
        "//xla_lite/ir:literal",
    ],
)

xla_lite_library(
    name = "plan_direct",
    srcs = ["plan_direct.cc"],
    hdrs = ["plan_direct.h"],
    deps = [
        ":direct_kernel",
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/ir:literal",
        "//xla_lite/semantics:conventions",
    ],
)

xla_lite_test(
    name = "direct_test",
    deps = [
        ":plan_direct",
        "//cpu/compiler",
        "//cpu/executable:binary_format",
        "//cpu/executable:loader",
        "//parser",
        "//testing:semantics_cases",
        "//xla_lite/ir:literal",
    ],
)
