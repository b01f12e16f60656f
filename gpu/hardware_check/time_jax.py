#!/usr/bin/env python3
"""Times the workloads in JAX, beside the hardware check's times for them."""

import argparse
import statistics
import sys
import time
from pathlib import Path

import jax
import numpy as np
from compare import ROUND_SECONDS, make_inputs
from make_workloads import WORKLOADS, Program, Tree


def median_ms(program: Program, parameters: Tree, platform: str) -> float:
    leaves, structure = jax.tree.flatten(parameters)
    inputs = make_inputs([(np.dtype(a.dtype).name, list(a.shape), a.scale) for a in leaves], 0)
    arguments = jax.device_put(jax.tree.unflatten(structure, inputs), jax.devices(platform)[0])
    compiled = jax.jit(program).lower(*arguments).compile()
    jax.block_until_ready(compiled(*arguments))
    times: list[float] = []
    while len(times) < 5 or sum(times) < ROUND_SECONDS:
        start = time.perf_counter()
        jax.block_until_ready(compiled(*arguments))
        times.append(time.perf_counter() - start)
    return statistics.median(times) * 1e3


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("times", type=Path, help="what the runner's --times wrote")
    parser.add_argument("--platform", default="gpu", help="JAX's")
    args = parser.parse_args()
    try:
        device = jax.devices(args.platform)[0]
    except RuntimeError as error:
        print(f"jax {jax.__version__} cannot use a {args.platform}: {error}")
        return 1
    ours = dict(line.split() for line in args.times.read_text().splitlines())

    print(f"\njax {jax.__version__} on {device.device_kind}; above 1, xla_lite is faster")
    print(f"{'workload':24}{'JAX ms':>12}{'our ms':>12}{'ratio':>8}")
    ratios = []
    for program, _, parameters in WORKLOADS:
        name = program.__name__
        if f"workloads.{name}" not in ours:
            continue
        our_ms = float(ours[f"workloads.{name}"])
        jax_ms = median_ms(program, parameters, args.platform)
        ratios.append(jax_ms / our_ms)
        print(f"{name:24}{jax_ms:12.4f}{our_ms:12.4f}{ratios[-1]:8.2f}", flush=True)
    if ratios:
        print(f"geometric mean {statistics.geometric_mean(ratios):.2f}, worst {min(ratios):.2f}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
