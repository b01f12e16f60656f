filegroup(
    name = "reshape_decomposer",
    srcs = glob(["*.hlo"]),
    visibility = ["//:internal"],
)
