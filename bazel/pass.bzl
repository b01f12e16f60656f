"""One pass of the library: a header, a source, a target and a golden test."""

load("//xla_lite/testing:golden.bzl", "hlo_golden_test")
load(":cc.bzl", "xla_lite_library")

visibility("//...")

def xla_lite_pass(name, deps = [], test_deps = [], prove = False, **kwargs):
    """Declares the library `name`, and `name_test`, which runs the files of `//testdata/NAME`.

    Args:
      name: Also that of the header and the source.
      deps: What it needs besides the IR, the builder, the registry and `rewrite.h`.
      test_deps: Other passes that its golden files name.
      prove: As for hlo_golden_test.
      **kwargs: Passed on to the library.
    """
    xla_lite_library(
        name = name,
        srcs = [name + ".cc"],
        hdrs = [name + ".h"],
        deps = deps + [
            Label("//third_party:absl"),
            Label("//xla_lite/ir"),
            Label("//xla_lite/ir:builder"),
            Label("//xla_lite/pass:registry"),
            Label("//xla_lite/rewriting:rewrite"),
        ],
        alwayslink = True,
        **kwargs
    )
    hlo_golden_test(
        name = name + "_test",
        srcs = ["//testdata/" + name],
        deps = [name] + test_deps,
        prove = prove,
        visibility = ["//visibility:private"],
    )
