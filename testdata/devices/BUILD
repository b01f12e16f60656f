filegroup(
    name = "devices",
    srcs = glob(["*.hlo"]),
    visibility = ["//:internal"],
)
