filegroup(
    name = "gather_scatter_normalizer",
    srcs = glob(["*.hlo"]),
    visibility = ["//:internal"],
)
