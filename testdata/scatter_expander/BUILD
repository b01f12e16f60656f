filegroup(
    name = "scatter_expander",
    srcs = glob(["*.hlo"]),
    visibility = ["//:internal"],
)
