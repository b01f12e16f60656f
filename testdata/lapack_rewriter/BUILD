filegroup(
    name = "lapack_rewriter",
    srcs = glob(["*.hlo"]),
    visibility = ["//:internal"],
)
