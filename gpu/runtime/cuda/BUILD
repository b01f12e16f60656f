load("//bazel:cc.bzl", "xla_lite_binary", "xla_lite_library", "xla_lite_test")
load("//bazel:sh.bzl", "script_test")

xla_lite_library(
    name = "cuda_device",
    srcs = [
        "blas.cc",
        "blas.h",
        "cuda_device.cc",
        "dnn.cc",
        "dnn.h",
        "libraries.cc",
        "libraries.h",
        "transfers.cc",
        "transfers.h",
    ],
    hdrs = ["cuda_device.h"],
    implementation_deps = [":declarations"],
    linkopts = ["-ldl"],
    visibility = ["//:internal"],
    deps = [
        "//gpu/runtime:device",
        "//gpu/runtime:gpu_executable",
        "//gpu/runtime:program",
        "//third_party:absl",
        "//xla_lite/ir:literal",
    ],
)

xla_lite_library(
    name = "declarations",
    hdrs = [
        "cublas_declarations.h",
        "cudnn_declarations.h",
    ],
    deps = ["//third_party:cuda_headers"],
)

# Needs a CUDA toolkit with cuBLAS and cuDNN, in $CUDA_HOME or /usr/local/cuda.
xla_lite_library(
    name = "declarations_check",
    srcs = ["declarations_check.cc"],
    tags = ["manual"],
    deps = [
        ":declarations",
        "//third_party:installed_cuda_headers",
    ],
)

xla_lite_library(
    name = "fake_cuda",
    testonly = True,
    hdrs = ["fake_cuda.h"],
    deps = [":declarations"],
)

xla_lite_binary(
    name = "libfake_cuda.so",
    testonly = True,
    srcs = [
        "fake_blas.cc",
        "fake_dnn.cc",
        "fake_driver.cc",
    ],
    copts = [
        "-O0",
        "-U_FORTIFY_SOURCE",
    ],
    linkshared = True,
    deps = [
        ":declarations",
        ":fake_cuda",
        "//xla_lite/ir",
    ],
)

xla_lite_test(
    name = "cuda_device_test",
    data = [":libfake_cuda.so"],
    deps = [
        ":cuda_device",
        ":fake_cuda",
        "//gpu/runtime:gpu_executable",
        "//gpu/runtime:toolkit",
        "//xla_lite/ir:literal",
    ],
)

script_test(
    name = "gpu_platform_test",
    size = "small",
    args = [
        "$(rootpath //tools:hlo_runner)",
        "$(rootpath :libfake_cuda.so)",
    ],
    data = [
        ":libfake_cuda.so",
        "//tools:hlo_runner",
    ],
    script = "gpu_platform_test.sh",
)
