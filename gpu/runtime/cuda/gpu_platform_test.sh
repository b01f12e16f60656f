#!/usr/bin/env bash
# gpu_platform_test.sh HLO_RUNNER FAKE: --platform=gpu finds NVIDIA's libraries by their real names.
# The module is a lone product, since the fake cannot run compiled kernels.
set -euo pipefail

ln -s "$PWD/$2" "$TEST_TMPDIR/libcuda.so.1"
ln -s "$PWD/$2" "$TEST_TMPDIR/libcublasLt.so.13"
LD_LIBRARY_PATH="$TEST_TMPDIR" "$1" - --platform=gpu --reference_platform=interpreter <<'MODULE'
a = f32[2,90,70] parameter(0)
b = f32[2,90,65] parameter(1)
c = f32[2,70,65] dot(a, b), lhs_batch_dims={0}, rhs_batch_dims={0}, lhs_contracting_dims={1}, rhs_contracting_dims={1}
MODULE
