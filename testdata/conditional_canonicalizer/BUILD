filegroup(
    name = "conditional_canonicalizer",
    srcs = glob(["*.hlo"]),
    visibility = ["//:internal"],
)
