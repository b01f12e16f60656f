"""Checks that what export_jax writes runs in hlo_runner and gives JAX's results."""

import argparse
import importlib.util
import re
import subprocess
import sys
import tempfile
import unittest
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import export_jax
import jax
import jax.numpy as jnp
import numpy as np

ROOT = Path(__file__).parents[2]
MANUAL = ROOT / "docs/from_jax.md"


def output_of(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


class ExportTest(unittest.TestCase):
    runner: Path
    opt: Path

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.prefix = self.folder / "f"

    def run_exported(self) -> str:
        """Returns the module's text, once its results have matched JAX's."""
        module = f"{self.prefix}.pb"
        flags = f"--input={self.prefix}.npz", f"--expect={self.prefix}.results.npz"
        self.assertIn("matches the expected arrays", output_of(self.runner, module, *flags))
        return output_of(self.opt, module)

    def check(self, f: Callable[..., Any], arguments: Sequence[Any], **options: Any) -> str:
        export_jax.export(f, arguments, self.prefix, results=True, **options)
        return self.run_exported()

    def test_large_constants_are_whole(self) -> None:
        table = np.random.default_rng(0).normal(size=(300, 200)).astype(np.float32)
        on_device = jnp.asarray(table[0])
        self.check(lambda x: x @ table + on_device, (np.linspace(0, 1, 300),))

    def test_pytrees_and_unused_arguments(self) -> None:
        def f(weights: dict[str, Any], unused: Any, x: Any) -> Any:
            return {"y": weights["z"] * x - weights["a"][1], "n": None, "m": (x, weights["a"][0])}

        weights = {"z": np.arange(3.0), "a": [7, np.ones(3, np.float32)], "empty": None}
        self.check(f, (weights, np.zeros((2, 5)), 2.5))

    def test_many_leaves_keep_their_order(self) -> None:
        self.check(jnp.stack, (list(range(12)),))

    def test_no_arguments(self) -> None:
        self.check(lambda: jnp.arange(4), ())

    def test_types(self) -> None:
        types = jnp.bfloat16, jnp.float16, jnp.float8_e4m3fn, jnp.float8_e5m2, jnp.int4, bool
        arrays = [jnp.arange(-2, 4).astype(t) for t in types]
        self.check(lambda xs: [(x[::-1], x.astype(jnp.float32)) for x in xs], (arrays,))

    def test_random_keys(self) -> None:
        def f(key: jax.Array, raw: jax.Array) -> Any:
            return jax.random.split(key), jax.random.bits(key, (5,)), jax.random.bits(raw)

        self.check(f, (jax.random.key(3), jax.random.PRNGKey(4)))

    def test_donation(self) -> None:
        def f(x: jax.Array, state: jax.Array) -> jax.Array:
            return state.at[1].set(x)

        arguments = jnp.float32(5), jnp.zeros(4)
        alias = "input_output_alias={ {}: (1, {}"
        self.assertNotIn(alias, self.check(f, arguments))
        self.assertIn(alias, self.check(f, arguments, donate_argnums=[1]))
        self.assertIn(alias, self.check(jax.jit(f, donate_argnames="state"), arguments))
        self.assertFalse(arguments[1].is_deleted())

    def test_a_failure_leaves_the_old_files(self) -> None:
        self.check(jnp.negative, (1.0,))
        before = {path: path.read_bytes() for path in self.folder.iterdir()}
        with self.assertRaises(TypeError):
            # This has a module, but no values to save.
            export_jax.export(jnp.abs, (jax.ShapeDtypeStruct((2,), np.float32),), self.prefix)
        self.assertEqual(before, {path: path.read_bytes() for path in self.folder.iterdir()})

    def test_the_manuals_example(self) -> None:
        model = self.folder / "model.py"
        model.write_text(re.findall(r"```python\n(.*?)```", MANUAL.read_text(), re.DOTALL)[0])
        script = export_jax.__file__
        output_of(sys.executable, script, model, "predict", "arguments", self.prefix, "--results")
        self.run_exported()

    @unittest.skipUnless(importlib.util.find_spec("flax"), "flax is not installed")
    def test_the_readmes_example(self) -> None:
        model, script = ROOT / "examples/flax/transformer.py", export_jax.__file__
        output_of(
            sys.executable, script, model, "train_step", "arguments", self.prefix, "--results"
        )
        self.run_exported()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--opt", required=True, type=Path)
    parser.add_argument("--runner", required=True, type=Path)
    args = parser.parse_args()
    ExportTest.opt, ExportTest.runner = args.opt, args.runner
    result = unittest.TextTestRunner().run(unittest.TestLoader().loadTestsFromTestCase(ExportTest))
    failed = len(result.failures) + len(result.errors)
    print(f"{result.testsRun - len(result.skipped) - failed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
