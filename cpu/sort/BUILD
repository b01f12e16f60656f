load("//bazel:cc.bzl", "xla_lite_library", "xla_lite_test")
load("//xla_lite/testing:golden.bzl", "hlo_golden_test")

package(default_visibility = ["//:internal"])

xla_lite_library(
    name = "kernels",
    srcs = [
        "order_by_keys.cc",
        "order_by_keys.h",
        "short_rows.cc",
        "short_rows.h",
        "sort_kernel.cc",
        "top_k_kernel.cc",
    ],
    hdrs = [
        "sort_kernel.h",
        "sort_key.h",
        "top_k_kernel.h",
    ],
    deps = [
        "//cpu/parallel:row_tasks",
        "//cpu/parallel:vector_dispatch",
        "//cpu/runtime:kernel",
        "//third_party:highway",
        "//xla_lite/runtime:thread_pool",
    ],
)

xla_lite_library(
    name = "comparator_keys",
    srcs = ["comparator_keys.cc"],
    hdrs = ["comparator_keys.h"],
    visibility = ["//visibility:private"],
    deps = [
        "//third_party:absl",
        "//xla_lite/ir",
    ],
)

xla_lite_library(
    name = "plan_sort",
    srcs = ["plan_sort.cc"],
    hdrs = ["plan_sort.h"],
    deps = [
        ":comparator_keys",
        ":kernels",
        "//third_party:absl",
        "//xla_lite/ir",
    ],
)

xla_lite_library(
    name = "sort_keys",
    srcs = ["sort_keys.cc"],
    hdrs = ["sort_keys.h"],
    deps = [
        ":comparator_keys",
        "//third_party:absl",
        "//xla_lite/ir",
        "//xla_lite/ir:builder",
        "//xla_lite/pass:registry",
    ],
    alwayslink = True,
)

xla_lite_library(
    name = "all_passes",
    deps = [":sort_keys"],
)

hlo_golden_test(
    name = "sort_keys_test",
    srcs = ["//testdata/sort_keys"],
    deps = [":sort_keys"],
)

xla_lite_test(
    name = "plan_sort_test",
    deps = [
        ":plan_sort",
        "//cpu/parallel:run_kernel",
        "//parser",
        "//third_party:absl",
        "//xla_lite/interpreter",
        "//xla_lite/ir",
    ],
)
