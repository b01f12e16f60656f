"""Makes xla_lite JAX's CPU back end. JAX finds this package and calls `initialize` itself.

With XLA_LITE=0 in the environment it does nothing.
"""

import os


def initialize() -> None:
    if os.environ.get("XLA_LITE") != "0":
        from . import jax_internals

        jax_internals.replace_cpu_backend()
