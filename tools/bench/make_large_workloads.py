#!/usr/bin/env python3
"""Writes four workloads with ten times their batch, to predict how they use many cores.

Usage: make_large_workloads.py DIRECTORY, and then `hlo_runner --profile` on each.
"""

import sys
from pathlib import Path

from make_workloads import WORKLOADS, write

# Each workload's batch: the parameters that have it, and the dimension.
BATCHES = {
    "matmul": ([0], 0),
    "attention": ([0, 1, 2], 1),
    "resnet18": ([3], 0),
    "transformer_train": ([1, 2], 0),
}

if __name__ == "__main__":
    chosen = [row for row in WORKLOADS if row[0].__name__ in BATCHES]
    for program, _, args in chosen:
        parameters, batch = BATCHES[program.__name__]
        for arg in (args[i] for i in parameters):
            arg.shape = tuple(n * 10 if i == batch else n for i, n in enumerate(arg.shape))
    write(Path(sys.argv[1]), chosen)
