filegroup(
    name = "trip_count_annotator",
    srcs = glob(["*.hlo"]),
    visibility = ["//:internal"],
)
