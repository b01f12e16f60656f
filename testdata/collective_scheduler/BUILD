filegroup(
    name = "collective_scheduler",
    srcs = glob(["*.hlo"]),
    visibility = ["//:internal"],
)
