filegroup(
    name = "tf32",
    srcs = glob(["*.hlo"]),
    visibility = ["//:internal"],
)
