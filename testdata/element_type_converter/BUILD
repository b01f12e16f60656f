filegroup(
    name = "element_type_converter",
    srcs = glob(["*.hlo"]),
    visibility = ["//:internal"],
)
