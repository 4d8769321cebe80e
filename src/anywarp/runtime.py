"""The native runtime, through ctypes, which releases the GIL for each call."""

from __future__ import annotations

import ctypes
from functools import cache

from anywarp import installation
from anywarp.errors import AnywarpError

NOT_READY = 600
COPY_ANY_WAY = 4


class CudaError(AnywarpError):
    """A call to the runtime failed. `code` is its cudaError_t, and `name` that code's name."""

    def __init__(self, code: int, detail: str = "") -> None:
        self.code, self.name = code, _text("cudaGetErrorName", code)
        super().__init__(f"{detail or _text('cudaGetErrorString', code)} ({self.name})")


class KernelFault(CudaError):
    """A kernel made an illegal access, failed an assertion or trapped."""


@cache
def library() -> ctypes.CDLL:
    installation.build_id()  # Says what to do if the native parts are missing.
    return ctypes.CDLL(str(installation.RUNTIME))


def _text(function: str, *arguments: int) -> str:
    query = library()[function]
    query.restype = ctypes.c_char_p
    text: bytes = query(*arguments)
    return text.decode(errors="replace")


def take_message() -> str:
    """What the runtime last printed about an error, once."""
    return _text("anywarpTakeMessage")


def list_devices() -> list[tuple[str, str]]:
    """Each device's selector and description, as the runtime itself finds them."""
    rows = (line.partition("\t") for line in _text("anywarpListDevices").splitlines())
    return [(selector, description) for selector, _, description in rows]
