filegroup(
    name = "batch_dot_simplification",
    srcs = glob(["*.hlo"]),
    visibility = ["//:internal"],
)
