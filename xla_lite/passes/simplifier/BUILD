load("//bazel:cc.bzl", "xla_lite_library", "xla_lite_test")
load("//xla_lite/testing:golden.bzl", "hlo_golden_test")

xla_lite_library(
    name = "simplifier",
    srcs = [
        "rewriting.cc",
        "rewriting.h",
        "rule.h",
        "simplifier.cc",
        "value_facts.cc",
        "value_facts.h",
    ] + glob(["*_rules.cc"]),
    hdrs = ["simplifier.h"],
    # Many small functions, which compile faster this way.
    copts = ["-O1"],
    visibility = ["//visibility:public"],
    deps = [
        "//third_party:absl",
        "//xla_lite/analysis:lossless",
        "//xla_lite/analysis/indexing:operation_kind",
        "//xla_lite/ir",
        "//xla_lite/ir:builder",
        "//xla_lite/matching",
        "//xla_lite/pass",
        "//xla_lite/pass:registry",
        "//xla_lite/rewriting:loop_state",
        "//xla_lite/semantics:conventions",
        "//xla_lite/support:float_mode",
        "//xla_lite/support:suggestion",
    ],
    alwayslink = True,
)

hlo_golden_test(
    name = "algsimp_test",
    srcs = ["//testdata/algsimp"],
    prove = True,
    deps = [":simplifier"],
)

xla_lite_test(
    name = "simplifier_test",
    data = [
        "//docs:simplifier.md",
        "//testdata/algsimp",
    ],
    deps = [
        ":simplifier",
        "//parser",
        "//third_party:absl",
        "//verifier",
        "//xla_lite/interpreter",
        "//xla_lite/ir",
        "//xla_lite/ir:builder",
        "//xla_lite/ir:printer",
        "//xla_lite/matching:matchers",
        "//xla_lite/support:files",
        "//xla_lite/testing/generator",
    ],
)
