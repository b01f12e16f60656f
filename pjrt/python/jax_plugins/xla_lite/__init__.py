"""Makes xla_lite JAX's CPU back end. JAX finds this package and calls `initialize` itself.

With XLA_LITE=0 in the environment it does nothing. The platforms `xla_lite_gpu` and
`xla_lite_gpu_sim` exist only if JAX_PLATFORMS names them.
"""

import os


def initialize() -> None:
    if os.environ.get("XLA_LITE") != "0":
        from . import jax_internals

        jax_internals.replace_cpu_backend()
        jax_internals.add_gpu_backends()


def gpu_counters(platform: str) -> dict[str, int]:
    """What has happened so far on `xla_lite_gpu` or `xla_lite_gpu_sim`."""
    from . import gpu

    return gpu.read_counters(platform)
