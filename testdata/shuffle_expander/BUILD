filegroup(
    name = "shuffle_expander",
    srcs = glob(["*.hlo"]),
    visibility = ["//:internal"],
)
