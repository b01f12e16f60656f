filegroup(
    name = "operand_upcaster",
    srcs = glob(["*.hlo"]),
    visibility = ["//:internal"],
)
