filegroup(
    name = "collective_combiner",
    srcs = glob(["*.hlo"]),
    visibility = ["//:internal"],
)
