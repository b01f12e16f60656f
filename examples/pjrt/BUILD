load("@rules_cc//cc:defs.bzl", "cc_binary")

cc_binary(
    name = "square",
    srcs = ["main.c"],
    args = ["$(rootpath //pjrt:libxla_lite_pjrt.so)"],
    data = ["//pjrt:libxla_lite_pjrt.so"],
    linkopts = ["-ldl"],
)

# buildifier: disable=native-sh-test
sh_test(
    name = "square_test",
    size = "small",
    srcs = ["square_test.sh"],
    args = [
        "$(rootpath :square)",
        "$(rootpath //pjrt:libxla_lite_pjrt.so)",
    ],
    data = [
        ":square",
        "//pjrt:libxla_lite_pjrt.so",
    ],
    # The plugin is linked without the sanitizers' runtime.
    tags = ["no_sanitizers"],
)
