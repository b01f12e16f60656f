filegroup(
    name = "fp_conversion_simplifier",
    srcs = glob(["*.hlo"]),
    visibility = ["//:internal"],
)
