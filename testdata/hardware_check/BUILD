filegroup(
    name = "hardware_check",
    srcs = glob(["*.hlo"]),
    visibility = ["//:internal"],
)
