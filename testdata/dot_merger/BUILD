filegroup(
    name = "dot_merger",
    srcs = glob(["*.hlo"]),
    visibility = ["//:internal"],
)
