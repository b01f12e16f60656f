"""Builds an hlo_opt of one's own. See docs/writing_a_pass.md."""

load("@rules_cc//cc:defs.bzl", "cc_binary")

visibility("public")

def hlo_opt_binary(name, deps = [], **kwargs):
    """An hlo_opt with the library's passes and those of `deps`, and no back end or LLVM.

    Args:
      name: The name of the program.
      deps: Libraries that register passes and printers, and `//xla_lite/prover` for `--prove`.
      **kwargs: Passed on to cc_binary.
    """
    cc_binary(name = name, deps = deps + [Label("//tools/opt:main")], **kwargs)
