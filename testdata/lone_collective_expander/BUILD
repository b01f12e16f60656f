filegroup(
    name = "lone_collective_expander",
    srcs = glob(["*.hlo"]),
    visibility = ["//:internal"],
)
