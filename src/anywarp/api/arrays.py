"""Arrays that stay on a device between launches."""

from __future__ import annotations

from ctypes import c_size_t, c_void_p
from math import prod
from operator import index
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from anywarp.api.device import Device, Resource, get_device
from anywarp.runtime import COPY_ANY_WAY

Shape = int | tuple[int, ...]


def copy_bytes(device: Device, target: int, source: int, count: int) -> None:
    if count:
        device.call("cudaMemcpy", c_void_p(target), c_void_p(source), c_size_t(count), COPY_ANY_WAY)


class DeviceArray(Resource):
    """A C-contiguous array in the current device's memory. See `empty`, `zeros` and `to_device`."""

    _destroyer = "cudaFree"

    def __init__(self, shape: Shape, dtype: DTypeLike) -> None:
        self.shape = (
            tuple(map(index, shape)) if isinstance(shape, tuple | list) else (index(shape),)
        )
        self.dtype = np.dtype(dtype)
        if self.dtype.hasobject or min(self.shape, default=0) < 0:
            raise ValueError(f"a device cannot hold an array of {self.dtype} with shape {shape}")
        self.size = prod(self.shape)
        self.nbytes = self.size * self.dtype.itemsize
        if self.nbytes >> 63:
            raise ValueError(f"an array of shape {shape} is too big")
        device = get_device()
        super().__init__(device, device.create("cudaMalloc", c_size_t(self.nbytes)))

    def __repr__(self) -> str:
        return f"<anywarp.DeviceArray {self.dtype}{list(self.shape)} on {self.device.kind}>"

    def __len__(self) -> int:
        return self.shape[0]

    @property
    def address(self) -> int:
        """Its address on the device, for a struct's pointer field."""
        return self.handle

    def get(self) -> NDArray[Any]:
        """A copy on the host, made once earlier work on the device is done."""
        result = np.empty(self.shape, self.dtype)
        copy_bytes(self.device, result.ctypes.data, self.address, self.nbytes)
        return result

    def set(self, values: ArrayLike) -> None:
        """Assigns values, which are broadcast and converted as by `numpy.copyto`."""
        staged = np.empty(self.shape, self.dtype)
        np.copyto(staged, values)
        copy_bytes(self.device, self.address, staged.ctypes.data, self.nbytes)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("a DeviceArray becomes a NumPy array only by copying")
        return np.asarray(self.get(), dtype)

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        if self.device.kind != "nvidia":
            raise AttributeError("only an array on an NVIDIA GPU has __cuda_array_interface__")
        layout = {"shape": self.shape, "typestr": self.dtype.str, "descr": self.dtype.descr}
        return {**layout, "data": (self.address, False), "stream": 1, "version": 3}


def empty(shape: Shape, dtype: DTypeLike = np.float32) -> DeviceArray:
    return DeviceArray(shape, dtype)


def zeros(shape: Shape, dtype: DTypeLike = np.float32) -> DeviceArray:
    array = DeviceArray(shape, dtype)
    if array.nbytes:
        array.device.call("cudaMemset", c_void_p(array.address), 0, c_size_t(array.nbytes))
    return array


def to_device(values: ArrayLike, dtype: DTypeLike | None = None) -> DeviceArray:
    source = np.asarray(values, dtype, order="C")
    array = DeviceArray(source.shape, source.dtype)
    copy_bytes(array.device, array.address, source.ctypes.data, array.nbytes)
    return array
