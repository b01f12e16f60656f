filegroup(
    name = "topk_decomposer",
    srcs = glob(["*.hlo"]),
    visibility = ["//:internal"],
)
