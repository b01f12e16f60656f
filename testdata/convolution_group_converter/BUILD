filegroup(
    name = "convolution_group_converter",
    srcs = glob(["*.hlo"]),
    visibility = ["//:internal"],
)
