"""Stands in for rules_cc, which Bazel 9 would download. These rules build nothing.

They check what analysis can without a compiler: loads, attributes, labels, visibility and selects.
"""

CcInfo = provider("What a C++ dependency must provide.", fields = [])
cc_common = struct()

def _impl(ctx):
    output = ctx.actions.declare_file(ctx.label.name + ".out")
    ctx.actions.write(output, "")
    return [DefaultInfo(executable = output), CcInfo()]

_ATTRIBUTES = (
    {name: attr.label_list(allow_files = True) for name in ["additional_linker_inputs", "data", "hdrs", "srcs", "textual_hdrs"]} |
    {name: attr.string_list() for name in ["copts", "defines", "includes", "linkopts", "local_defines"]} |
    {name: attr.bool() for name in ["alwayslink", "linkshared", "linkstatic"]} |
    {name: attr.string() for name in ["include_prefix", "strip_include_prefix"]} |
    {name: attr.label_list(providers = [CcInfo]) for name in ["deps", "implementation_deps"]} |
    {"env": attr.string_dict()}
)

cc_binary = rule(implementation = _impl, attrs = _ATTRIBUTES, executable = True)
cc_library = rule(implementation = _impl, attrs = _ATTRIBUTES)
cc_test = rule(implementation = _impl, attrs = _ATTRIBUTES, test = True)
