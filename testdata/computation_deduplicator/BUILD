filegroup(
    name = "computation_deduplicator",
    srcs = glob(["*.hlo"]),
    visibility = ["//:internal"],
)
