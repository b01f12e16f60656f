#!/usr/bin/env bash
# Installs the wheel in a fresh virtual environment outside the checkout, and runs pytest there.
#
#   pjrt/python/test.sh [--oldest-jax] [TESTS...]
set -euo pipefail

root="$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)"
python=("$root/tools/python")
if [[ "${1:-}" == --oldest-jax ]]; then
  python+=("$1")
  shift
fi
scratch="$(mktemp -d)"
trap 'rm -rf "$scratch"' EXIT

(cd "$root" && ./bazelw run --noshow_progress //pjrt:wheel -- "$scratch")
"${python[@]}" -m venv --system-site-packages --without-pip "$scratch/venv"
"$scratch/venv/bin/python" -m pip install --quiet --no-index "$scratch"/*.whl
# A shell ignores SIGINT in its background jobs, and tests send it.
env --default-signal=INT PYTHONDONTWRITEBYTECODE=1 "$scratch/venv/bin/python" -m pytest -q -p no:cacheprovider --import-mode=importlib \
  --rootdir="$scratch" "${@:-$root/pjrt/python/plugin_test.py}"
