"""Takes addresses and accesses apart."""

from __future__ import annotations

from typing import NamedTuple

from anywarp.ir.builder import DELETED, Builder
from anywarp.ir.data import address_terms
from anywarp.ir.types import I64, Int
from anywarp.ir.values import Instruction, Integer, Value, integer
from anywarp.passes.shapes import operation_of

_NO_WRAP = {"sext": "nsw", "zext": "nuw"}


class Place(NamedTuple):
    root: Value
    # What is added to it apart from a constant: values, their extensions and scales.
    terms: frozenset[tuple[Value, str, int]] = frozenset()


def _without_constant(index: Value) -> tuple[Value, str, int]:
    extension, constant = "", 0
    while isinstance(index, Instruction):
        is_exact = not extension or not {"disjoint", _NO_WRAP[extension]}.isdisjoint(index.flags)
        if index.op in _NO_WRAP and not extension:
            extension = "sext" if "nneg" in index.flags else index.op
        elif operation_of(index) == "add" and is_exact and isinstance(index.operands[1], Integer):
            added = index.operands[1]
            constant += added.unsigned if extension == "zext" else added.value
        else:
            break
        index = index.operands[0]
    return index, extension, constant


def locate(pointer: Value) -> tuple[Place, int]:
    """A pointer as a place and a constant number of bytes."""
    total, scales = 0, dict[tuple[Value, str], int]()
    while isinstance(pointer, Instruction) and pointer.op == "getelementptr" and pointer.element:
        constant, terms = address_terms(pointer.element, pointer.operands[1:])
        total += constant
        for index, scale in terms:
            value, extension, added = (
                _without_constant(index) if index.type == I64 else (index, "sext", 0)
            )
            scales[value, extension] = scales.get((value, extension), 0) + scale
            total += added * scale
        pointer = pointer.operands[0]
    return Place(pointer, frozenset((*term, scale) for term, scale in scales.items())), total


def access_in_pieces(
    builder: Builder, access: Instruction, size: int, unit: int, spread: int = 1
) -> Value:
    """Loads or stores `size` bytes, `unit` at a time. The pieces lie `spread` units apart."""
    piece, whole, is_store = Int(8 * unit), Int(8 * size), access.op == "store"
    total = builder.reinterpret(access.operands[0], whole) if is_store else integer(whole, 0)
    for offset in range(0, size, unit):
        address = builder.offset(access.address, offset * spread)
        if is_store:
            bits = builder.resize(builder.binary("lshr", total, 8 * offset), piece)
            part = builder.store(bits, address, unit)
        else:
            part = builder.load(piece, address, unit)
            shifted = builder.binary("shl", builder.resize(part, whole), 8 * offset)
            total = builder.binary("or", shifted, total)
        part.flags, part.ordering = access.flags, access.ordering
    return DELETED if is_store else builder.reinterpret(total, access.type)
