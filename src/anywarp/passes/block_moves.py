"""A copy or fill of a few words is cheaper as loads and stores, which other passes can also see
through. So is any that touches private memory, whose layout those passes may change."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import partial

from anywarp.ir.builder import DELETED, Builder, rewrite
from anywarp.ir.module import Module
from anywarp.ir.types import I64, Int
from anywarp.ir.values import Instruction, Integer, Value, integer
from anywarp.passes.base import Pass, the_kernel
from anywarp.passes.intrinsics import stem_of
from anywarp.passes.utilities import alignment_at, is_private_origin, origins

_MOST_UNROLLED, _LARGEST_UNIT = 16, 8


def _stated_alignment(call: Instruction, position: int) -> int:
    found = re.search(r"align (\d+)", "".join(call.site.argument_attributes[position:][:1]))
    return int(found[1]) if found else 1


def _known_multiple(length: Value) -> int:
    if isinstance(length, Integer):
        return length.value
    if isinstance(length, Instruction) and length.op in ("shl", "mul", "add"):
        left, right = length.operands
        if isinstance(right, Integer) and length.op == "add":
            return alignment_at(_known_multiple(left) & -_known_multiple(left), right.value)
        if isinstance(right, Integer):
            return 1 << right.value if length.op == "shl" else right.value
    return 1


def expand_move(always: bool, builder: Builder, call: Instruction) -> Value | None:
    kind = stem_of(call.callee_name).removesuffix(".inline")
    if kind not in ("memcpy", "memmove", "memset"):
        return None
    target, source, length = call.operands[:3]
    pointers = [target] if kind == "memset" else [target, source]
    alignment = min(_LARGEST_UNIT, *(_stated_alignment(call, i) for i in range(len(pointers))))
    unit = alignment_at(alignment, _known_multiple(length))
    word = Int(8 * unit)

    def read(offset: Value | int) -> Value:
        if kind == "memset":
            return builder.mul(builder.resize(source, word), int("01" * unit, 16))
        return builder.load(word, builder.offset(source, offset), unit)

    if isinstance(length, Integer) and length.value <= _MOST_UNROLLED * unit:
        for offset, value in [(at, read(at)) for at in range(0, length.value, unit)]:
            builder.store(value, builder.offset(target, offset), unit)
        return DELETED
    is_private = any(map(is_private_origin, set().union(*map(origins, pointers))))
    if not always and (kind == "memmove" or not is_private):
        return None
    count = builder.binary("udiv", builder.resize(length, I64), integer(I64, unit))
    with builder.when(builder.compare("ne", count, 0)), builder.counting(count) as index:
        if kind == "memmove":
            from_end = builder.binary("sub", builder.add(count, -1), index)
            index = builder.select(builder.compare("ugt", target, source), from_end, index)
        place = builder.mul(index, unit)
        builder.store(read(place), builder.offset(target, place), unit)
    return DELETED


@dataclass(frozen=True)
class ExpandBlockMoves(Pass):
    name = "block-moves"
    # For a target that has no such functions at all.
    always: bool = False

    def apply(self, module: Module) -> None:
        rewrite(module, the_kernel(module), partial(expand_move, self.always))
