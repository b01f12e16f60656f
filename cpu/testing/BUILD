load("//bazel:cc.bzl", "xla_lite_test")

xla_lite_test(
    name = "back_end_test",
    size = "medium",
    deps = [
        "//cpu/compiler",
        "//cpu/executable:loader",
        "//parser",
        "//testing:semantics_cases",
        "//xla_lite/ir",
    ],
)
