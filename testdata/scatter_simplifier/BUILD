filegroup(
    name = "scatter_simplifier",
    srcs = glob(["*.hlo"]),
    visibility = ["//:internal"],
)
