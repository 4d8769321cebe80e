"""What a launch must know about an array, whichever library it comes from."""

from __future__ import annotations

import ctypes
from collections.abc import Sequence
from ctypes import POINTER, c_int32, c_int64, c_uint8, c_uint16, c_uint64, c_void_p
from math import prod
from typing import Any, NamedTuple

import numpy as np

from anywarp.api.arrays import DeviceArray
from anywarp.api.c_types import BFLOAT16
from anywarp.api.device import Device


class Buffer(NamedTuple):
    address: int
    nbytes: int
    dtype: np.dtype[Any]
    is_contiguous: bool
    is_writable: bool
    on_host: bool
    # Whatever keeps the memory alive.
    owner: object


class _Tensor(ctypes.Structure):
    """DLPack's DLTensor."""

    _fields_ = (
        ("data", c_void_p),
        ("device_type", c_int32),
        ("device_id", c_int32),
        ("ndim", c_int32),
        ("code", c_uint8),
        ("bits", c_uint8),
        ("lanes", c_uint16),
        ("shape", POINTER(c_int64)),
        ("strides", POINTER(c_int64)),
        ("byte_offset", c_uint64),
    )


_DLPACK_HOST = (1, 3, 11)  # Plain, and pinned by CUDA or by ROCm.
_DLPACK_DEVICES = {2: "nvidia", 13: "nvidia", 10: "amd"}
_DLPACK_KINDS = {0: "i", 1: "u", 2: "f", 5: "c", 6: "b"}
_DLPACK_BFLOAT, _LEGACY_STREAM = 4, 1
_capsule_pointer = ctypes.PYFUNCTYPE(c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def _is_contiguous(shape: Sequence[int], strides: Sequence[int] | None, unit: int) -> bool:
    if strides is None or 0 in shape:
        return True
    steps = enumerate(zip(shape, strides, strict=True))
    return all(size == 1 or step == unit * prod(shape[axis + 1 :]) for axis, (size, step) in steps)


def _require_kind(device: Device, kind: str | None) -> None:
    if kind != device.kind:
        raise TypeError(
            f"it lies on {kind or 'another'} device, and the launch is on {device.kind}"
        )


def _from_dlpack(array: Any, device: Device) -> Buffer:
    place = array.__dlpack_device__()[0]
    if place not in _DLPACK_HOST:
        _require_kind(device, _DLPACK_DEVICES.get(place))
    # With no stream named, the producer orders its work before the legacy default stream.
    try:
        capsule = array.__dlpack__()
    except (BufferError, RuntimeError) as error:
        raise TypeError(f"it cannot be shared through DLPack: {error}") from None
    tensor = _Tensor.from_address(_capsule_pointer(capsule, b"dltensor"))
    if tensor.lanes != 1 or not (tensor.code in _DLPACK_KINDS or tensor.code == _DLPACK_BFLOAT):
        raise TypeError(f"its DLPack type {tensor.code} is not supported")
    kind = _DLPACK_KINDS.get(tensor.code)
    dtype = np.dtype(f"{kind}{tensor.bits // 8}") if kind else BFLOAT16
    shape = tensor.shape[: tensor.ndim] if tensor.ndim else []
    strides = tensor.strides[: tensor.ndim] if tensor.strides else None
    address, nbytes = (tensor.data or 0) + tensor.byte_offset, prod(shape) * dtype.itemsize
    is_contiguous = _is_contiguous(shape, strides, 1)
    return Buffer(address, nbytes, dtype, is_contiguous, True, place in _DLPACK_HOST, capsule)


def _from_cuda_interface(array: Any, device: Device) -> Buffer:
    _require_kind(device, "nvidia")
    facts = array.__cuda_array_interface__
    if facts.get("mask") is not None:
        raise TypeError("it has a mask")
    if facts.get("stream") not in (None, _LEGACY_STREAM):
        ctypes.CDLL("libcuda.so.1").cuStreamSynchronize(c_void_p(facts["stream"]))
    dtype = np.dtype(facts["descr"] if "V" in facts["typestr"] else facts["typestr"])
    (address, is_read_only), shape = facts["data"], facts["shape"]
    is_contiguous = _is_contiguous(shape, facts.get("strides"), dtype.itemsize)
    nbytes = prod(shape) * dtype.itemsize
    return Buffer(address, nbytes, dtype, is_contiguous, not is_read_only, False, array)


def buffer_of(array: object, device: Device) -> Buffer:
    """Raises TypeError for what is no array, or is out of the device's reach."""
    if isinstance(array, np.ndarray):
        flags = array.flags
        return Buffer(
            array.ctypes.data,
            array.nbytes,
            array.dtype,
            flags.c_contiguous,
            flags.writeable,
            True,
            array,
        )
    if isinstance(array, DeviceArray):
        if array.device is not device:
            raise TypeError(f"it lies on {array.device}, and the launch is on {device}")
        return Buffer(array.address, array.nbytes, array.dtype, True, True, False, array)
    if hasattr(array, "__dlpack__"):
        return _from_dlpack(array, device)
    if hasattr(array, "__cuda_array_interface__"):
        return _from_cuda_interface(array, device)
    raise TypeError(f"it needs an array, not {type(array).__name__}")
