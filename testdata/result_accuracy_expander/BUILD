filegroup(
    name = "result_accuracy_expander",
    srcs = glob(["*.hlo"]),
    visibility = ["//:internal"],
)
