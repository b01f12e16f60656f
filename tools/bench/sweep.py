#!/usr/bin/env python3
"""Looks for cliffs: times heavy operations beside XLA, with random shapes, types and layouts.

Each ratio is XLA's time over ours. Results are compared too. `--keep` saves the slow modules.
"""

import argparse
import json
import math
import os
import random
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax

# A description, the function, and the shape and type of each argument.
Case = tuple[str, Callable[..., Any], Sequence[tuple[Sequence[int], str]]]
SLOW = 0.8


def size(r: random.Random, low: int, high: int) -> int:
    """Evenly on a log scale, and half the time a power of two."""
    n = round(math.exp(r.uniform(math.log(low), math.log(high))))
    return max(low, 1 << round(math.log2(n))) if r.random() < 0.5 else n


def sizes(r: random.Random, rank: int, total: int) -> list[int]:
    shape: list[int] = []
    for left in range(rank, 1, -1):
        shape.append(size(r, 2, max(2, round((total / math.prod(shape)) ** (1.6 / left)))))
    shape.append(max(2, total // math.prod(shape)))
    r.shuffle(shape)
    return shape


def real(r: random.Random) -> str:
    return r.choice(["float32", "float32", "float32", "float64", "bfloat16"])


def dot(r: random.Random) -> Case:
    while True:
        b, m, n, k = (
            r.choice([1, 1, size(r, 2, 500)]),
            size(r, 1, 2000),
            size(r, 1, 2000),
            size(r, 2, 4000),
        )
        if 2e6 < b * m * n * k < 3e8 and b * (m * k + n * k + m * n) < 8e6:
            break
    dtype = r.choice([real(r), real(r), "float16", "int8", "complex64"])
    left, right = r.choice(["bmk", "bkm"]), r.choice(["bkn", "bnk"])
    spec, of = f"{left},{right}->bmn", {"b": b, "m": m, "n": n, "k": k}
    sums = "int32" if dtype == "int8" else None
    operands = [([of[letter] for letter in word], dtype) for word in (left, right)]
    return spec, lambda x, y: jnp.einsum(spec, x, y, preferred_element_type=sums), operands


def convolution(r: random.Random) -> Case:
    while True:
        batch, side, inputs, outputs = (
            size(r, 1, 32),
            size(r, 7, 200),
            size(r, 1, 256),
            size(r, 1, 256),
        )
        taps, groups = r.choice([1, 3, 3, 5, 7]), r.choice([1, 1, 1, inputs])
        outputs = inputs if groups > 1 else outputs
        pixels = batch * side * side
        if (
            2e6 < pixels * taps**2 * inputs * outputs / groups < 5e8
            and pixels * (inputs + outputs) < 4e6
        ):
            break
    stride, first = r.choice([1, 1, 2]), r.random() < 0.3
    labels = ("NCHW", "OIHW", "NCHW") if first else ("NHWC", "HWIO", "NHWC")
    x = [batch, inputs, side, side] if first else [batch, side, side, inputs]
    w = (
        [outputs, inputs // groups, taps, taps]
        if first
        else [taps, taps, inputs // groups, outputs]
    )

    def apply(x: Any, w: Any) -> Any:
        return lax.conv_general_dilated(x, w, (stride, stride), "SAME", None, None, labels, groups)

    return f"{labels[0]} stride {stride}", apply, [(x, "float32"), (w, "float32")]


def fft(r: random.Random) -> Case:
    shape = sizes(r, r.randint(1, 3), size(r, 30_000, 500_000))
    axes = tuple(range(r.randrange(len(shape)), len(shape)))
    name, dtype = r.choice(
        [
            ("fftn", "complex64"),
            ("ifftn", "complex128"),
            ("rfftn", "float32"),
            ("irfftn", "complex64"),
        ]
    )
    return f"{name} {axes}", lambda x: getattr(jnp.fft, name)(x, axes=axes), [(shape, dtype)]


def along_axis(r: random.Random) -> Case:
    name = r.choice(["sum", "max", "argmax", "cumsum", "sort", "argsort", "var"])
    shape = sizes(r, r.randint(1, 3), size(r, 100_000, 200_000 if "sort" in name else 2_000_000))
    axis, dtype = r.randrange(len(shape)), r.choice(["float32", "float32", "float64", "int32"])
    return f"{name} {axis}", lambda x: getattr(jnp, name)(x, axis=axis), [(shape, dtype)]


def transpose(r: random.Random) -> Case:
    shape = sizes(r, r.randint(2, 4), size(r, 200_000, 2_000_000))
    order = list(range(len(shape)))
    while order == sorted(order):
        r.shuffle(order)
    return (
        str(order),
        lambda x: x.transpose(order),
        [(shape, r.choice([real(r), "int8", "complex64"]))],
    )


def window(r: random.Random) -> Case:
    shape, taps, stride = (
        [size(r, 1, 8), *[size(r, 16, 100)] * 2, size(r, 3, 64)],
        size(r, 2, 15),
        r.choice([1, 2]),
    )
    order = r.choice([(0, 1, 2, 3), (0, 3, 1, 2)])
    full, steps = ([(1, n, n, 1)[i] for i in order] for n in (taps, stride))
    start, combine = r.choice([(0.0, lax.add), (-math.inf, lax.max)])

    def apply(x: Any) -> Any:
        return lax.reduce_window(x, np.float32(start), combine, full, steps, "SAME")

    return f"{combine.__name__} {full} {steps}", apply, [([shape[i] for i in order], "float32")]


def index(r: random.Random) -> Case:
    rows, width, dtype = size(r, 10, 20_000), size(r, 1, 128), r.choice(["float32", "float64"])
    count = size(r, 100_000, 1_000_000) // width
    table, indices = ([rows, width], dtype), ([count], "uint32")
    if r.random() < 0.5:
        return "gather", lambda x, i: x[i % rows], [table, indices]
    return (
        "scatter",
        lambda x, i, u: x.at[i % rows].add(u),
        [table, indices, ([count, width], dtype)],
    )


KINDS = (dot, dot, convolution, convolution, fft, along_axis, along_axis, transpose, window, index)


def draw(rng: np.random.Generator, shape: Sequence[int], dtype: str) -> Any:
    if "int" in dtype:
        return rng.integers(0, 1 << 30 if dtype == "uint32" else 100, shape, dtype)
    return rng.random(shape, np.float32).astype(jnp.dtype(dtype))


def measure(case: Case, runner: str, scratch: Path) -> tuple[float, float]:
    """The median times of XLA and of the runner, in milliseconds."""
    rng = np.random.default_rng(0)
    arrays = [draw(rng, shape, dtype) for shape, dtype in case[2]]
    lowered = jax.jit(case[1]).lower(*arrays)
    compiled, arguments = lowered.compile(), jax.block_until_ready(jax.device_put(arrays))
    times: list[float] = []
    while len(times) < 3 or (len(times) < 15 and sum(times) < 60):
        start = time.perf_counter()
        want = compiled(*arguments).block_until_ready()
        times.append((time.perf_counter() - start) * 1e3)
    (scratch / "m.mlir").write_text(lowered.as_text())
    np.savez(scratch / "in.npz", *arrays)
    flags = ["--input=in.npz", "--output=out.npy", "--report=r.json", f"--iterations={len(times)}"]
    subprocess.run([runner, "m.mlir", *flags], cwd=scratch, check=True, stdout=subprocess.DEVNULL)
    got, right = (
        np.load(scratch / "out.npy").view(want.dtype).astype(complex),
        np.asarray(want).astype(complex),
    )
    if not np.linalg.norm(got - right) <= (
        2e-2 if want.dtype.itemsize == 2 else 1e-4
    ) * np.linalg.norm(right):
        raise SystemExit(f"error: the results differ for {case[0]} of {case[2]}")
    return statistics.median(times[1:]), statistics.median(
        json.loads((scratch / "r.json").read_text())["run_ms"][1:]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runner", required=True, type=os.path.abspath)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=300)
    parser.add_argument("--keep", type=Path, help="a directory")
    args = parser.parse_args()
    os.environ["XLA_LITE"] = "0"  # JAX stands for XLA here, even where our wheel is installed.
    jax.config.update("jax_enable_x64", True)
    ratios = []
    with tempfile.TemporaryDirectory() as scratch:
        for seed in range(args.first, args.first + args.count):
            kind = KINDS[seed % len(KINDS)]
            case = kind(random.Random(seed))
            theirs, ours = measure(case, args.runner, Path(scratch))
            ratios.append(theirs / ours)
            figures = f"{ratios[-1]:7.2f}{theirs:9.3f}{ours:9.3f}"
            print(figures, seed, kind.__name__, case[0], case[2], flush=True)
            if args.keep and ratios[-1] < SLOW:
                args.keep.mkdir(parents=True, exist_ok=True)
                (args.keep / f"{seed}.mlir").write_text(Path(scratch, "m.mlir").read_text())
    slow = sum(ratio < SLOW for ratio in ratios)
    mean = statistics.geometric_mean(ratios)
    print(f"all: {mean:.2f}x, worst {min(ratios):.2f}x, {slow} of {len(ratios)} below {SLOW}")


if __name__ == "__main__":
    main()
