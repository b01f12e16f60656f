load("//bazel:cc.bzl", "xla_lite_library", "xla_lite_test")

# The interface, the registry and the driver. Other projects find them beside the passes.
package(default_visibility = ["//:internal"])

xla_lite_library(
    name = "pass",
    hdrs = ["pass.h"],
    include_prefix = "xla_lite/passes",
    strip_include_prefix = ".",
    deps = [
        "//third_party:absl",
        "//xla_lite/ir",
    ],
)

xla_lite_library(
    name = "registry",
    srcs = ["registry.cc"],
    hdrs = ["registry.h"],
    include_prefix = "xla_lite/passes",
    strip_include_prefix = ".",
    deps = [
        ":catalog",
        ":name_registry",
        ":pass",
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/support:flags",
    ],
)

xla_lite_library(
    name = "pipeline",
    srcs = ["pipeline.cc"],
    hdrs = ["pipeline.h"],
    include_prefix = "xla_lite/passes",
    strip_include_prefix = ".",
    deps = [
        ":pass",
        ":registry",
        "//third_party:absl",
        "//verifier",
        "//xla_lite/ir",
        "//xla_lite/ir:dynamic_calls",
        "//xla_lite/ir:printer",
        "//xla_lite/support:files",
        "//xla_lite/support:float_mode",
    ],
)

xla_lite_test(
    name = "pipeline_test",
    deps = [
        ":pipeline",
        ":registry",
        "//parser",
        "//xla_lite/support:files",
    ],
)

xla_lite_library(
    name = "stages",
    srcs = ["stages.cc"],
    hdrs = ["stages.h"],
    deps = [
        ":name_registry",
        ":pipeline",
        ":registry",
        "//third_party:absl",
        "//xla_lite/ir",
    ],
)

xla_lite_library(
    name = "name_registry",
    hdrs = ["name_registry.h"],
    visibility = ["//visibility:private"],
    deps = [
        "//third_party:absl",
        "//xla_lite/support:suggestion",
    ],
)

xla_lite_library(
    name = "pass_flags",
    hdrs = ["pass_flags.h"],
    deps = [
        ":pass",
        "//xla_lite/support:flags",
    ],
)

xla_lite_library(
    name = "printers",
    srcs = ["printers.cc"],
    deps = [
        ":registry",
        "//third_party:absl",
        "//xla_lite/analysis:alias",
        "//xla_lite/analysis:call_graph",
        "//xla_lite/analysis:cost",
        "//xla_lite/analysis:dataflow",
        "//xla_lite/analysis:in_place",
        "//xla_lite/analysis:liveness",
        "//xla_lite/analysis:reachability",
    ],
    alwayslink = True,
)

xla_lite_library(
    name = "catalog",
    srcs = ["catalog.cc"],
    hdrs = ["catalog.h"],
)

xla_lite_test(
    name = "catalog_test",
    data = ["//docs:api.md"],
    deps = [
        ":catalog",
        ":pass",
        ":registry",
        "//third_party:absl",
        "//xla_lite:all_passes",
        "//xla_lite/support:files",
    ],
)
