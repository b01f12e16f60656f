filegroup(
    name = "qr_expander",
    srcs = glob(["*.hlo"]),
    visibility = ["//:internal"],
)
