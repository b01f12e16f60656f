filegroup(
    name = "effect_orderer",
    srcs = glob(["*.hlo"]),
    visibility = ["//:internal"],
)
