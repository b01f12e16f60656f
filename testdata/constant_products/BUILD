filegroup(
    name = "constant_products",
    srcs = glob(["*.hlo"]),
    visibility = ["//:internal"],
)
