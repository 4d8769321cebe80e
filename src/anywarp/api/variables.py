"""A module's __device__ and __constant__ variables."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from anywarp.api.arrays import copy_bytes
from anywarp.api.device import Device, get_device
from anywarp.api.image import Image


class Variables(Mapping[str, Any]):
    """Reading gives a copy of the value on the current device, and assigning writes it there."""

    def __init__(self, image: Callable[[], Image]) -> None:
        self._image = image

    def __iter__(self) -> Iterator[str]:
        return iter(self._image().named_variables())

    def __len__(self) -> int:
        return len(self._image().named_variables())

    def _find(self, name: str) -> tuple[NDArray[Any], int]:
        """Room for a variable's value, and its address."""
        image = self._image()
        if name not in (known := image.named_variables()):
            raise KeyError(f"the module has no variable '{name}'; it has {sorted(known)}")
        symbol, type_ = known[name]
        return np.zeros((), type_.dtype), image.address(symbol, get_device())

    def __getitem__(self, name: str) -> Any:
        value, address = self._find(name)
        copy_bytes(get_device(), value.ctypes.data, address, value.nbytes)
        # A write to the copy would be lost without a word.
        value.flags.writeable = False
        return value[()]

    def __setitem__(self, name: str, given: ArrayLike) -> None:
        value, address = self._find(name)
        is_record = value.dtype.fields is not None and not isinstance(given, np.ndarray | np.void)
        np.copyto(value, np.array(given, value.dtype) if is_record else given)
        copy_bytes(get_device(), address, value.ctypes.data, value.nbytes)


def carry_over(old: Image, new: Image, device: Device) -> None:
    """Gives a new compilation the values that the old one's variables have reached."""
    places = [
        (old.address(symbol, device), new.address(symbol, device), variable.content.size)
        for symbol, variable in old.variables.items()
        if symbol in new.variables and not symbol.startswith(("__anywarp", "."))
    ]
    device.synchronize()
    for source, target, size in places:
        value = np.zeros(size, "u1")
        copy_bytes(device, value.ctypes.data, source, size)
        # A pointer from one variable into another must follow it.
        words = value[: size - size % 8].view("u8")
        before = words.copy()
        for start, moved, length in places:
            inside = (before >= start) & (before <= start + length)
            words[inside] = before[inside] - np.uint64(start) + np.uint64(moved)
        copy_bytes(device, target, value.ctypes.data, size)
