load("//bazel:cc.bzl", "xla_lite_library")
load("//bazel:pass.bzl", "xla_lite_pass")

package(default_visibility = ["//visibility:public"])

xla_lite_library(
    name = "all_passes",
    visibility = ["//:internal"],
    deps = [
        ":collective_combiner",
        ":collective_expander",
        ":collective_overlapper",
        ":collective_scheduler",
        ":sharding_propagation",
        ":spmd_partitioner",
    ],
)

xla_lite_pass(
    name = "collective_combiner",
    deps = [
        ":sharding_rule",
        "//xla_lite/ir:device_groups",
    ],
)

xla_lite_library(
    name = "messages",
    srcs = ["messages.cc"],
    hdrs = ["messages.h"],
    visibility = ["//:internal"],
    deps = [
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/ir:builder",
        "//xla_lite/ir:device_groups",
        "//xla_lite/ir:literal",
        "//xla_lite/runtime:communicator",
        "//xla_lite/runtime:message_calls",
        "//xla_lite/semantics:idioms",
    ],
)

xla_lite_library(
    name = "group_collectives",
    srcs = ["group_collectives.cc"],
    hdrs = ["group_collectives.h"],
    visibility = ["//:internal"],
    deps = [
        ":messages",
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/ir:builder",
        "//xla_lite/ir:device_groups",
        "//xla_lite/ir:literal",
        "//xla_lite/ir/shape_inference:require",
        "//xla_lite/semantics:idioms",
        "//xla_lite/semantics:lone_collectives",
    ],
)

xla_lite_pass(
    name = "collective_expander",
    deps = [
        ":group_collectives",
        ":messages",
        "//xla_lite/ir:device_groups",
        "//xla_lite/ir:printer",
        "//xla_lite/ir/shape_inference:require",
        "//xla_lite/runtime:communicator",
        "//xla_lite/runtime:message_calls",
        "//xla_lite/semantics:idioms",
        "//xla_lite/semantics:lone_collectives",
        "//xla_lite/support:flags",
    ],
)

xla_lite_pass(
    name = "collective_overlapper",
    deps = [
        ":messages",
        ":reordering",
        "//xla_lite/semantics:idioms",
    ],
)

xla_lite_library(
    name = "tiling",
    srcs = ["tiling.cc"],
    hdrs = ["tiling.h"],
    visibility = ["//:internal"],
    deps = [
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/ir:device_groups",
        "//xla_lite/ir:literal",
        "//xla_lite/ir/shape_inference:require",
    ],
)

xla_lite_library(
    name = "sharding_rule",
    srcs = ["sharding_rule.cc"],
    hdrs = ["sharding_rule.h"],
    visibility = ["//:internal"],
    deps = [
        ":tiling",
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/ir:literal",
        "//xla_lite/semantics:conventions",
    ],
)

xla_lite_library(
    name = "sharding_graph",
    srcs = ["sharding_graph.cc"],
    hdrs = ["sharding_graph.h"],
    visibility = ["//:internal"],
    deps = [
        ":sharding_rule",
        ":tiling",
        "//xla_lite/ir:literal",
    ],
)

xla_lite_pass(
    name = "sharding_propagation",
    deps = [
        ":sharding_graph",
        ":sharding_rule",
        ":spread",
        ":tiling",
        "//xla_lite/ir:device_groups",
        "//xla_lite/ir/shape_inference:require",
        "//xla_lite/passes:defuser",
        "//xla_lite/passes:flatten_call_graph",
    ],
)

xla_lite_library(
    name = "spread",
    srcs = ["spread.cc"],
    hdrs = ["spread.h"],
    deps = [
        ":tiling",
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/ir:device_groups",
        "//xla_lite/ir:literal",
        "//xla_lite/ir/shape_inference:require",
    ],
)

xla_lite_library(
    name = "shard_builder",
    srcs = ["shard_builder.cc"],
    hdrs = ["shard_builder.h"],
    visibility = ["//:internal"],
    deps = [
        ":tiling",
        "//xla_lite/ir",
        "//xla_lite/ir:builder",
        "//xla_lite/ir:literal",
        "//xla_lite/semantics:idioms",
    ],
)

xla_lite_library(
    name = "operation_partitioner",
    srcs = ["operation_partitioner.cc"],
    hdrs = ["operation_partitioner.h"],
    visibility = ["//:internal"],
    deps = [
        ":shard_builder",
        ":sharding_rule",
        ":tiling",
        "//xla_lite/ir",
        "//xla_lite/ir:builder",
        "//xla_lite/ir:literal",
        "//xla_lite/semantics:idioms",
    ],
)

xla_lite_pass(
    name = "spmd_partitioner",
    test_deps = [":sharding_propagation"],
    deps = [
        ":operation_partitioner",
        ":shard_builder",
        ":sharding_rule",
        ":spread",
        ":tiling",
        "//xla_lite/ir:device_groups",
        "//xla_lite/ir/shape_inference:require",
        "//xla_lite/passes:dce",
        "//xla_lite/semantics:conventions",
        "//xla_lite/semantics:idioms",
        "//xla_lite/support:flags",
    ],
)

xla_lite_library(
    name = "reordering",
    hdrs = ["reordering.h"],
    visibility = ["//:internal"],
    deps = [
        "//third_party:absl",
        "//xla_lite/ir",
    ],
)

xla_lite_pass(
    name = "collective_scheduler",
    deps = [
        ":messages",
        ":reordering",
        "//xla_lite/semantics:idioms",
    ],
)
