"""Times examples/mpi/train.py on several devices and processes, and predicts larger clusters.

    python tools/bench/devices.py [--width N]

It needs the wheel, two idle cores, and Open MPI's `mpirun` on the PATH. Processes talk TCP on the
loopback address, whose counters give the bytes, so nothing else should use that meanwhile.
"""

import argparse
import json
import os
import socket
import subprocess
import sys
from pathlib import Path
from typing import Any

TRAIN = [sys.executable, str(Path(__file__).resolve().parents[2] / "examples/mpi/train.py")]
MPIRUN = (
    "mpirun --allow-run-as-root --use-hwthread-cpus --map-by hwthread --bind-to hwthread "
    "--mca btl self,tcp --mca btl_tcp_if_include lo -n 2"
).split()
STEPS = 9
NETWORKS = {"1 Gbit/s": 1e9 / 8, "10 Gbit/s": 1e10 / 8, "100 Gbit/s": 1e11 / 8}
SECONDS_PER_MESSAGE = 10e-6
MESSAGES_PER_PEER = 40  # Two for each matrix of the model, and a few for the rest.


def train(launcher: list[str], flags: list[str], **environment: str) -> Any:
    command = [*launcher, *TRAIN, f"--steps={STEPS}", *flags]
    return json.loads(subprocess.check_output(command, env=os.environ | environment))


def loopback_bytes() -> int:
    return int(Path("/sys/class/net/lo/statistics/tx_bytes").read_text())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--width", default="256")
    size = [f"--width={parser.parse_args().width}"]
    one_core = train(["taskset", "-c", "0"], size)["step_seconds"]
    print(f"one process on one core: {one_core:.3f} s a step")
    for name, flags in {"data-parallel": size, "fully sharded": [*size, "--shard"]}.items():
        ours, xla = (
            train([], flags, JAX_NUM_CPU_DEVICES="4", XLA_LITE=switch)["step_seconds"]
            for switch in "10"
        )
        with socket.create_server(("127.0.0.1", 0)) as server:
            address = f"127.0.0.1:{server.getsockname()[1]}"
        before = loopback_bytes()
        two = train(MPIRUN, [*flags, f"--coordinator={address}"])
        sent = (loopback_bytes() - before) / STEPS / 2
        print(
            f"{name}: 4 devices are {xla / ours:.2f} times as fast as XLA's; 2 processes are "
            f"{one_core / two['step_seconds']:.2f} times as fast as one, and each sends "
            f"{sent / 1e6:.1f} MB a step, for {two['parameter_bytes'] / 1e6:.1f} MB of parameters"
        )
        # Each machine keeps the batch and the core that one of the two had. Of n machines, each
        # sends (n - 1) / n of twice what one of two sends. Nothing is taken to overlap.
        for network, rate in NETWORKS.items():
            steps = {
                n: two["step_seconds"]
                + (n - 1) * (2 * sent / n / rate + MESSAGES_PER_PEER * SECONDS_PER_MESSAGE)
                for n in (4, 16, 64)
            }
            speed_ups = [f"{n}: {n * one_core / 2 / step:.1f}" for n, step in steps.items()]
            print(f"  predicted throughput over one machine's at {network}, on", *speed_ups)


if __name__ == "__main__":
    main()
