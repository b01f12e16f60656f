load("//bazel:cc.bzl", "xla_lite_library")
load("//bazel:sh.bzl", "script_test")
load(":hlo_opt.bzl", "hlo_opt_binary")

package(default_visibility = ["//visibility:private"])

# Public for the sake of hlo_opt_binary, which is the way to use it.
xla_lite_library(
    name = "main",
    srcs = [
        "dot.cc",
        "dot.h",
        "main.cc",
        "options.cc",
        "options.h",
        "spell_out.cc",
        "spell_out.h",
    ],
    visibility = ["//visibility:public"],
    deps = [
        "//parser",
        "//service:module_file",
        "//third_party:absl",
        "//tools/common:command_line",
        "//tools/common:crash_note",
        "//tools/common:xla_flags",
        "//verifier",
        "//xla_lite:all_passes",
        "//xla_lite/ir",
        "//xla_lite/ir:printer",
        "//xla_lite/pass",
        "//xla_lite/pass:pass_flags",
        "//xla_lite/pass:pipeline",
        "//xla_lite/pass:registry",
        "//xla_lite/pass:stages",
        "//xla_lite/passes/simplifier",
        "//xla_lite/proto",
        "//xla_lite/prover:proof",
        "//xla_lite/rewriting:edits",
        "//xla_lite/support:files",
        "//xla_lite/support:flags",
        "//xla_lite/support:split_input",
    ],
    alwayslink = True,
)

xla_lite_library(
    name = "fake_back_end",
    testonly = True,
    srcs = ["fake_back_end.cc"],
    deps = [
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/pass:stages",
    ],
    alwayslink = True,
)

hlo_opt_binary(
    name = "test_opt",
    testonly = True,
    deps = [
        ":fake_back_end",
        "//examples/pass:double_negation",
        "//xla_lite/prover",
    ],
)

script_test(
    name = "hlo_opt_test",
    size = "small",
    args = [
        "$(rootpath :test_opt)",
        "$(rootpath //third_party:filecheck)",
        "$(rootpaths //testdata/hlo_opt)",
    ],
    data = [
        ":test_opt",
        "//testdata/hlo_opt",
        "//third_party:filecheck",
    ],
    script = "run_lines_test.sh",
)

exports_files(
    ["run_lines_test.sh"],
    visibility = ["//tools:__pkg__"],
)
