filegroup(
    name = "fma_contraction",
    srcs = glob(["*.hlo"]),
    visibility = ["//:internal"],
)
