load("//bazel:sh.bzl", "script_test")

_PROGRAMS = [
    "//tools:hlo_opt",
    "//tools:hlo_reduce",
    "//tools:hlo_runner",
]

_FILES = [
    "//:LICENSE",
    "//:testdata/examples/transformer.hlo",
    "//docs:pages",
    "//third_party:openblas_library",
]

# As `tools`, the programs would be built a second time.
genrule(
    name = "package",
    srcs = _PROGRAMS + _FILES,
    outs = ["xla_lite.tar.gz"],
    cmd = " ".join(
        [
            "READELF=$(execpath //third_party:readelf)",
            "STRIP=$(execpath //third_party:strip)",
            "$(execpath make_package.sh) $@ $(SRCS)",
        ],
    ),
    tags = ["manual"],
    tools = [
        "make_package.sh",
        "//third_party:readelf",
        "//third_party:strip",
    ],
)

script_test(
    name = "package_test",
    size = "small",
    args = [
        "$(rootpath :package)",
        "$(rootpath //third_party:readelf)",
        "$(rootpath //third_party:ptxas)",
    ],
    data = [
        ":package",
        "//third_party:ptxas",
        "//third_party:readelf",
    ],
    script = "package_test.sh",
    tags = ["manual"],
)
