filegroup(
    name = "float_normalization",
    srcs = glob(["*.hlo"]),
    visibility = ["//:internal"],
)
