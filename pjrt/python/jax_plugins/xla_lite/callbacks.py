"""The Python side of `HostHooks` in pjrt/ffi_calls.h. ctypes takes the GIL for each call."""

import ctypes
import math
import traceback
from collections.abc import Callable, Sequence
from ctypes import CFUNCTYPE, POINTER, c_char_p, c_int32, c_int64, c_size_t, c_void_p
from typing import Any

import ml_dtypes
import numpy as np

_STAGES = ("instantiate", "prepare", "initialize", "execute")
_TOKEN = 17
# By the FFI's numbers, with `-` for what is not an element type.
_DTYPES = (
    "- bool int8 int16 int32 int64 uint8 uint16 uint32 uint64 float16 float32 float64 - - "
    "complex64 bfloat16 - complex128 float8_e5m2 float8_e4m3fn int4 uint4 float8_e4m3b11fnuz "
    "float8_e5m2fnuz float8_e4m3fnuz int2 uint2 float8_e4m3 float8_e3m4 int1 uint1 float4_e2m1fn "
    "float8_e8m0fnu - float6_e3m2fn float6_e2m3fn float8_e5m3fnu"
).split()


class _Buffer(ctypes.Structure):
    _fields_ = (
        ("header", c_void_p * 2),
        ("type", c_int32),
        ("data", c_void_p),
        ("rank", c_int64),
        ("sizes", POINTER(c_int64)),
    )


class _Buffers(ctypes.Structure):
    _fields_ = (
        ("header", c_void_p * 2),
        ("count", c_int64),
        ("kinds", c_void_p),
        ("buffers", POINTER(POINTER(_Buffer))),
    )


_Fail = CFUNCTYPE(None, c_void_p, c_char_p)
_FindHandlers = CFUNCTYPE(None, c_void_p, c_size_t, POINTER(c_void_p))
_FindDeleter = CFUNCTYPE(c_void_p, c_int64)
_CallPython = CFUNCTYPE(
    None, ctypes.py_object, POINTER(_Buffers), POINTER(_Buffers), _Fail, c_void_p
)


class Hooks(ctypes.Structure):
    _fields_ = (
        ("find_handlers", _FindHandlers),
        ("find_deleter", _FindDeleter),
        ("call_python", _CallPython),
    )


_capsule_name = ctypes.PYFUNCTYPE(c_char_p, ctypes.py_object)(
    ("PyCapsule_GetName", ctypes.pythonapi)
)
_capsule_pointer = ctypes.PYFUNCTYPE(c_void_p, ctypes.py_object, c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def _address(capsule: Any) -> int:
    return int(_capsule_pointer(capsule, _capsule_name(capsule)))


def _views(buffers: Any) -> list[Any]:
    """An array on the run's own memory for each buffer, and None for a token."""
    views: list[Any] = []
    for i in range(buffers.count):
        buffer = buffers.buffers[i].contents
        if buffer.type == _TOKEN:
            views.append(None)
            continue
        name = _DTYPES[buffer.type]
        dtype, shape = np.dtype(getattr(ml_dtypes, name, name)), buffer.sizes[: buffer.rank]
        memory = (ctypes.c_char * (math.prod(shape) * dtype.itemsize)).from_address(
            buffer.data or 1
        )
        views.append(np.frombuffer(memory, dtype).reshape(shape))
    return views


def _call_python(function: Any, arguments: Any, results: Any, fail: Any, failure: int) -> None:
    try:
        # The function may keep its arguments for longer than the run keeps their memory.
        copies = [x if x is None else x.copy() for x in _views(arguments.contents)]
        for copy in copies:
            if copy is not None:
                copy.flags.writeable = False
        for view, value in zip(_views(results.contents), function(*copies), strict=True):
            if view is not None:
                view[...] = np.asarray(value)
    except BaseException:  # It must not be lost in ctypes, even if it is Ctrl-C.
        fail(
            failure,
            f"CpuCallback error calling callback: {traceback.format_exc()}".encode(
                errors="replace"
            ),
        )


def make_hooks(handlers_of: Callable[[str], dict[str, Any]], types: Sequence[Any]) -> Hooks:
    """`handlers_of` gives a target's capsules by stage. `types` are register_ffi_type's."""

    def find_handlers(name: int, size: int, stages: Any) -> None:
        found = handlers_of(ctypes.string_at(name, size).decode(errors="replace"))
        for i, stage in enumerate(_STAGES):
            if found.get(stage) is not None:
                stages[i] = _address(found[stage])

    def find_deleter(wanted: int) -> int | None:
        for entry in types:
            if (
                isinstance(entry, dict)
                and c_int64.from_address(_address(entry["type_id"])).value == wanted
            ):
                return (c_void_p * 3).from_address(_address(entry["type_info"]))[2]
        return None

    return Hooks(
        _FindHandlers(find_handlers), _FindDeleter(find_deleter), _CallPython(_call_python)
    )
