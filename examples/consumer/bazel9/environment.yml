# The newest Bazel, which test.sh analyses this project with.
name: xla_lite_bazel9
channels:
  - conda-forge
  - nodefaults
dependencies:
  - bazel=9.0.0
