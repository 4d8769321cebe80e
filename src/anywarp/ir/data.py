"""Turns a constant into the bytes it occupies in memory."""

from __future__ import annotations

import struct
from dataclasses import dataclass, field

from anywarp.errors import UnsupportedError
from anywarp.ir.printer import constant_text
from anywarp.ir.types import F32, Float, Sequence, Struct, Type
from anywarp.ir.values import (
    CAST_OPS,
    Aggregate,
    Expression,
    Integer,
    Literal,
    Symbol,
    Value,
    unescape,
)


@dataclass(frozen=True)
class Relocation:
    """Eight bytes at `offset` that hold the address of `symbol` plus `addend`."""

    offset: int
    symbol: str
    addend: int


@dataclass
class Image:
    """The start of a constant's bytes; the rest are zero."""

    data: bytearray = field(default_factory=bytearray)
    relocations: list[Relocation] = field(default_factory=list)

    def write(self, offset: int, data: bytes) -> None:
        self.data += bytes(max(offset + len(data) - len(self.data), 0))
        self.data[offset : offset + len(data)] = data


def image_of(constant: Value) -> Image:
    image = Image()
    _write(image, 0, constant)
    return image


def _write(image: Image, offset: int, value: Value) -> None:
    if isinstance(value, Aggregate):
        for index, element in enumerate(value.elements):
            _write(image, offset + value.type.offset_of(index), element)
    elif isinstance(value, Literal):
        if value.text.startswith('c"'):
            image.write(offset, unescape(value.text[2:-1]))
        elif isinstance(value.type, Float) and not value.text[0].isalpha():
            image.write(offset, _float_bytes(value))
    else:
        address = split_address(value)
        if address is None:
            raise UnsupportedError(f"the initialiser '{constant_text(value)}'")
        symbol, number = address
        if symbol:
            image.relocations.append(Relocation(offset, symbol, number))
        else:
            size = value.type.size
            image.write(offset, (number % (1 << 8 * size)).to_bytes(size, "little"))


def _float_bytes(value: Literal) -> bytes:
    text = value.text
    if text[:3] in ("0xH", "0xR"):
        return bytes.fromhex(text[3:])[::-1]
    if text[:3] in ("0xK", "0xL"):
        raise UnsupportedError("long double in device code")
    wide = (
        int(text, 16).to_bytes(8, "little") if text[:2] == "0x" else struct.pack("<d", float(text))
    )
    return struct.pack("<f", *struct.unpack("<d", wide)) if value.type == F32 else wide


def split_address(value: Value) -> tuple[str, int] | None:
    """A constant as a symbol (or none) plus a number, if it is that simple."""
    if isinstance(value, Integer):
        return "", value.value
    if isinstance(value, Literal):
        return "", 0
    if isinstance(value, Symbol):
        return value.name, 0
    if isinstance(value, Expression) and value.op in CAST_OPS:
        return split_address(value.operands[0])
    if isinstance(value, Expression) and value.element is not None:
        base = split_address(value.operands[0])
        constant, variable = address_terms(value.element, list(value.operands[1:]))
        if base and not variable:
            return base[0], base[1] + constant
    return None


def address_terms(element: Type, indices: list[Value]) -> tuple[int, list[tuple[Value, int]]]:
    """A getelementptr's offset: constant bytes, and each other index with its scale."""
    constant, variable = 0, []
    for position, index in enumerate(indices):
        if position and isinstance(element, Struct):
            assert isinstance(index, Integer)
            constant += element.offset_of(index.value)
            element = element.fields[index.value]
            continue
        if position:
            assert isinstance(element, Sequence)
            element = element.element
        if isinstance(index, Integer):
            constant += index.value * element.size
        else:
            variable.append((index, element.size))
    return constant, variable
