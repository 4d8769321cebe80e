"""Checks a Python value against one parameter of a kernel."""

from __future__ import annotations

import struct
from numbers import Real
from typing import Any

import numpy as np

from anywarp.api.buffers import Buffer
from anywarp.api.c_types import CType, leaves

_BYTES = ("|i1", "|u1", "|S1")
_FORMATS = {"b1": "?", "f2": "e", "f4": "f", "f8": "d"}
_FORMATS |= {f"i{struct.calcsize(code)}": code for code in "bhiq"}
_FORMATS |= {f"u{struct.calcsize(code)}": code for code in "BHIQ"}


def _pack_number(kind: str, value: Any) -> bytes:
    code = _FORMATS.get(kind[1:])
    if code is None:
        raise TypeError("it needs a NumPy value of its own dtype")
    wants_real = code in "efd"
    kinds: tuple[type, ...] = (int, np.integer, np.bool_, *([float, Real] if wants_real else []))
    is_right_kind = isinstance(value, kinds)
    if not is_right_kind:
        wanted = "a number" if wants_real else "an integer"
        raise TypeError(f"it needs {wanted}, not {type(value).__name__}")
    try:
        return struct.pack(f"<{code}", float(value) if wants_real else int(value))
    except (struct.error, OverflowError):
        raise TypeError(f"{value} is out of its range") from None


def _flattened(value: object) -> list[object]:
    if isinstance(value, complex | np.complexfloating):
        return [value.real, value.imag]
    if isinstance(value, tuple | list):
        return [leaf for part in value for leaf in _flattened(part)]
    return [value]


class Parameter:
    """`dtype` is that of the value, or for a pointer that of an array's elements."""

    def __init__(self, name: str, type_: CType, is_local: bool = False) -> None:
        # OpenCL's pointers to local memory travel as offsets.
        self.is_local = is_local
        type_ = CType(f"local {type_.spelling}", np.dtype("u8"), 8) if is_local else type_
        self.name, self._type, self._target = name, type_, type_.pointee or type_
        self.is_pointer = type_.pointee is not None
        self.may_write = self.is_pointer and not self._target.is_const
        self.dtype = self._target.dtype
        self._leaves = leaves(self.dtype) if self.dtype is not None else ()
        # The commonest case skips the checks that it cannot fail.
        code = _FORMATS.get(self.dtype.str[1:]) if self.dtype is not None else None
        self._plain_type = (float if code in "efd" else int) if code else None
        self._pack_plain = struct.Struct(f"<{code or ''}").pack
        self._known_to_fit: set[np.dtype[Any]] = set()

    def __repr__(self) -> str:
        return f"{self._type.spelling} {self.name}".rstrip()

    def _fits(self, dtype: np.dtype[Any]) -> bool:
        if self.dtype is None:
            return not dtype.hasobject
        if self._target.spelling.removeprefix("const ") == "char":
            return dtype.str in _BYTES
        return dtype.itemsize == self.dtype.itemsize and leaves(dtype) == self._leaves

    def _fits_as_members(self, dtype: np.dtype[Any], nbytes: int) -> bool:
        """Whether plain numbers can stand for a type like float4, which holds only those."""
        assert self.dtype is not None
        size, kinds = self.dtype.itemsize, {kind for _, kind in self._leaves}
        is_dense = dtype.itemsize * len(self._leaves) == size
        return (
            is_dense and [(0, kind) for kind in kinds] == list(leaves(dtype)) and not nbytes % size
        )

    def check(self, buffer: Buffer) -> None:
        if buffer.dtype not in self._known_to_fit:
            if self._fits(buffer.dtype):
                self._known_to_fit.add(buffer.dtype)
            elif self.dtype is None or not self._fits_as_members(buffer.dtype, buffer.nbytes):
                raise TypeError(f"it needs an array of {self.dtype}, not of {buffer.dtype}")
        if not buffer.is_contiguous:
            raise TypeError("it needs a C-contiguous array")
        if self.may_write and not buffer.is_writable:
            raise TypeError("the array is read-only, and the pointer is not to const")
        if buffer.address % self._target.alignment and buffer.nbytes:
            raise TypeError(f"it needs an array aligned to {self._target.alignment} bytes")

    def pack(self, value: object) -> bytes:
        """The bytes of a value that is not passed by pointer."""
        if type(value) is self._plain_type:
            try:
                return self._pack_plain(value)
            except (struct.error, OverflowError):
                raise TypeError(f"{value} is out of its range") from None
        assert self.dtype is not None
        if self.dtype.fields is None and not isinstance(value, np.ndarray | np.void):
            return _pack_number(self.dtype.str, value)
        if isinstance(value, np.ndarray | np.void):
            is_one = value.size == 1 and self._fits(value.dtype)
            has_size = value.nbytes == self.dtype.itemsize
            if not (is_one or (has_size and self._fits_as_members(value.dtype, value.nbytes))):
                raise TypeError(
                    f"it needs one value of {self.dtype}, not {value.dtype}{value.shape}"
                )
            return value.tobytes()
        numbers, data = _flattened(value), bytearray(self.dtype.itemsize)
        if len(numbers) != len(self._leaves):
            raise TypeError(
                f"it needs a structured scalar, or {len(self._leaves)} numbers in a tuple"
            )
        for number, (offset, kind) in zip(numbers, self._leaves, strict=True):
            packed = _pack_number(kind, number)
            data[offset : offset + len(packed)] = packed
        return bytes(data)
