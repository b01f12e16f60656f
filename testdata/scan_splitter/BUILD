filegroup(
    name = "scan_splitter",
    srcs = glob(["*.hlo"]),
    visibility = ["//:internal"],
)
