# An MPI for examples/mpi/train_test.py.
name: xla_lite_mpich
channels:
  - conda-forge
  - nodefaults
dependencies:
  - mpich=5.0.2
