"""What the GPU platforms need besides JAX."""

import ctypes
import importlib.util
import os
from pathlib import Path

# By JAX's name, the plugin's.
PLATFORMS = {"xla_lite_gpu": "gpu", "xla_lite_gpu_sim": "gpu-sim"}
# The fields of DeviceCounters.
_COUNTERS = (
    "bytes_to_device bytes_to_host bytes_copied_for_donation allocations bytes_in_use launches "
    "graph_launches library_calls library_bytes"
).split()
_counters = {name: ctypes.POINTER(ctypes.c_int64)() for name in PLATFORMS}


def client_options(platform: str) -> dict[str, int | str]:
    """It also points the plugin at NVIDIA's wheels, unless the user has named a toolkit."""
    nvidia = importlib.util.find_spec("nvidia")
    for folder in (nvidia and nvidia.submodule_search_locations) or []:
        if Path(folder, "cu13/bin/ptxas").exists():
            os.environ.setdefault("XLA_LITE_CUDA_DIR", str(Path(folder, "cu13")))
    return {"platform": PLATFORMS[platform], "counters": ctypes.addressof(_counters[platform])}


def read_counters(platform: str) -> dict[str, int]:
    if not _counters.get(platform):
        raise ValueError(f"{platform} is not a GPU platform of xla_lite that JAX has started")
    return {name: _counters[platform][i] for i, name in enumerate(_COUNTERS)}
