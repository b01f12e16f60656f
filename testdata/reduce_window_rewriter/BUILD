filegroup(
    name = "reduce_window_rewriter",
    srcs = glob(["*.hlo"]),
    visibility = ["//:internal"],
)
