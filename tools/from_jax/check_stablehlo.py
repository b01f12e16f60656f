#!/usr/bin/env python3
"""Checks what only JAX can write: symbolic sizes, exports, old versions, CHLO and LAPACK.

Each function is written in several forms, run by hlo_runner, and compared with what JAX computes.
"""

import argparse
import io
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import scipy.special
from jax import export, lax
from jax._src.interpreters import mlir
from jax._src.lib.mlir import ir
from jax.sharding import AxisType, NamedSharding
from jax.sharding import PartitionSpec as P
from jaxlib.mlir.dialects import stablehlo

Function = Callable[..., Any]
Case = tuple[str, bytes, Sequence[Any], Any]  # A name, a file, its inputs and its results.
random = np.random.default_rng(0)


def normal(*shape: int, dtype: Any = np.float32) -> Any:
    x = random.normal(size=shape)
    return (x + 1j * random.normal(size=shape) if np.dtype(dtype).kind == "c" else x).astype(dtype)


def symbolic() -> Iterator[Case]:
    functions: dict[str, Function] = {
        "softmax": lambda x: jax.nn.softmax(x @ x.T / x.shape[0]),
        "reshape": lambda x: (
            jnp.concatenate([x, x]).reshape(-1)[1:-1] + jnp.arange(8 * x.shape[0] - 2)
        ),
        "scan": lambda x: lax.scan(lambda c, r: (c + r * x.shape[0], c), x[0], x),
        "cumsum": lambda x: (jnp.cumsum(x, 0), jnp.argmax(x, 0), jnp.sort(x, 0)),
        "gather": lambda x: (
            x[:, jnp.array([3, 0])],
            x.at[0].add(1),
            jnp.pad(x, ((x.shape[0], 1), (0, 0))),
        ),
        "slice": lambda x: lax.dynamic_slice(x, (jnp.argmax(x[0]), 1), (x.shape[0] - 2, 2)),
        "top_k": lambda x: lax.top_k(x.T, x.shape[0] - 1),
        "cond": lambda x: lax.cond(x[0, 0] > 0, lambda: jnp.ones_like(x), lambda: x * x),
        "random": lambda x: jax.random.uniform(jax.random.key(1), x.shape),
        "convolution": lambda x: lax.conv(x[None, None], jnp.ones((1, 1, 3, 3)), (2, 1), "SAME"),
        "solve": lambda x: jnp.linalg.solve(x @ x.T + 9 * jnp.eye(x.shape[0]), x),
        "eigh": lambda x: jnp.linalg.eigvalsh(x @ x.T + jnp.eye(x.shape[0])),
    }
    spec = jax.ShapeDtypeStruct(export.symbolic_shape("n, 4", constraints=["n >= 3"]), np.float32)
    for name, f in functions.items():
        exported = export.export(jax.jit(f))(spec)
        for rows, data in ((5, exported.serialize()), (8, exported.mlir_module().encode())):
            x = normal(rows, 4)
            yield f"symbolic {name} {rows}", bytes(data), [x], f(jnp.asarray(x))

    def drops(unused: Any, x: Any) -> Any:
        return lax.platform_dependent(x, cpu=jnp.sin, default=jnp.cos)

    inputs = [normal(2), normal(3)]
    several = export.export(jax.jit(drops), platforms=["tpu", "cpu"])(*inputs)
    yield "several platforms", bytes(several.serialize()), inputs, drops(*inputs)


def forms(name: str, f: Function, *inputs: Any, versions: Sequence[str] = ()) -> Iterator[Case]:
    jitted = jax.jit(f, keep_unused=True)
    text, results = jitted.lower(*inputs).as_text(debug_info=True), jitted(*inputs)
    yield f"{name} as text", text.encode(), inputs, results
    with mlir.make_ir_context():
        module = ir.Module.parse(text)
        files = {"generic": module.operation.get_asm(print_generic_op_form=True).encode()}
        for version in (0, 2, 4, 6):
            file = io.BytesIO()
            module.operation.write_bytecode(file, desired_version=version)
            files[f"bytecode {version}"] = file.getvalue()
        for target in versions:
            files[target] = stablehlo.serialize_portable_artifact(ir.Module.parse(text), target)
    yield from ((f"{name} as {form}", data, inputs, results) for form, data in files.items())


def mixed(x: Any, i: Any) -> Any:
    pooled = lax.reduce_window(x, -np.inf, lax.max, (2, 2), (1, 2), "SAME")
    state = lax.fori_loop(
        0, 3, lambda k, s: s.at[i].add(x[k] * jnp.array([True, False, True, True])), x
    )
    image = lax.conv(x[None, None], x[None, None, :2, :2], (1, 1), "VALID")
    return (
        pooled,
        state[i] @ x.T,
        image,
        jnp.fft.rfft(x),
        jnp.exp(x).astype(jnp.int8),
        jnp.argsort(x),
    )


def sharded(x: Any) -> Any:
    mesh = jax.make_mesh((1,), ("a",), (AxisType.Auto,))
    total = jax.shard_map(lambda y: lax.psum(y, "a"), mesh=mesh, in_specs=P("a"), out_specs=P())
    return total(lax.with_sharding_constraint(x * 2, NamedSharding(mesh, P("a"))))


