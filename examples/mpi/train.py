"""Trains a small transformer on all of JAX's devices, in one process or in several.

    python train.py
    mpirun -n 4 python train.py --shard

Nothing here is particular to xla_lite. Each device takes a share of the batch. With --shard it
also holds only a share of the parameters and of Adam's state. The first process prints a line of
JSON.
"""

import argparse
import json
import math
import os
import statistics
import time
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax.sharding import Mesh, NamedSharding
from jax.sharding import PartitionSpec as P

VOCABULARY, HEADS = 256, 4
Tree = Any


def join_processes(coordinator: str | None) -> None:
    """Without an address, JAX finds one through mpi4py or from Slurm."""
    count = int(os.environ.get("OMPI_COMM_WORLD_SIZE") or os.environ.get("PMI_SIZE") or 1)
    if count > 1 and coordinator:
        rank = int(os.environ.get("OMPI_COMM_WORLD_RANK") or os.environ["PMI_RANK"])
        jax.distributed.initialize(
            coordinator, count, rank, [0], "deactivate", coordinator_bind_address=coordinator
        )
    elif count > 1:
        jax.distributed.initialize(cluster_detection_method="mpi4py")
    elif int(os.environ.get("SLURM_STEP_NUM_TASKS", "1")) > 1:
        jax.distributed.initialize()


def initial_parameters(width: int, layers: int, length: int) -> Tree:
    keys = iter(jax.random.split(jax.random.key(0), 4 * layers + 2))

    def matrix(rows: int, columns: int) -> jax.Array:
        return jax.random.normal(next(keys), (rows, columns)) / math.sqrt(rows)

    return {
        "tokens": matrix(VOCABULARY, width),
        "places": matrix(length, width),
        "layers": [
            {
                "scales": jnp.ones((width, 2)),
                "qkv": matrix(width, 3 * width),
                "out": matrix(width, width),
                "up": matrix(width, 4 * width),
                "down": matrix(4 * width, width),
            }
            for _ in range(layers)
        ],
    }


def normalize(x: jax.Array) -> jax.Array:
    return x * jax.lax.rsqrt((x * x).mean(-1, keepdims=True) + 1e-6)


def loss_of(parameters: Tree, text: jax.Array, by_batch: NamedSharding) -> jax.Array:
    x = parameters["tokens"][text[:, :-1]] + parameters["places"]
    for layer in parameters["layers"]:
        x = jax.lax.with_sharding_constraint(x, by_batch)
        qkv = (normalize(x) * layer["scales"][:, 0]) @ layer["qkv"]
        q, k, v = (part.reshape(*x.shape[:2], HEADS, -1) for part in jnp.split(qkv, 3, -1))
        x += jax.nn.dot_product_attention(q, k, v, is_causal=True).reshape(x.shape) @ layer["out"]
        x += jax.nn.gelu((normalize(x) * layer["scales"][:, 1]) @ layer["up"]) @ layer["down"]
    scores = jax.nn.log_softmax(normalize(x) @ parameters["tokens"].T)
    return -jnp.take_along_axis(scores, text[:, 1:, None], -1).mean()


def adam_step(state: Tree, text: jax.Array, by_batch: NamedSharding) -> tuple[Tree, jax.Array]:
    count, parameters, mean, square = state
    loss, gradient = jax.value_and_grad(loss_of)(parameters, text, by_batch)
    count += 1
    mean = jax.tree.map(lambda m, g: 0.9 * m + 0.1 * g, mean, gradient)
    square = jax.tree.map(lambda s, g: 0.99 * s + 0.01 * g * g, square, gradient)
    rate = 1e-3 * jnp.sqrt(1 - 0.99**count) / (1 - 0.9**count)
    parameters = jax.tree.map(
        lambda p, m, s: p - rate * m / (jnp.sqrt(s) + 1e-6), parameters, mean, square
    )
    return (count, parameters, mean, square), loss


def counting_text(step: int, batch: int, length: int) -> Any:
    """Each row counts up from a random start, by a random stride."""
    start, stride = np.random.default_rng(step).integers(1, [[[VOCABULARY]], [[4]]], (2, batch, 1))
    return ((start + stride * np.arange(length + 1)) % VOCABULARY).astype(np.int32)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shard", action="store_true")
    parser.add_argument("--coordinator", metavar="HOST:PORT")
    for name, default in dict(steps=10, batch=32, length=128, width=256, layers=4).items():
        parser.add_argument(f"--{name}", type=int, default=default)
    args = parser.parse_args()
    join_processes(args.coordinator)

    mesh = Mesh(np.array(jax.devices()), ("data",))
    whole, by_batch = NamedSharding(mesh, P()), NamedSharding(mesh, P("data"))

    def initial_state() -> Tree:
        parameters = initial_parameters(args.width, args.layers, args.length)
        zeros = jax.tree.map(jnp.zeros_like, parameters)
        return jnp.float32(0), parameters, zeros, zeros

    shardings = jax.tree.map(
        lambda x: by_batch if args.shard and x.ndim else whole, jax.eval_shape(initial_state)
    )
    state = jax.jit(initial_state, out_shardings=shardings)()
    step = jax.jit(adam_step, out_shardings=(shardings, whole), donate_argnums=0, static_argnums=2)
    losses, seconds = [], []
    for i in range(args.steps):
        start = time.perf_counter()
        text = counting_text(i, args.batch, args.length)
        on_devices = jax.make_array_from_callback(text.shape, by_batch, text.__getitem__)
        state, loss = jax.block_until_ready(step(state, on_devices, by_batch))
        losses.append(float(loss))
        seconds.append(time.perf_counter() - start)

    arrays = jax.tree.leaves(state)
    held = sum(x.addressable_shards[0].data.nbytes for x in arrays)
    if jax.process_index() == 0:
        report = {
            "devices": mesh.size,
            "losses": losses,
            "step_seconds": statistics.median(seconds),
            "parameter_bytes": sum(x.nbytes for x in jax.tree.leaves(state[1])),
            "share_of_state": held / sum(x.nbytes for x in arrays),
        }
        print(json.dumps(report))


if __name__ == "__main__":
    main()
