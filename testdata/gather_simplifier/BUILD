filegroup(
    name = "gather_simplifier",
    srcs = glob(["*.hlo"]),
    visibility = ["//:internal"],
)
