"""All that the plugin uses of JAX's private interfaces."""

import ctypes
import math
import os
import re
from collections import ChainMap
from functools import partial
from pathlib import Path
from typing import Any

import jax
from jax._src import distributed, xla_bridge
from jax._src.interpreters import mlir
from jaxlib import _jax, _profiler, xla_client

from . import callbacks, gpu

_NAME = "xla_lite"
_LIBRARY = Path(__file__).with_name("lib") / "libxla_lite_pjrt.so"
_SUPPORTED = "0.10.2 to 0.12.2"

_handlers: dict[str, dict[str, Any]] = {}
_types: list[Any] = []


def _register_handler(
    name: str, handler: Any, platform: str, api_version: int, *traits: Any
) -> None:
    _jax.register_custom_call_target(name, handler, platform, api_version, *traits)
    if api_version == 1:
        _handlers[name] = handler if isinstance(handler, dict) else {"execute": handler}


def _register_type(name: str, registration: Any) -> None:
    _jax.register_custom_type(name, registration)  # This gives it its id.
    _types.append(registration)


def _find_handlers(name: str) -> dict[str, Any]:
    """jaxlib registers some of its own from C++."""
    found = _handlers.get(name) or _jax.custom_call_targets("cpu").get(name)
    return found if isinstance(found, dict) else {}


def _device_count() -> int:
    if (count := int(jax.config.jax_num_cpu_devices)) >= 0:
        return count
    flags = re.findall(
        r"--xla_force_host_platform_device_count=(\d+)", os.environ.get("XLA_FLAGS", "")
    )
    return int(flags[-1]) if flags else 1


def _process_options() -> dict[str, int]:
    state = distributed.global_state
    if state.num_processes == 1 or state.client is None:
        return {}
    key, count = "xla_lite/cpu_device_count", str(_device_count())
    if state.process_id == 0:
        state.client.key_value_set(key, count, True)
    if (first := state.client.blocking_key_value_get(key, 600_000)) != count:
        raise RuntimeError(
            f"Each process must have the same number of CPU devices, but process 0 has {first} "
            f"and process {state.process_id} has {count}."
        )
    return {"num_nodes": state.num_processes, "node_id": state.process_id}


def _make_client(platform: str) -> Any:
    try:
        if not xla_client.pjrt_plugin_loaded(_NAME):
            api = xla_client.load_pjrt_plugin_dynamically(_NAME, str(_LIBRARY))
            _profiler.register_plugin_profiler(api)
            xla_client.initialize_pjrt_plugin(_NAME)
            # JAX keeps what is registered until there is someone to tell.
            xla_client.register_custom_type_handler("cpu", _register_type)
            xla_client.register_custom_call_handler("cpu", _register_handler)
        options: dict[str, int | str] = {
            "host_hooks": ctypes.addressof(_HOOKS),
            "threads": int(os.environ.get("XLA_LITE_THREADS", "0")),
        }
        if platform == "cpu":
            options |= {"cpu_device_count": _device_count(), **_process_options()}
        else:
            options |= gpu.client_options(platform)
        if timeout := os.environ.get("XLA_LITE_TIMEOUT"):
            options["timeout_ms"] = math.ceil(float(timeout) * 1000)
        return xla_client.make_c_api_client(_NAME, options)
    except (AttributeError, TypeError) as error:
        raise RuntimeError(
            f"xla_lite supports JAX {_SUPPORTED}, and cannot work with {jax.__version__}: {error}. "
            "Set XLA_LITE=0 to use XLA."
        ) from error


_HOOKS = callbacks.make_hooks(_find_handlers, _types)


def replace_cpu_backend() -> None:
    """JAX picks its lowerings by the platform's name, so the plugin takes the name `cpu`."""
    xla_bridge.register_backend_factory(
        "cpu", partial(_make_client, "cpu"), priority=0, fail_quietly=False
    )


def add_gpu_backends() -> None:
    """They take the programs that the CPU does, so they share its lowerings."""
    for name in gpu.PLATFORMS.keys() & (jax.config.jax_platforms or "").split(","):
        xla_bridge.register_backend_factory(name, partial(_make_client, name), fail_quietly=False)
        # The CPU's rule for dots refuses most of their algorithms.
        own = {jax.lax.dot_general_p: mlir._lowerings[jax.lax.dot_general_p]}
        rules: Any = mlir._platform_specific_lowerings
        rules[name] = ChainMap(own, rules["cpu"])
        mlir._platforms_with_donation.append(name)
