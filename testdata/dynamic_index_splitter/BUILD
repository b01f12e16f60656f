filegroup(
    name = "dynamic_index_splitter",
    srcs = glob(["*.hlo"]),
    visibility = ["//:internal"],
)
