filegroup(
    name = "gather_expander",
    srcs = glob(["*.hlo"]),
    visibility = ["//:internal"],
)
