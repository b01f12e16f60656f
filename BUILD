exports_files(
    [".clang-tidy"],
    visibility = ["//bazel:__pkg__"],
)

exports_files(
    [
        "LICENSE",
        "testdata/examples/transformer.hlo",
    ],
    visibility = [
        "//pjrt:__pkg__",
        "//tools/package:__pkg__",
    ],
)

# For targets that any part of xla_lite may use, and outsiders may not.
package_group(
    name = "internal",
    packages = ["//..."],
)
