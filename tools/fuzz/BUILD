load("//bazel:cc.bzl", "xla_lite_library")
load(":fuzz.bzl", "fuzz_target")

package(default_testonly = True)

fuzz_target(
    name = "hlo_text",
    seeds = ":modules",
    deps = [
        ":module_checks",
        "//parser",
    ],
)

fuzz_target(
    name = "hlo_proto",
    seeds = ":modules_and_protos",
    deps = [
        ":module_checks",
        "//parser",
        "//third_party:absl",
        "//verifier",
        "//xla_lite/ir",
        "//xla_lite/proto",
    ],
)

fuzz_target(
    name = "numpy_files",
    seeds = "//testdata/runner:arrays",
    deps = [
        "//third_party:absl",
        "//xla_lite/ir:literal",
        "//xla_lite/npy",
        "//xla_lite/npy:npz",
    ],
)

fuzz_target(
    name = "saved_executable",
    seeds = "//testdata/saved",
    deps = [
        "//cpu/executable:binary_format",
        "//gpu/runtime:program",
        "//gpu/runtime:program_format",
        "//service/format:saved_file",
        "//third_party:absl",
        "//xla_lite/ir:literal",
        "//xla_lite/support:checksum",
    ],
)

fuzz_target(
    name = "compilers",
    seeds = ":modules_that_run",
    deps = [
        ":module_checks",
        "//cpu/compiler",
        "//cpu/executable:loader",
        "//gpu/compiler",
        "//gpu/testing:run_on_simulator",
        "//parser",
        "//third_party:absl",
        "//xla_lite/backend:prepare",
        "//xla_lite/interpreter:executable",
        "//xla_lite/interpreter:random_inputs",
        "//xla_lite/ir",
        "//xla_lite/runtime:host",
    ],
)

filegroup(
    name = "modules",
    srcs = [
        "//testdata/batch_norm_expander",
        "//testdata/copy_insertion",
        "//testdata/defuser",
        "//testdata/layout_assignment",
        "//testdata/parser",
        "//testdata/parser:canonical",
        "//testdata/ragged_dot_expander",
        "//testdata/scaled_dot_expander",
        "//testdata/scan_expander",
        "//testdata/semantics",
        "//testdata/unsupported",
        "//testdata/verifier",
    ],
)

filegroup(
    name = "modules_that_run",
    srcs = [
        "//testdata/algsimp",
        "//testdata/fusion",
        "//testdata/layout_normalization",
        "//testdata/multi_output_fusion",
        "//testdata/nested_code_expander",
        "//testdata/row_blocking",
        "//testdata/semantics",
    ],
)

filegroup(
    name = "modules_and_protos",
    srcs = [
        ":modules",
        "//testdata/fuzz:protos",
        "//testdata/proto",
    ],
)

xla_lite_library(
    name = "fuzz_target",
    srcs = ["fuzz_target.cc"],
    hdrs = ["fuzz_target.h"],
    deps = [
        "//third_party:absl",
        "//xla_lite/ir:literal",
        "//xla_lite/support:files",
    ],
)

xla_lite_library(
    name = "module_checks",
    srcs = ["module_checks.cc"],
    hdrs = ["module_checks.h"],
    deps = [
        ":fuzz_target",
        "//parser",
        "//third_party:absl",
        "//verifier",
        "//xla_lite/ir",
        "//xla_lite/ir:printer",
        "//xla_lite/support:split_input",
    ],
)

xla_lite_library(
    name = "mutators",
    srcs = ["mutators.cc"],
    hdrs = ["mutators.h"],
    deps = [
        "//third_party:absl",
        "//third_party:protobuf",
    ],
)

xla_lite_library(
    name = "libfuzzer_main",
    srcs = ["libfuzzer_main.cc"],
    deps = [
        ":fuzz_target",
        ":mutators",
        "//third_party:absl",
        "//xla_lite/ir:literal",
        "//xla_lite/support:files",
    ],
    alwayslink = True,
)

xla_lite_library(
    name = "replay_main",
    srcs = ["replay_main.cc"],
    deps = [
        ":fuzz_target",
        "//third_party:absl",
        "//third_party:gtest",
    ],
    alwayslink = True,
)

fuzz_target(
    name = "stablehlo_text",
    seeds = "//testdata/stablehlo",
    deps = [
        ":module_checks",
        ":stablehlo_checks",
    ],
)

fuzz_target(
    name = "stablehlo_bytecode",
    seeds = "//testdata/stablehlo:binary",
    deps = [
        ":module_checks",
        ":stablehlo_checks",
    ],
)

xla_lite_library(
    name = "stablehlo_checks",
    testonly = True,
    srcs = ["stablehlo_checks.cc"],
    hdrs = ["stablehlo_checks.h"],
    deps = [
        ":fuzz_target",
        ":module_checks",
        "//stablehlo",
        "//verifier",
        "//xla_lite/ir:printer",
        "//xla_lite/passes:shape_specializer",
    ],
)
