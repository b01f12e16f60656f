load("//bazel:cc.bzl", "xla_lite_library")

# What several passes share.
package(default_visibility = ["//:internal"])

xla_lite_library(
    name = "edits",
    srcs = ["edits.cc"],
    hdrs = ["edits.h"],
    deps = [
        "//third_party:absl",
        "//xla_lite/ir",
    ],
)

xla_lite_library(
    name = "inlining",
    srcs = ["inlining.cc"],
    hdrs = ["inlining.h"],
    deps = [
        ":edits",
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/support:limits",
    ],
)

xla_lite_library(
    name = "loop_state",
    srcs = ["loop_state.cc"],
    hdrs = ["loop_state.h"],
    deps = [
        ":edits",
        "//xla_lite/ir",
    ],
)

xla_lite_library(
    name = "bit_patterns",
    srcs = ["bit_patterns.cc"],
    hdrs = ["bit_patterns.h"],
    deps = [
        "//xla_lite/ir",
        "//xla_lite/ir:builder",
    ],
)

xla_lite_library(
    name = "products",
    srcs = ["products.cc"],
    hdrs = ["products.h"],
    deps = [
        "//xla_lite/ir",
        "//xla_lite/ir:builder",
    ],
)

xla_lite_library(
    name = "dead_loop_state",
    srcs = ["dead_loop_state.cc"],
    hdrs = ["dead_loop_state.h"],
    deps = [
        ":edits",
        ":loop_state",
        "//third_party:absl",
        "//xla_lite/ir",
    ],
)
