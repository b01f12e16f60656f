"""Golden-file tests for passes and analyses. See docs/writing_a_pass.md."""

load("@rules_cc//cc:defs.bzl", "cc_test")

visibility("public")

def hlo_golden_test(name, srcs, deps = [], prove = False, size = None, args = [], data = [], **kwargs):
    """Runs the cases in golden files. `bazel run :NAME -- --update` rewrites their results.

    Args:
      name: The name of the test.
      srcs: Golden files, or filegroups of them.
      deps: The libraries that register the passes and printers that the files name.
      prove: Whether each case must also be proved for all inputs. This links Z3.
      size: As for cc_test.
      args: As for cc_test.
      data: As for cc_test.
      **kwargs: Passed on to cc_test.
    """
    main = Label("//testing:golden_main")
    cc_test(
        name = name,
        size = size or ("medium" if prove else "small"),
        args = [
            "--launcher=" + ("bazel" if main.workspace_name else "./bazelw"),
            "--target=//{}:{}".format(native.package_name(), name),
        ] + (["--prove"] if prove else []) + ["$(rootpaths {})".format(src) for src in srcs] + args,
        data = srcs + data,
        deps = deps + [main] + ([Label("//xla_lite/prover")] if prove else []),
        **kwargs
    )
