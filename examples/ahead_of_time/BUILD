load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//aot:hlo_library.bzl", "hlo_library")
load("//bazel:sh.bzl", "script_test")

hlo_library(
    name = "mlp",
    src = "mlp.hlo",
    cc_class = "demo::Mlp",
    visibility = ["//docs:__pkg__"],
)

cc_binary(
    name = "classify",
    srcs = ["main.cc"],
    copts = ["-std=c++20"],
    deps = [":mlp"],
)

script_test(
    name = "classify_test",
    size = "small",
    args = [
        "$(rootpath :classify)",
        "$(rootpath :classify.stripped)",
    ],
    data = [
        ":classify",
        ":classify.stripped",
    ],
    script = "classify_test.sh",
    # Instrumented code is larger.
    tags = ["no_sanitizers"],
)
