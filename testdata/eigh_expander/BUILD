filegroup(
    name = "eigh_expander",
    srcs = glob(["*.hlo"]),
    visibility = ["//:internal"],
)
