load("//bazel:cc.bzl", "xla_lite_binary")
load("//bazel:sh.bzl", "script_test")

package(default_visibility = ["//:internal"])

xla_lite_binary(
    name = "hlo_runner",
    visibility = ["//visibility:public"],
    deps = ["//tools/runner:main"],
)

xla_lite_binary(
    name = "hlo_opt",
    visibility = ["//visibility:public"],
    deps = [
        "//cpu/compiler:stages",
        "//gpu/compiler:stages",
        "//tools/opt:main",
        "//xla_lite/prover",
    ],
)

xla_lite_binary(
    name = "hlo_reduce",
    visibility = ["//visibility:public"],
    deps = ["//tools/reduce:main"],
)

exports_files(
    ["test_helpers.sh"],
    visibility = ["//tools:__subpackages__"],
)

script_test(
    name = "hlo_runner_test",
    size = "small",
    args = [
        "$(rootpath :hlo_runner)",
        "$(rootpath :hlo_opt)",
    ],
    data = [
        "test_helpers.sh",
        ":hlo_opt",
        ":hlo_runner",
        "//testdata/runner",
    ],
    script = "//tools/runner:hlo_runner_test.sh",
)

script_test(
    name = "limits_test",
    args = [
        "$(rootpath :hlo_opt)",
        "$(rootpath :hlo_runner)",
    ],
    data = [
        "test_helpers.sh",
        ":hlo_opt",
        ":hlo_runner",
        "//testdata/runner",
    ],
    script = "limits_test.sh",
)

[script_test(
    name = platform + "_stages_test",
    size = "small",
    args = [
        "$(rootpath :hlo_opt)",
        "$(rootpath //third_party:filecheck)",
        "$(rootpaths //testdata/{}_stages)".format(platform),
    ],
    data = [
        ":hlo_opt",
        "//testdata/{}_stages".format(platform),
        "//third_party:filecheck",
    ],
    script = "//tools/opt:run_lines_test.sh",
) for platform in [
    "cpu",
    "gpu",
]]
