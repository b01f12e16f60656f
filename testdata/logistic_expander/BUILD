filegroup(
    name = "logistic_expander",
    srcs = glob(["*.hlo"]),
    visibility = ["//:internal"],
)
