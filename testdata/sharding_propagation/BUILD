filegroup(
    name = "sharding_propagation",
    srcs = glob(["*.hlo"]),
    visibility = ["//:internal"],
)
