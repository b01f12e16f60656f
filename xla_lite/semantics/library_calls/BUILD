load("//bazel:cc.bzl", "xla_lite_library")

xla_lite_library(
    name = "library_calls",
    srcs = [
        "call_settings.cc",
        "external.cc",
        "gamma.cc",
        "jacobi.cc",
        "lapack.cc",
        "lapack.h",
        "library_calls.cc",
        "lu.cc",
        "onednn.cc",
        "qr.cc",
        "routines.h",
        "special_functions.cc",
        "top_k.cc",
        "triangular.cc",
    ],
    hdrs = [
        "call_settings.h",
        "external.h",
        "library_calls.h",
    ],
    visibility = ["//:internal"],
    deps = [
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/ir:builder",
        "//xla_lite/ir/shape_inference:require",
        "//xla_lite/linalg:signature",
        "//xla_lite/semantics:cholesky_factor",
        "//xla_lite/semantics:idioms",
    ],
)
