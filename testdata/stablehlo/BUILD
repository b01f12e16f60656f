filegroup(
    name = "stablehlo",
    srcs = glob(["*.mlir"]),
    visibility = ["//:internal"],
)

# README.md says how these were written.
filegroup(
    name = "binary",
    srcs = glob(["binary/*"]),
    visibility = ["//:internal"],
)
