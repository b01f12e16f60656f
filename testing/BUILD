load("//bazel:cc.bzl", "xla_lite_library", "xla_lite_test")

package(default_visibility = ["//:internal"])

xla_lite_library(
    name = "golden_file",
    testonly = True,
    srcs = [
        "diff.cc",
        "diff.h",
        "golden_case.cc",
        "golden_file.cc",
    ],
    hdrs = [
        "golden_case.h",
        "golden_file.h",
    ],
    deps = [
        "//parser",
        "//stablehlo",
        "//third_party:absl",
        "//verifier",
        "//xla_lite/ir",
        "//xla_lite/ir:printer",
        "//xla_lite/pass",
        "//xla_lite/pass:pass_flags",
        "//xla_lite/pass:pipeline",
        "//xla_lite/pass:registry",
        "//xla_lite/prover:proof",
        "//xla_lite/support:flags",
        "//xla_lite/support:split_input",
        "//xla_lite/support:suggestion",
        "//xla_lite/testing:promises",
        "//xla_lite/testing:same_values",
    ],
)

# Public for the sake of hlo_golden_test, which is the way to use it.
xla_lite_library(
    name = "golden_main",
    testonly = True,
    srcs = ["golden_main.cc"],
    visibility = ["//visibility:public"],
    deps = [
        ":golden_file",
        "//third_party:absl",
        "//tools/common:crash_note",
        "//xla_lite/ir",
        "//xla_lite/support:files",
        "//xla_lite/support:flags",
    ],
    alwayslink = True,
)

xla_lite_test(
    name = "golden_file_test",
    deps = [
        ":golden_file",
        "//xla_lite/pass:registry",
    ],
)

xla_lite_library(
    name = "semantics_cases",
    testonly = True,
    srcs = ["semantics_cases.cc"],
    hdrs = ["semantics_cases.h"],
    data = ["//testdata/semantics"],
    deps = [
        "//parser",
        "//third_party:absl",
        "//verifier",
        "//xla_lite/interpreter:compare",
        "//xla_lite/ir",
        "//xla_lite/ir:builder",
        "//xla_lite/runtime:executable",
        "//xla_lite/support:files",
    ],
)

xla_lite_library(
    name = "fused",
    testonly = True,
    hdrs = ["fused.h"],
    visibility = ["//:internal"],
    deps = [
        "//parser",
        "//third_party:absl",
        "//xla_lite/analysis/indexing:loop_nest",
        "//xla_lite/passes/fusion",
    ],
)

xla_lite_test(
    name = "wrong_rewrites_test",
    deps = [
        ":golden_file",
        "//parser",
        "//third_party:absl",
    ],
)

xla_lite_test(
    name = "mutation_test",
    size = "medium",
    data = ["//testdata/algsimp"],
    deps = [
        ":golden_file",
        "//parser",
        "//verifier",
        "//xla_lite/ir",
        "//xla_lite/ir:literal",
        "//xla_lite/ir:printer",
        "//xla_lite/prover",
        "//xla_lite/prover:proof",
        "//xla_lite/support:files",
        "//xla_lite/support:split_input",
    ],
)
