load("//bazel:cc.bzl", "xla_lite_library", "xla_lite_test")
load("//xla_lite/testing:golden.bzl", "hlo_golden_test")

package(default_visibility = ["//:internal"])

xla_lite_library(
    name = "buffer_assignment",
    srcs = [
        "buffer_assignment.cc",
        "memory_report.cc",
        "memory_report.h",
    ],
    hdrs = ["buffer_assignment.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":memory_options",
        ":packing",
        ":value_graph",
        "//third_party:absl",
        "//xla_lite/analysis:alias",
        "//xla_lite/analysis:call_graph",
        "//xla_lite/analysis:leaf_table",
        "//xla_lite/ir",
        "//xla_lite/pass:registry",
    ],
    alwayslink = True,
)

xla_lite_library(
    name = "copy_insertion",
    srcs = ["copy_insertion.cc"],
    hdrs = ["copy_insertion.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":instruction_order",
        ":memory_options",
        ":use_editor",
        ":value_graph",
        "//third_party:absl",
        "//verifier",
        "//xla_lite/analysis:call_graph",
        "//xla_lite/ir",
        "//xla_lite/pass:registry",
        "//xla_lite/passes:flatten_call_graph",
        "//xla_lite/passes:layout_assignment",
    ],
    alwayslink = True,
)

xla_lite_library(
    name = "memory_options",
    hdrs = ["memory_options.h"],
    visibility = ["//visibility:public"],
    deps = ["//xla_lite/ir"],
)

xla_lite_library(
    name = "plan_memory",
    srcs = ["plan_memory.cc"],
    hdrs = ["plan_memory.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":buffer_assignment",
        ":copy_insertion",
        ":memory_options",
        ":rematerialization",
        "//third_party:absl",
        "//xla_lite/ir",
    ],
)

xla_lite_library(
    name = "rematerialization",
    srcs = ["rematerialization.cc"],
    hdrs = ["rematerialization.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":buffer_assignment",
        ":copy_insertion",
        ":memory_options",
        ":use_editor",
        ":value_graph",
        "//third_party:absl",
        "//xla_lite/analysis:call_graph",
        "//xla_lite/analysis:cost",
        "//xla_lite/ir",
        "//xla_lite/pass:registry",
    ],
    alwayslink = True,
)

xla_lite_library(
    name = "scheduling",
    srcs = ["scheduling.cc"],
    hdrs = ["scheduling.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":instruction_order",
        ":value_graph",
        "//third_party:absl",
        "//xla_lite/analysis:call_graph",
        "//xla_lite/ir",
        "//xla_lite/pass:registry",
    ],
    alwayslink = True,
)

xla_lite_library(
    name = "instruction_order",
    srcs = ["instruction_order.cc"],
    hdrs = ["instruction_order.h"],
    visibility = ["//visibility:private"],
    deps = [
        ":value_graph",
        "//third_party:absl",
        "//xla_lite/ir",
    ],
)

xla_lite_library(
    name = "packing",
    srcs = ["packing.cc"],
    hdrs = ["packing.h"],
    visibility = ["//visibility:private"],
    deps = [
        "//third_party:absl",
        "//xla_lite/ir",
    ],
)

xla_lite_library(
    name = "use_editor",
    srcs = ["use_editor.cc"],
    hdrs = ["use_editor.h"],
    visibility = ["//visibility:private"],
    deps = [
        ":value_graph",
        "//third_party:absl",
        "//xla_lite/ir",
    ],
)

xla_lite_library(
    name = "value_graph",
    srcs = ["value_graph.cc"],
    hdrs = ["value_graph.h"],
    visibility = ["//visibility:private"],
    deps = [
        ":memory_options",
        "//third_party:absl",
        "//xla_lite/analysis:alias",
        "//xla_lite/analysis:call_graph",
        "//xla_lite/analysis:in_place",
        "//xla_lite/analysis:leaf_table",
        "//xla_lite/ir",
    ],
)

xla_lite_library(
    name = "all_passes",
    deps = [
        ":buffer_assignment",
        ":copy_insertion",
        ":rematerialization",
        ":scheduling",
    ],
)

xla_lite_library(
    name = "slice_machine",
    testonly = True,
    srcs = ["slice_machine.cc"],
    hdrs = ["slice_machine.h"],
    visibility = ["//visibility:private"],
    deps = [
        ":buffer_assignment",
        "//third_party:absl",
        "//xla_lite/analysis:alias",
        "//xla_lite/analysis:in_place",
        "//xla_lite/analysis:leaf_table",
        "//xla_lite/interpreter",
        "//xla_lite/ir",
    ],
)

xla_lite_test(
    name = "plan_memory_test",
    size = "medium",
    deps = [
        ":copy_insertion",
        ":packing",
        ":plan_memory",
        ":scheduling",
        ":slice_machine",
        "//parser",
        "//third_party:absl",
        "//verifier",
        "//xla_lite/interpreter",
        "//xla_lite/interpreter:compare",
        "//xla_lite/interpreter:random_inputs",
        "//xla_lite/ir",
        "//xla_lite/ir:printer",
        "//xla_lite/testing/generator",
    ],
)

hlo_golden_test(
    name = "copy_insertion_test",
    srcs = ["//testdata/copy_insertion"],
    deps = [":copy_insertion"],
)

hlo_golden_test(
    name = "scheduling_test",
    srcs = ["//testdata/memory_scheduler"],
    deps = [":scheduling"],
)

hlo_golden_test(
    name = "buffer_assignment_test",
    srcs = ["//testdata/buffer_assignment"],
    deps = [
        ":buffer_assignment",
        ":copy_insertion",
    ],
)

hlo_golden_test(
    name = "rematerialization_test",
    srcs = ["//testdata/rematerialization"],
    deps = [":rematerialization"],
)
