filegroup(
    name = "weak_order_expander",
    srcs = glob(["*.hlo"]),
    visibility = ["//:internal"],
)
