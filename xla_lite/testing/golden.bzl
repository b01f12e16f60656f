"""Golden-file tests for passes and analyses. See docs/writing_a_pass.md."""

load("@rules_cc//cc:defs.bzl", "cc_test")

visibility("public")

def hlo_golden_test(name, srcs, deps = [], size = "small", args = [], data = [], **kwargs):
    """Runs the cases in golden files. `bazel run :NAME -- --update` rewrites their results.

    Args:
      name: The name of the test.
      srcs: Golden files, or filegroups of them.
      deps: The libraries that register the passes and printers that the files name.
      size: As for cc_test.
      args: As for cc_test.
      data: As for cc_test.
      **kwargs: Passed on to cc_test.
    """
    main = Label("//testing:golden_main")
    cc_test(
        name = name,
        size = size,
        args = [
            "--launcher=" + ("bazel" if main.workspace_name else "./bazelw"),
            "--target=//{}:{}".format(native.package_name(), name),
        ] + ["$(rootpaths {})".format(src) for src in srcs] + args,
        data = srcs + data,
        deps = deps + [main],
        **kwargs
    )
