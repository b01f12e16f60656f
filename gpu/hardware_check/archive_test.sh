#!/usr/bin/env bash
# archive_test.sh ARCHIVE: it is small, and starts with nothing but the C library.
set -euo pipefail

fail() {
  echo "FAILED: $*"
  exit 1
}

size="$(wc -c <"$1")"
((size < 50000000)) || fail "the archive has $size bytes"
tar -xzf "$1" -C "$TEST_TMPDIR"
root="$TEST_TMPDIR/xla_lite_hardware_check"
cd /

outside="$(LD_LIBRARY_PATH="$root/lib" ldd "$root/bin/runner" | grep -F '=>' | grep -vF "$root/lib/" |
  grep -vE '^\s*(lib(c|m|dl|rt|pthread)\.so|\S*ld-linux)' || true)"
[[ -z "$outside" ]] || fail "the runner needs libraries that are not in the archive: $outside"

status=0
output="$(env -i CUDA_VISIBLE_DEVICES= "$root/check" 2>&1)" || status=$?
[[ $status == 3 && "$output" == *"error: the NVIDIA driver "* ]] ||
  fail "with no GPU, it exited with $status and said: $output"
echo "$size bytes, $(find "$root/cases" -name '*.case' | wc -l) cases; $output"
