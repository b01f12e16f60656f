filegroup(
    name = "spmd_partitioner",
    srcs = glob(["*.hlo"]),
    visibility = ["//:internal"],
)