def linear_algebra(dtype: Any, n: int) -> Iterator[Case]:
    """What is not unique, such as eigenvectors, is multiplied out again."""
    h: Function = lambda x: jnp.conj(x).mT  # noqa: E731

    def f(a: Any, b: Any) -> Any:
        positive = a @ h(a) / n + jnp.eye(n)
        factor = jnp.linalg.cholesky(positive)
        w, v = jnp.linalg.eigh(positive)
        u, s, vt = jnp.linalg.svd(b, full_matrices=False)
        e, r = jnp.linalg.eig(a)
        t, z = lax.linalg.schur(a)
        q, upper, order = lax.linalg.qr(b, pivoting=True, full_matrices=False)
        solves = [
            lax.linalg.triangular_solve(
                factor, x, left_side=left, lower=True, transpose_a=turn, conjugate_a=turn
            )
            for left, x in ((True, b), (False, h(b)), (True, b[..., :1]), (False, h(b)[..., :1, :]))
            for turn in (False, True)
        ]
        return (
            (
                factor,
                solves,
                jnp.linalg.solve(positive, b),
                lax.linalg.lu(b)[1],
                lax.linalg.lu(h(b))[1],
            ),
            (
                jnp.linalg.qr(b),
                jnp.linalg.qr(h(b)),
                jnp.linalg.qr(b, mode="complete")[0] @ jnp.eye(n, 2),
            ),
            (v * w[..., None, :] @ h(v), u * s[..., None, :] @ vt, a @ r - r * e[..., None, :] + 1),
            (z @ t @ h(z), q @ upper, order, lax.linalg.hessenberg(a[..., :6, :6])),
            lax.linalg.tridiagonal(positive[..., :6, :6]),
            lax.linalg.tridiagonal_solve(a[..., 0], a[..., 1] + 9, a[..., 2], b),
            (
                jnp.linalg.eigvalsh(a * np.nan),
                jnp.linalg.svd(a / 0, compute_uv=False),
                jnp.linalg.cholesky(-positive),
            ),
        )

    inputs = [normal(2, n, n, dtype=dtype), normal(2, n, n * 2 // 3, dtype=dtype)]
    text = jax.jit(f).lower(*inputs).as_text()
    # One call at a time: XLA 0.10.2 can deadlock on several batches of LAPACK at once.
    results = f(*map(jnp.asarray, inputs))
    yield f"linear algebra {dtype.__name__} {n}", text.encode(), inputs, results


def special(dtype: Any) -> Iterator[Case]:
    x = np.concatenate(
        [np.linspace(-9, 9, 401), np.geomspace(1e-20, 1e4, 200), [np.inf, np.nan]]
    ).astype(dtype)
    functions: dict[str, tuple[Function, Any]] = {
        "erfc": (lax.erfc, x),
        "erf_inv": (scipy.special.erfinv, np.tanh(x)),
        "bessel_i1e": (lax.bessel_i1e, x),
        "atan": (np.arctan, x),
    }
    for name, (f, argument) in functions.items():
        with mlir.make_ir_context(), ir.Location.unknown():
            kind = f"tensor<{argument.size}x{mlir.dtype_to_ir_type(argument.dtype)}>"
        body = f"%y = chlo.{name} %x : {kind} -> {kind} return %y : {kind}"
        text = f"func.func @main(%x: {kind}) -> {kind} {{ {body} }}"
        yield f"chlo.{name} {dtype.__name__}", text.encode(), [argument], f(argument)
    yield from forms(
        f"special functions {dtype.__name__}",
        lambda x: (
            lax.zeta(abs(x) + 1.5, abs(x)),
            lax.polygamma(jnp.round(abs(x)), abs(x)),
            lax.nextafter(x, -x * 0),
        ),
        normal(50, dtype=dtype) * 2,
    )


def cases() -> Iterator[Case]:
    yield from symbolic()
    old = ("0.9.0", "0.13.0", "0.15.0", "0.20.0", "1.5.0", "1.10.0")
    yield from forms("mixed", mixed, normal(4, 4), np.array([2, 0], np.int32), versions=old)
    yield from forms("sharded", sharded, normal(4))
    yield from forms("approximate", lambda x: lax.approx_max_k(x, 3), normal(2, 9))
    for dtype in (np.float32, np.float64):
        with jax.enable_x64(dtype == np.float64):
            yield from list(special(dtype))
    for kind, n in ((np.float32, 5), (np.complex64, 40), (np.float64, 300), (np.complex128, 210)):
        with jax.enable_x64(np.finfo(kind).bits == 64):
            yield from list(linear_algebra(kind, n))


def run(runner: Path, data: bytes, inputs: Sequence[Any], results: Any) -> None:
    with tempfile.TemporaryDirectory() as folder:
        module, arguments, output = (Path(folder, name) for name in ("module", "in.npz", "out.npz"))
        module.write_bytes(data)
        np.savez(arguments, *inputs)
        subprocess.run(
            [runner, module, f"--input={arguments}", f"--output={output}"],
            check=True,
            stdout=subprocess.DEVNULL,
        )
        for i, (actual, expected) in enumerate(
            zip(np.load(output).values(), jax.tree.leaves(results), strict=True)
        ):
            tolerance = 1e-11 if actual.dtype in (np.float64, np.complex128) else 1e-4
            # Sums may cancel, but a function of one number must be right in its tails too.
            floor = tolerance if actual.ndim > 1 or actual.size < 100 else 1e-37
            np.testing.assert_allclose(actual, expected, tolerance, floor, err_msg=f"result {i}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runner", required=True, type=Path)
    runner = parser.parse_args().runner
    passed = failed = 0
    for name, *case in cases():
        try:
            run(runner, *case)
            passed += 1
        except (AssertionError, subprocess.CalledProcessError) as error:
            print(f"{name}: {error}", flush=True)
            failed += 1
    print(f"{passed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    os.environ["XLA_LITE"] = "0"
    sys.exit(main())
