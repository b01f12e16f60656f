filegroup(
    name = "stable_sort_expander",
    srcs = glob(["*.hlo"]),
    visibility = ["//:internal"],
)
