load("//bazel:cc.bzl", "xla_lite_library", "xla_lite_test")

package(default_visibility = ["//:internal"])

xla_lite_library(
    name = "files",
    srcs = ["files.cc"],
    hdrs = ["files.h"],
    deps = [
        ":limits",
        ":memory_capacity",
        "//third_party:absl",
    ],
)

xla_lite_library(
    name = "flags",
    srcs = ["flags.cc"],
    hdrs = ["flags.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":suggestion",
        "//third_party:absl",
    ],
)

xla_lite_library(
    name = "split_input",
    srcs = ["split_input.cc"],
    hdrs = ["split_input.h"],
    deps = ["//third_party:absl"],
)

xla_lite_library(
    name = "suggestion",
    srcs = ["suggestion.cc"],
    hdrs = ["suggestion.h"],
    deps = ["//third_party:absl"],
)

xla_lite_library(
    name = "out_of_memory",
    hdrs = ["out_of_memory.h"],
    deps = ["//third_party:absl"],
)

xla_lite_library(
    name = "record",
    hdrs = ["record.h"],
)

xla_lite_library(
    name = "checksum",
    srcs = ["checksum.cc"],
    hdrs = ["checksum.h"],
    deps = ["//third_party:absl"],
)

xla_lite_library(
    name = "limits",
    hdrs = ["limits.h"],
)

xla_lite_library(
    name = "cgroup",
    srcs = ["cgroup.cc"],
    hdrs = ["cgroup.h"],
)

xla_lite_library(
    name = "memory_capacity",
    srcs = ["memory_capacity.cc"],
    hdrs = ["memory_capacity.h"],
    deps = [
        ":cgroup",
        "//third_party:absl",
    ],
)

xla_lite_test(
    name = "memory_capacity_test",
    deps = [
        ":files",
        ":memory_capacity",
    ],
)

xla_lite_library(
    name = "float_mode",
    srcs = ["float_mode.cc"],
    hdrs = ["float_mode.h"],
)

xla_lite_library(
    name = "thread",
    srcs = ["thread.cc"],
    hdrs = ["thread.h"],
    linkopts = ["-pthread"],
    deps = [":float_mode"],
)

xla_lite_library(
    name = "guarded",
    hdrs = ["guarded.h"],
    deps = [
        ":float_mode",
        ":out_of_memory",
        ":thread",
        "//third_party:absl",
    ],
)

xla_lite_library(
    name = "text_encoding",
    srcs = ["text_encoding.cc"],
    hdrs = ["text_encoding.h"],
    deps = ["//third_party:absl"],
)

xla_lite_library(
    name = "fork_safe",
    hdrs = ["fork_safe.h"],
    deps = [":thread"],
)
