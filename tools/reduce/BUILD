load("//bazel:cc.bzl", "xla_lite_library")
load("//bazel:sh.bzl", "script_test")
load(":hlo_reduce.bzl", "hlo_reduce_binary")

package(default_visibility = ["//visibility:private"])

xla_lite_library(
    name = "isolation",
    srcs = ["isolation.cc"],
    hdrs = ["isolation.h"],
    deps = ["//third_party:absl"],
)

# The search, which knows nothing of what it is preserving.
xla_lite_library(
    name = "reducer",
    srcs = [
        "case.cc",
        "draft.cc",
        "draft.h",
        "editable.cc",
        "editable.h",
        "edits.cc",
        "edits.h",
        "reducer.cc",
        "resize.cc",
        "resize.h",
    ],
    hdrs = [
        "case.h",
        "reducer.h",
    ],
    deps = [
        ":isolation",
        "//service:load",
        "//third_party:absl",
        "//tools/common:inputs",
        "//xla_lite/interpreter",
        "//xla_lite/ir",
        "//xla_lite/ir:builder",
        "//xla_lite/ir:printer",
        "//xla_lite/ir/shape_inference",
        "//xla_lite/npy:array_files",
        "//xla_lite/rewriting:dead_loop_state",
        "//xla_lite/rewriting:edits",
        "//xla_lite/rewriting:inlining",
        "//xla_lite/support:files",
    ],
)

# Public for the sake of hlo_reduce_binary, which is the way to use it.
xla_lite_library(
    name = "main",
    srcs = [
        "bisect.cc",
        "bisect.h",
        "main.cc",
        "options.cc",
        "options.h",
        "script.cc",
        "script.h",
        "trial.cc",
        "trial.h",
    ],
    visibility = ["//visibility:public"],
    deps = [
        ":isolation",
        ":reducer",
        "//cpu/compiler:stages",
        "//gpu/compiler:stages",
        "//service",
        "//service:load",
        "//service:module_file",
        "//third_party:absl",
        "//tools/common:command_line",
        "//tools/common:inputs",
        "//tools/common:run_flags",
        "//xla_lite:all_passes",
        "//xla_lite/backend:prepare",
        "//xla_lite/interpreter",
        "//xla_lite/interpreter:compare",
        "//xla_lite/ir",
        "//xla_lite/ir:printer",
        "//xla_lite/pass:pipeline",
        "//xla_lite/pass:stages",
        "//xla_lite/semantics:supported",
        "//xla_lite/support:files",
        "//xla_lite/support:flags",
    ],
    alwayslink = True,
)

xla_lite_library(
    name = "planted_faults",
    testonly = True,
    srcs = ["planted_faults.cc"],
    deps = [
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/ir:builder",
        "//xla_lite/pass:registry",
    ],
    alwayslink = True,
)

hlo_reduce_binary(
    name = "test_reduce",
    testonly = True,
    deps = [":planted_faults"],
)

script_test(
    name = "hlo_reduce_test",
    size = "small",
    args = ["$(rootpath :test_reduce)"],
    data = [
        ":test_reduce",
        "//testdata/reduce",
        "//tools:test_helpers.sh",
    ],
    script = "hlo_reduce_test.sh",
)
