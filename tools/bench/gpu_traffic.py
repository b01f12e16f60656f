"""Prints each workload's launches and global-memory traffic on the GPU simulator, as a table.

python tools/bench/gpu_traffic.py bazel-bin/tools/hlo_runner
"""

import json
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import numpy as np

WORKLOADS = Path(__file__).resolve().parent / "workloads"


def main() -> None:
    print("| Workload | Launches | cuBLAS calls | Traffic (MB) | Least (MB) | Ratio |")
    print("| --- | --: | --: | --: | --: | --: |")
    for name, workload in json.loads((WORKLOADS / "workloads.json").read_text()).items():
        with tempfile.TemporaryDirectory() as scratch:
            flags = ["--platform=gpu-sim", "--report=-", f"--output={scratch}/results.npz"]
            command = [sys.argv[1], str(WORKLOADS / f"{name}.hlo"), *flags]
            report = json.loads(subprocess.check_output(command))
            with zipfile.ZipFile(f"{scratch}/results.npz") as results:
                least = sum(member.file_size for member in results.infolist())
        for dtype, shape, _ in workload["parameters"]:
            least += np.dtype(dtype).itemsize * int(np.prod(shape))
        moved = report["library_bytes"] + sum(k["bytes_transferred"] for k in report["kernels"])
        print(
            f"| `{name}` | {report['launches']:,} | {report['library_calls']:,} | "
            f"{moved / 1e6:,.1f} | {least / 1e6:,.1f} | {moved / least:,.1f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
