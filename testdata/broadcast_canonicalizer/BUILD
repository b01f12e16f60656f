filegroup(
    name = "broadcast_canonicalizer",
    srcs = glob(["*.hlo"]),
    visibility = ["//:internal"],
)
