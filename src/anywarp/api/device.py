"""Devices, and which one is current."""

from __future__ import annotations

import ctypes
import os
import threading
from contextvars import ContextVar
from typing import Any, ClassVar

from anywarp import runtime
from anywarp.runtime import CudaError, KernelFault

_chosen: ContextVar[tuple[Device, ...]] = ContextVar("anywarp.device", default=())


class Device:
    """A device, named as for ANYWARP_DEVICE. `with device:` makes it current."""

    _open: ClassVar[dict[int, Device]] = {}
    _lock: ClassVar = threading.Lock()
    default: ClassVar[Device | None] = None

    ordinal: int
    name: str
    kind: str
    # Counts the faults, each of which destroys all that lived on the device.
    generation: int
    uses_host_memory: bool

    def __new__(cls, selector: str = "") -> Device:
        ordinal, kind, name = ctypes.c_int(), *(ctypes.c_char_p() for _ in range(2))
        found = map(ctypes.byref, (ordinal, kind, name))
        with cls._lock:
            if code := runtime.library().anywarpOpenDevice(selector.encode(), *found):
                raise CudaError(code, runtime.take_message())
            if ordinal.value not in cls._open:
                self = cls._open[ordinal.value] = super().__new__(cls)
                self.ordinal, self.generation = ordinal.value, 0
                self.kind, self.name = ((text.value or b"").decode() for text in (kind, name))
                # The checker knows the exact bounds only of memory that it has allocated.
                is_checked = os.environ.get("ANYWARP_CHECK", "0") not in ("", "0")
                self.uses_host_memory = self.kind.startswith("cpu") and not is_checked
            return cls._open[ordinal.value]

    @classmethod
    def opened(cls) -> list[Device]:
        return list(cls._open.values())

    def __repr__(self) -> str:
        return f"<anywarp.Device {self.kind}: {self.name}>"

    def __enter__(self) -> Device:
        _chosen.set((*_chosen.get(), self))
        return self

    def __exit__(self, *_: object) -> None:
        _chosen.set(_chosen.get()[:-1])

    def synchronize(self) -> None:
        """Waits for all its work."""
        self.call("cudaDeviceSynchronize")

    def attempt(self, function: str, *arguments: Any) -> int:
        """Calls the runtime for this device, and returns the code."""
        library = runtime.library()
        code: int = library.cudaSetDevice(self.ordinal) or getattr(library, function)(*arguments)
        return code

    def call(self, function: str, *arguments: Any) -> None:
        if code := self.attempt(function, *arguments):
            raise self.failure(code)

    def create(self, function: str, *arguments: Any) -> int:
        """Calls a function whose first parameter receives a handle or an address."""
        made = ctypes.c_void_p()
        self.call(function, ctypes.byref(made), *arguments)
        return made.value or 0

    def failure(self, code: int) -> CudaError:
        """The exception for a code. After a fault, resets a CPU device so that it works again."""
        message = runtime.take_message()
        with self._lock:
            if not runtime.library().anywarpHasFaulted(self.ordinal):
                return CudaError(code, message)
            # A GPU's driver refuses the process any further work, even after a reset.
            if self.kind.startswith("cpu"):
                self.generation += 1
                self.attempt("cudaDeviceReset")
        return KernelFault(code, message)


class Resource:
    """Something that lives on one device, until it is collected or a kernel faults there."""

    _destroyer: ClassVar[str]

    def __init__(self, device: Device, handle: int) -> None:
        self.device, self._handle, self._generation = device, handle, device.generation

    @property
    def handle(self) -> int:
        if self._generation != self.device.generation:
            raise ValueError(f"this {type(self).__name__} was lost when a kernel faulted")
        return self._handle

    def __del__(self) -> None:
        if getattr(self, "_handle", 0) and self._generation == self.device.generation:
            # This may interrupt a call that has just selected another device.
            library, selected = runtime.library(), ctypes.c_int()
            library.cudaGetDevice(ctypes.byref(selected))
            self.device.attempt(self._destroyer, ctypes.c_void_p(self._handle))
            library.cudaSetDevice(selected)


def devices() -> list[str]:
    """The selectors of the devices that are present, such as `cpu:0`."""
    return [selector for selector, _ in runtime.list_devices() if ":" in selector]


def get_device() -> Device:
    if chosen := _chosen.get():
        return chosen[-1]
    if Device.default is None:
        Device.default = Device()
    return Device.default


def set_device(device: Device | str) -> None:
    """Sets the device for all threads, outside any `with device:`."""
    Device.default = Device(device) if isinstance(device, str) else device
