load("//bazel:cc.bzl", "xla_lite_test")

# Pages that tests compare with the code.
exports_files(
    glob(["*.md"]),
    visibility = ["//:internal"],
)

filegroup(
    name = "pages",
    srcs = glob([
        "*.md",
        "*.svg",
    ]),
    visibility = ["//tools/package:__pkg__"],
)

genrule(
    name = "examples",
    srcs = [
        "service.md",
        "saved_executables.md",
        "ahead_of_time.md",
        "devices.md",
    ],
    outs = ["examples.inc"],
    cmd = "awk '/^```/ { keep = /cpp/; next } keep' $(SRCS) >$@",
)

[xla_lite_test(
    name = programs + "_test",
    srcs = [
        "examples_test.cc",
        programs + ".inc",
    ],
    local_defines = ['EXAMPLES=\\"docs/{}.inc\\"'.format(programs)] + defines,
    deps = [
        "//collectives:mpi",
        "//examples/ahead_of_time:mlp",
        "//service",
        "//service:devices",
        "//service:saved_executable",
        "//xla_lite/ir:literal",
        "//xla_lite/runtime:device",
    ],
) for programs, defines in [
    ("examples", []),
    (
        "released_programs",
        ["RELEASED"],
    ),
]]
