filegroup(
    name = "dynamic_padder",
    srcs = glob(["*.hlo"]),
    visibility = ["//:internal"],
)
