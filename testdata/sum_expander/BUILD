filegroup(
    name = "sum_expander",
    srcs = glob(["*.hlo"]),
    visibility = ["//:internal"],
)
