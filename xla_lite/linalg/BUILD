load("//bazel:cc.bzl", "xla_lite_library", "xla_lite_test")

package(default_visibility = ["//:internal"])

xla_lite_library(
    name = "signature",
    srcs = ["signature.cc"],
    hdrs = ["signature.h"],
    deps = [
        "//third_party:absl",
        "//xla_lite/ir:literal",
        "//xla_lite/ir/shape_inference:require",
    ],
)

xla_lite_library(
    name = "openblas",
    srcs = ["openblas.cc"],
    hdrs = ["openblas.h"],
    linkopts = ["-ldl"],
    deps = [
        "//third_party:absl",
        "//third_party:openblas",
    ],
)

xla_lite_library(
    name = "targets",
    srcs = [
        "blocked.h",
        "matrix.h",
        "spectral.h",
        "targets.cc",
        "tridiagonal.h",
    ],
    hdrs = ["targets.h"],
    deps = [
        ":openblas",
        ":signature",
        "//third_party:absl",
        "//xla_lite/ir:literal",
        "//xla_lite/runtime:custom_call",
        "//xla_lite/runtime:thread_pool",
    ],
)

xla_lite_test(
    name = "linalg_test",
    deps = [
        ":signature",
        ":targets",
        "//xla_lite/runtime:thread_pool",
    ],
)
