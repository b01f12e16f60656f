load("//bazel:cc.bzl", "xla_lite_library", "xla_lite_test")

package(default_visibility = ["//:internal"])

xla_lite_library(
    name = "transport",
    hdrs = ["transport.h"],
    deps = [
        "//third_party:absl",
        "//xla_lite/ir:literal",
        "//xla_lite/runtime:host_memory",
    ],
)

xla_lite_library(
    name = "network",
    srcs = ["network.cc"],
    hdrs = ["network.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":transport",
        "//third_party:absl",
        "//xla_lite/ir:literal",
        "//xla_lite/runtime:communicator",
        "//xla_lite/support:thread",
    ],
)

xla_lite_library(
    name = "mpi_library",
    srcs = ["mpi_library.cc"],
    hdrs = ["mpi_library.h"],
    linkopts = ["-ldl"],
    deps = [
        "//third_party:absl",
        "//xla_lite/ir:literal",
    ],
)

xla_lite_library(
    name = "mpi",
    srcs = ["mpi.cc"],
    hdrs = ["mpi.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":mpi_library",
        ":network",
        ":transport",
        "//third_party:absl",
        "//xla_lite/ir:literal",
    ],
)

xla_lite_test(
    name = "network_test",
    deps = [
        ":network",
        ":transport",
        "//third_party:absl",
        "//xla_lite/runtime:communicator",
    ],
)
