load("//bazel:cc.bzl", "xla_lite_binary", "xla_lite_library", "xla_lite_test")
load("//bazel:sh.bzl", "script_test")

xla_lite_library(
    name = "checker",
    srcs = [
        "checker.cc",
        "encoding.cc",
        "test_case.cc",
    ],
    hdrs = [
        "checker.h",
        "test_case.h",
    ],
    deps = [
        "//gpu/runtime:device",
        "//gpu/runtime:gpu_executable",
        "//gpu/runtime:program",
        "//gpu/runtime:program_records",
        "//third_party:absl",
        "//xla_lite/interpreter:compare",
        "//xla_lite/ir:literal",
        "//xla_lite/runtime:executable",
        "//xla_lite/runtime:serialization",
        "//xla_lite/support:checksum",
        "//xla_lite/support:files",
    ],
)

xla_lite_binary(
    name = "runner",
    srcs = ["runner_main.cc"],
    deps = [
        ":checker",
        "//gpu/runtime/cuda:cuda_device",
        "//third_party:absl",
        "//xla_lite/support:files",
        "//xla_lite/support:flags",
    ],
)

_SOURCES_OF_CASES = [
    "//testdata/hardware_check",
    "//testdata/semantics",
    "//tools/bench:workloads",
]

xla_lite_binary(
    name = "pack",
    testonly = True,
    srcs = ["pack_main.cc"],
    data = _SOURCES_OF_CASES,
    deps = [
        ":checker",
        "//cpu:backend",
        "//gpu/compiler",
        "//gpu/simulator",
        "//parser",
        "//testing:semantics_cases",
        "//third_party:absl",
        "//third_party:llvm",
        "//xla_lite/backend",
        "//xla_lite/backend:prepare",
        "//xla_lite/interpreter:backend",
        "//xla_lite/ir",
        "//xla_lite/runtime:cpu_count",
        "//xla_lite/runtime:thread_pool",
        "//xla_lite/support:files",
        "//xla_lite/support:flags",
        "//xla_lite/support:split_input",
    ],
)

_ARCHIVE_ARGUMENTS = [
    ":pack",
    ":runner",
    "check",
    "//docs:gpu.md",
    "time_jax.py",
    "//tools/bench:compare.py",
    "//tools/bench:make_workloads.py",
]

# As one of `tools`, :pack and the whole compiler would be built a second time.
genrule(
    name = "archive",
    testonly = True,
    srcs = _ARCHIVE_ARGUMENTS + _SOURCES_OF_CASES,
    outs = ["xla_lite_hardware_check.tar.gz"],
    cmd = "$(location make_archive.sh) $@ " +
          " ".join(["$(location {})".format(label) for label in _ARCHIVE_ARGUMENTS]),
    tags = ["manual"],
    tools = ["make_archive.sh"],
)

script_test(
    name = "archive_test",
    size = "small",
    args = ["$(rootpath :archive)"],
    data = [":archive"],
    script = "archive_test.sh",
    tags = ["manual"],
)

xla_lite_test(
    name = "checker_test",
    deps = [
        ":checker",
        "//gpu/compiler",
        "//gpu/simulator",
        "//parser",
        "//third_party:absl",
        "//xla_lite/interpreter:executable",
        "//xla_lite/support:files",
    ],
)
