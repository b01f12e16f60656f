"""Exports a JAX function as HLO, and its arguments as .npz. See docs/from_jax.md.

    python export_jax.py model.py predict example_arguments out/model

or, from Python:

    export_jax.export(predict, (weights, x), "out/model")

Either writes out/model.pb and out/model.npz. This file needs only JAX, and may be copied.
"""

import argparse
import contextlib
import os
import runpy
import sys
import uuid
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, BinaryIO

import jax
import jax.numpy as jnp
import numpy as np


@contextlib.contextmanager
def whole_file(path: str | Path) -> Iterator[BinaryIO]:
    """Opens a file that appears under `path` only once it is complete."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".partial-{uuid.uuid4().hex}")
    try:
        with partial.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


@contextlib.contextmanager
def constants_embedded() -> Iterator[None]:
    """Keeps a JAX that would do so from turning large constants into parameters."""
    option = "jax_embedded_constants_max_bytes"
    if option not in jax.config.values:
        yield
        return
    before = jax.config.values[option]
    jax.config.update(option, sys.maxsize)
    try:
        yield
    finally:
        jax.config.update(option, before)


def serialize(
    function: Callable[..., Any], arguments: Sequence[Any], donate_argnums: Sequence[int] = ()
) -> bytes:
    """Returns the HloModuleProto of `function(*arguments)`, with all of its constants.

    The module has one parameter for each leaf of `arguments`, used or not. Only their shapes
    and types matter, so a jax.ShapeDtypeStruct will do. A jitted function keeps its donations.
    """
    donated = set(donate_argnums)
    if isinstance(function, jax.stages.Wrapped):
        # The jit below would otherwise hide them.
        for i, infos in enumerate(function.trace(*arguments).args_info[0]):
            if any(info.donated for info in jax.tree.leaves(infos)):
                donated.add(i)
    jitted = jax.jit(function, keep_unused=True, donate_argnums=sorted(donated))
    # For other platforms JAX calls their libraries, such as cuSOLVER.
    with constants_embedded():
        lowered = jitted.trace(*arguments).lower(lowering_platforms=("cpu",))
    computation: Any = lowered.compiler_ir("hlo")
    parameters = len(computation.program_shape().parameter_shapes())
    leaves = len(jax.tree.leaves(arguments))
    if parameters != leaves:
        raise ValueError(
            f"JAX made {parameters} parameters of {leaves} arrays. Remove ordered effects such "
            "as jax.debug.print."
        )
    return bytes(computation.as_serialized_hlo_module_proto())


def as_numpy(leaf: Any) -> np.ndarray[Any, Any]:
    """Returns the array that a jitted function is given for `leaf`."""
    array = jnp.asarray(leaf)  # Gives Python's numbers, and 64-bit types, JAX's widths.
    is_key = jnp.issubdtype(array.dtype, jax.dtypes.prng_key)
    return np.asarray(jax.random.key_data(array) if is_key else array)


def write_arrays(file: BinaryIO, tree: Any) -> None:
    """Writes the leaves of `tree` as .npz, in the order of a module's parameters or results."""
    np.savez(file, *map(as_numpy, jax.tree.leaves(tree)))


def export(
    function: Callable[..., Any],
    arguments: Sequence[Any],
    prefix: str | Path,
    *,
    donate_argnums: Sequence[int] = (),
    results: bool = False,
) -> None:
    """Writes PREFIX.pb and PREFIX.npz, and with `results` JAX's own to PREFIX.results.npz."""
    if not isinstance(arguments, tuple | list):
        raise TypeError(f"expected a tuple of arguments, got {type(arguments).__name__}")
    # No file is replaced until all have been written.
    with contextlib.ExitStack() as files:
        module = serialize(function, arguments, donate_argnums)
        files.enter_context(whole_file(f"{prefix}.pb")).write(module)
        write_arrays(files.enter_context(whole_file(f"{prefix}.npz")), arguments)
        if results:
            # This jit donates nothing, so the caller keeps its arguments.
            values = jax.jit(function)(*arguments)
            write_arrays(files.enter_context(whole_file(f"{prefix}.results.npz")), values)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("file", type=Path, help="a Python file")
    parser.add_argument("function", help="the function in it to export")
    parser.add_argument("arguments", help="a tuple in it, or a function that returns one")
    parser.add_argument("prefix", help="the files are PREFIX.pb and PREFIX.npz")
    parser.add_argument(
        "--donate", type=int, action="append", default=[], metavar="N", help="donates argument N"
    )
    parser.add_argument(
        "--results", action="store_true", help="writes JAX's results to PREFIX.results.npz"
    )
    args = parser.parse_args()

    if not args.file.is_file():
        parser.error(f"{args.file} is not a file")
    sys.path.insert(0, str(args.file.resolve().parent))
    names = runpy.run_path(str(args.file))
    for name in (args.function, args.arguments):
        if name not in names:
            parser.error(f"{args.file} does not define '{name}'")
    arguments = names[args.arguments]
    export(
        names[args.function],
        arguments() if callable(arguments) else arguments,
        args.prefix,
        donate_argnums=args.donate,
        results=args.results,
    )


if __name__ == "__main__":
    main()
