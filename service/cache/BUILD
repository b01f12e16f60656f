load("//bazel:cc.bzl", "xla_lite_library", "xla_lite_test")

package(default_visibility = ["//service:__pkg__"])

xla_lite_library(
    name = "compilation_cache",
    srcs = ["compilation_cache.cc"],
    hdrs = ["compilation_cache.h"],
    deps = [
        ":disk_cache",
        "//service:options",
        "//third_party:absl",
        "//xla_lite/ir:literal",
        "//xla_lite/support:out_of_memory",
    ],
)

xla_lite_library(
    name = "disk_cache",
    srcs = ["disk_cache.cc"],
    hdrs = ["disk_cache.h"],
    deps = [
        "//third_party:absl",
        "//xla_lite/ir:literal",
        "//xla_lite/support:checksum",
        "//xla_lite/support:files",
    ],
)

xla_lite_library(
    name = "cache_key",
    srcs = ["cache_key.cc"],
    hdrs = ["cache_key.h"],
    deps = [
        "//third_party:absl",
        "//third_party:llvm",
        "//xla_lite/backend:compile_options",
        "//xla_lite/ir",
        "//xla_lite/proto",
    ],
)

xla_lite_test(
    name = "compilation_cache_test",
    deps = [
        ":compilation_cache",
        ":disk_cache",
        "//xla_lite/support:files",
    ],
)
