filegroup(
    name = "slice_sinker",
    srcs = glob(["*.hlo"]),
    visibility = ["//:internal"],
)
