# The toolchain and every library that the build uses. ./bazelw creates it.
name: xla_lite
channels:
  - conda-forge
  - nodefaults
dependencies:
  - bazel=7.7.1
  - buildifier=8.5.1
  - clangxx=22.1.0
  - clang-tools=22.1.0
  - lld=22.1.0
  - llvmdev=22.1.0
  - libabseil=20260107.1
  - libprotobuf=6.33.5
  - re2=2025.11.05
  - gtest=1.17.0
  - gmock=1.17.0
  - libhwy=1.4.0
  - libzip=1.12.1
  - libopenblas=0.3.34=pthreads*
  - libz3=4.16.0
  - cuda-nvcc-tools=13.0
  - cuda-nvvm-impl=13.0
  - cuda-cudart-dev=13.0
