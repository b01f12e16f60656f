filegroup(
    name = "dot_general_expander",
    srcs = glob(["*.hlo"]),
    visibility = ["//:internal"],
)
