filegroup(
    name = "scan_sharing",
    srcs = glob(["*.hlo"]),
    visibility = ["//:internal"],
)
