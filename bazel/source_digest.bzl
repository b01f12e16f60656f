"""A version of the compiler that nobody can forget to raise."""

visibility("//...")

_SourcesInfo = provider("The files that a library and its dependencies are built from.", fields = ["files"])

def _sources_impl(_, ctx):
    own = [
        file
        for attribute in ["srcs", "hdrs", "textual_hdrs"]
        for file in getattr(ctx.rule.files, attribute, [])
        if file.is_source and ctx.label.workspace_name == Label(":BUILD").workspace_name
    ]
    return [_SourcesInfo(files = _merge(getattr(ctx.rule.attr, "deps", []), own))]

def _merge(deps, own = []):
    return depset(own, transitive = [dep[_SourcesInfo].files for dep in deps if _SourcesInfo in dep])

_sources = aspect(implementation = _sources_impl, attr_aspects = ["deps"])

def _source_digest_impl(ctx):
    files = _merge(ctx.attr.deps)
    ctx.actions.run_shell(
        inputs = files,
        outputs = [ctx.outputs.out],
        arguments = [ctx.actions.args().add(ctx.outputs.out).add_all(files)],
        command = 'set -eo pipefail; out=$1; shift; cat "$@" | sha256sum | sed \'s/ .*//; s/.*/"&"/\' >"$out"',
        mnemonic = "SourceDigest",
    )

source_digest = rule(
    doc = "Writes the SHA-256 of our sources in `deps` and below, as a C string literal.",
    implementation = _source_digest_impl,
    attrs = {
        "deps": attr.label_list(aspects = [_sources]),
        "out": attr.output(mandatory = True),
    },
)
