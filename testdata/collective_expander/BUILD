filegroup(
    name = "collective_expander",
    srcs = glob(["*.hlo"]),
    visibility = ["//:internal"],
)
