filegroup(
    name = "convert_mover",
    srcs = glob(["*.hlo"]),
    visibility = ["//:internal"],
)
