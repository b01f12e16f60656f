filegroup(
    name = "transpose_folding",
    srcs = glob(["*.hlo"]),
    visibility = ["//:internal"],
)
