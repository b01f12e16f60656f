load("//bazel:cc.bzl", "xla_lite_library")
load("//bazel:pass.bzl", "xla_lite_pass")

package(default_visibility = ["//visibility:public"])

xla_lite_library(
    name = "all_passes",
    visibility = ["//:internal"],
    deps = [
        ":bfloat16_propagation",
        ":convert_mover",
        ":element_type_converter",
        ":float_normalization",
        ":fp_conversion_simplifier",
        ":operand_upcaster",
        ":result_caster",
    ],
)

xla_lite_pass(
    name = "element_type_converter",
    deps = [
        "//xla_lite/passes/expanders:sum_expander",
        "//xla_lite/rewriting:retyping",
        "//xla_lite/support:flags",
    ],
)

xla_lite_pass(
    name = "float_normalization",
    deps = [
        "//xla_lite/ir/shape_inference",
        "//xla_lite/ir/shape_inference:mixed_precision",
        "//xla_lite/passes/expanders:sum_expander",
        "//xla_lite/rewriting:retyping",
        "//xla_lite/support:flags",
    ],
)

xla_lite_pass(
    name = "operand_upcaster",
    deps = [
        "//xla_lite/analysis:lossless",
        "//xla_lite/rewriting:retyping",
    ],
)

xla_lite_pass(
    name = "result_caster",
    deps = [
        "//xla_lite/analysis:lossless",
        "//xla_lite/rewriting:retyping",
    ],
)

xla_lite_pass(
    name = "fp_conversion_simplifier",
)

xla_lite_pass(
    name = "convert_mover",
    deps = ["//xla_lite/analysis:lossless"],
)

xla_lite_pass(
    name = "bfloat16_propagation",
    deps = ["//xla_lite/rewriting:retyping"],
)
