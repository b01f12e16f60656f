filegroup(
    name = "tree_reduction_rewriter",
    srcs = glob(["*.hlo"]),
    visibility = ["//:internal"],
)
