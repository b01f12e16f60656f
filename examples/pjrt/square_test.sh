#!/usr/bin/env bash
set -euo pipefail

[[ "$("$1" "$2")" == "1 4 9 16" ]]
