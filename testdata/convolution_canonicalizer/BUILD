filegroup(
    name = "convolution_canonicalizer",
    srcs = glob(["*.hlo"]),
    visibility = ["//:internal"],
)
