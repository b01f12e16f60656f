filegroup(
    name = "reshape_mover",
    srcs = glob(["*.hlo"]),
    visibility = ["//:internal"],
)
