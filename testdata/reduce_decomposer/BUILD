filegroup(
    name = "reduce_decomposer",
    srcs = glob(["*.hlo"]),
    visibility = ["//:internal"],
)
