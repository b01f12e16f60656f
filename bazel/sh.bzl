"""Shell scripts as tests and programs.

Bazel 9 has these rules only in rules_shell, which a WORKSPACE of Bazel 7 does not have.
"""

visibility("//...")

def _script_impl(ctx):
    executable = ctx.actions.declare_file(ctx.label.name)
    ctx.actions.symlink(output = executable, target_file = ctx.file.script, is_executable = True)
    runfiles = ctx.runfiles(ctx.files.script + ctx.files.data)
    return [
        DefaultInfo(
            executable = executable,
            runfiles = runfiles.merge_all([target[DefaultInfo].default_runfiles for target in ctx.attr.data]),
        ),
        RunEnvironmentInfo({key: ctx.expand_location(value, ctx.attr.data) for key, value in ctx.attr.env.items()}),
    ]

_ATTRIBUTES = {
    "data": attr.label_list(allow_files = True),
    "env": attr.string_dict(),
    "script": attr.label(allow_single_file = True, mandatory = True),
}

script_binary = rule(implementation = _script_impl, attrs = _ATTRIBUTES, executable = True)
script_test = rule(implementation = _script_impl, attrs = _ATTRIBUTES, test = True)
