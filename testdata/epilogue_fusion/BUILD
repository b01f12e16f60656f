filegroup(
    name = "epilogue_fusion",
    srcs = glob(["*.hlo"]),
    visibility = ["//:internal"],
)
