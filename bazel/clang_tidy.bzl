"""An aspect that runs clang-tidy on each C++ source, so that Bazel caches the results."""

load("@rules_cc//cc:defs.bzl", "CcInfo", "cc_common")

# A precompiled header halves the time, and must be read with the flags that it was made with.
_TOOLCHAIN_FLAGS = ["-O2", "-D_FORTIFY_SOURCE=1", "-DNDEBUG", "-fPIC", "-fstack-protector"]

visibility("private")

def _clang_tidy_impl(target, ctx):
    if CcInfo not in target or target.label.workspace_name:
        return []
    context = cc_common.merge_compilation_contexts(compilation_contexts = [
        dep[CcInfo].compilation_context
        for dep in [target] + getattr(ctx.rule.attr, "implementation_deps", [])
    ])
    stamps = []
    for source in getattr(ctx.rule.files, "srcs", []):
        if source.extension != "cc" or not source.is_source:
            continue
        stamp = ctx.actions.declare_file("{}.{}.tidy".format(target.label.name, source.basename))
        args = ctx.actions.args()
        args.add_all([stamp, ctx.file._tool, "--quiet", source])
        args.add(ctx.file._config, format = "--config-file=%s")
        args.add("--")
        args.add_all(_TOOLCHAIN_FLAGS)
        args.add_all([ctx.expand_make_variables("copts", flag, {}) for flag in ctx.rule.attr.copts])
        args.add_all(context.defines, format_each = "-D%s")
        args.add_all([define.replace("\\", "") for define in ctx.rule.attr.local_defines], format_each = "-D%s")
        args.add_all(context.includes, before_each = "-I")
        args.add_all(context.quote_includes, before_each = "-iquote")
        args.add_all(context.system_includes, before_each = "-isystem")
        ctx.actions.run_shell(
            inputs = depset(ctx.rule.files.srcs + [ctx.file._config, ctx.file._tool], transitive = [context.headers]),
            outputs = [stamp],
            arguments = [args],
            command = 'stamp=$1; tool=$(realpath "$2"); shift 2; ' +
                      '"$tool" "$@" >"$stamp" 2>&1 || { cat "$stamp"; exit 1; }',
            mnemonic = "ClangTidy",
            progress_message = "Linting %s" % source.short_path,
        )
        stamps.append(stamp)
    return [OutputGroupInfo(clang_tidy = depset(stamps))]

clang_tidy = aspect(
    implementation = _clang_tidy_impl,
    attrs = {
        "_config": attr.label(default = "//:.clang-tidy", allow_single_file = True),
        "_tool": attr.label(default = "@xla_lite_clang_tools//:bin/clang-tidy", allow_single_file = True),
    },
)
