load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//bazel:sh.bzl", "script_test")

cc_binary(
    name = "square",
    srcs = ["main.c"],
    args = ["$(rootpath //pjrt:libxla_lite_pjrt.so)"],
    data = ["//pjrt:libxla_lite_pjrt.so"],
    linkopts = ["-ldl"],
)

script_test(
    name = "square_test",
    size = "small",
    args = [
        "$(rootpath :square)",
        "$(rootpath //pjrt:libxla_lite_pjrt.so)",
    ],
    data = [
        ":square",
        "//pjrt:libxla_lite_pjrt.so",
    ],
    script = "square_test.sh",
    # The plugin is linked without the sanitizers' runtime.
    tags = ["no_sanitizers"],
)
