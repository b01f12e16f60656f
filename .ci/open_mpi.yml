# An MPI for examples/mpi/train_test.py.
name: xla_lite_open_mpi
channels:
  - conda-forge
  - nodefaults
dependencies:
  - openmpi=5.0.11
