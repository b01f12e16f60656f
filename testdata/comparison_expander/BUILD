filegroup(
    name = "comparison_expander",
    srcs = glob(["*.hlo"]),
    visibility = ["//:internal"],
)
