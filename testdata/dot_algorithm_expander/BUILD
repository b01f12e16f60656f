filegroup(
    name = "dot_algorithm_expander",
    srcs = glob(["*.hlo"]),
    visibility = ["//:internal"],
)
