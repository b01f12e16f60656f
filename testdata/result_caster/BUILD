filegroup(
    name = "result_caster",
    srcs = glob(["*.hlo"]),
    visibility = ["//:internal"],
)
