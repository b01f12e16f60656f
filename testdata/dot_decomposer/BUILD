filegroup(
    name = "dot_decomposer",
    srcs = glob(["*.hlo"]),
    visibility = ["//:internal"],
)
