filegroup(
    name = "sort_simplifier",
    srcs = glob(["*.hlo"]),
    visibility = ["//:internal"],
)
