filegroup(
    name = "barrier_expander",
    srcs = glob(["*.hlo"]),
    visibility = ["//:internal"],
)
