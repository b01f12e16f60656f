filegroup(
    name = "collective_overlapper",
    srcs = glob(["*.hlo"]),
    visibility = ["//:internal"],
)
