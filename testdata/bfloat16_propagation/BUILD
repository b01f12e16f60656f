filegroup(
    name = "bfloat16_propagation",
    srcs = glob(["*.hlo"]),
    visibility = ["//:internal"],
)
