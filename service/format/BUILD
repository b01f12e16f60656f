load("//bazel:cc.bzl", "xla_lite_library", "xla_lite_test")

package(default_visibility = ["//:internal"])

xla_lite_library(
    name = "saved_file",
    srcs = ["saved_file.cc"],
    hdrs = ["saved_file.h"],
    deps = [
        "//service:options",
        "//third_party:absl",
        "//xla_lite/ir:literal",
        "//xla_lite/runtime:serialization",
        "//xla_lite/support:checksum",
        "//xla_lite/support:limits",
    ],
)

xla_lite_test(
    name = "saved_file_test",
    deps = [":saved_file"],
)
