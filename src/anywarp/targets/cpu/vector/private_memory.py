"""Each lane needs its own copy of a thread's arrays, in the block's scratch memory.

Where every use of an array can be seen, the copies are interleaved: element `i` of all lanes lies
side by side, so that an index which the lanes share makes one vector access.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import partial

from anywarp.ir.builder import Builder, inserting, rewrite
from anywarp.ir.module import Function, Module
from anywarp.ir.types import CACHE_LINE, I32, I64, PTR, Type, align_up, bit_width
from anywarp.ir.values import Instruction, Value, is_undefined
from anywarp.passes.addresses import access_in_pieces
from anywarp.passes.base import record_fact, the_kernel
from anywarp.passes.inductions import byte_offset
from anywarp.passes.primitives import BARRIERS, GANG, SCRATCH
from anywarp.passes.utilities import alignment_at, origins, take_slots
from anywarp.targets.cpu.vector.layout import Layout

_LARGEST_UNIT = 8


@dataclass(eq=False)
class _Family:
    """Arrays that share a layout, because some pointer may lead into any of them."""

    # The bytes of one lane that stay together; 0 if whole copies must.
    unit: int = _LARGEST_UNIT
    members: set[Value] = field(default_factory=set)


def _families(kernel: Function, slots: list[Instruction]) -> dict[Value, _Family]:
    """The family of each pointer into private memory."""
    users, families = kernel.users(), dict[Value, _Family]()
    for slot in slots:
        family, pending = _Family(), list[Value]([slot])
        while pending:
            pointer = pending.pop()
            if other := families.get(pointer):
                family.unit = min(family.unit, other.unit)
                family.members |= other.members
            elif pointer not in family.members:
                family.members.add(pointer)
                for user in users[pointer]:
                    if user.op in ("getelementptr", "phi", "select", "freeze"):
                        pending.append(user)
                    else:
                        family.unit = min(family.unit, _unit_allowed(user, pointer))
        families.update(dict.fromkeys(family.members, family))
    for pointer, family in families.items():
        assert isinstance(pointer, Instruction)
        is_merge = pointer.op in ("phi", "select")
        if is_merge and not all(o in families or is_undefined(o) for o in origins(pointer)):
            family.unit = 0
    return families


def _unit_allowed(user: Instruction, pointer: Value) -> int:
    if user.op == "icmp":
        return _LARGEST_UNIT if origins(user.operands[0]) == origins(user.operands[1]) else 0
    if user.op not in ("load", "store") or (user.op == "store" and user.operands[0] is pointer):
        return 0
    type_ = user.accessed_type
    return alignment_at(user.align or type_.alignment, _stored_bytes(type_))


def _stored_bytes(type_: Type) -> int:
    return (bit_width(type_) + 7) // 8


def _interleave(
    families: dict[Value, _Family], width: int, builder: Builder, each: Instruction
) -> Value | None:
    is_access = each.op in ("load", "store")
    family = families.get(each.address if is_access else each)
    if family is None or not family.unit:
        return None
    if each.op == "getelementptr":
        return builder.offset(each.operands[0], builder.mul(byte_offset(builder, each), width))
    if is_access:
        each.flags, each.ordering, each.align = (), "", family.unit
        if (size := _stored_bytes(each.accessed_type)) > family.unit:
            return access_in_pieces(builder, each, size, family.unit, width)
    return None


@dataclass(frozen=True)
class PlacePrivateMemory(Layout):
    name = "private-memory"

    def apply(self, module: Module) -> None:
        kernel = the_kernel(module)
        slots = [each for each in kernel.instructions() if each.op == "alloca"]
        if not slots:
            return
        families = _families(kernel, slots)
        rewrite(module, kernel, partial(_interleave, families, self.width))
        places, end = {}, 0
        for slot in slots:
            assert slot.element is not None
            alignment = max(slot.align, slot.element.alignment, families[slot].unit)
            size = align_up(slot.element.size, alignment)
            places[slot] = align_up(end, CACHE_LINE), families[slot].unit or size
            end = places[slot][0] + size * self.width
        end = align_up(end, CACHE_LINE)
        # Without barriers a gang finishes before the next starts, so all can use the same copies.
        copies = self.most_gangs if kernel.calls(*BARRIERS) else 1
        record_fact(kernel, "scratch_bytes", end * copies)
        take_slots(kernel)
        with inserting(module, kernel, kernel.entry, 0) as builder:
            base: Value = builder.call(SCRATCH, PTR)
            if copies > 1:
                gang = builder.resize(builder.call(GANG, I32), I64)
                base = builder.offset(base, builder.mul(gang, end))
            lane = builder.resize(self.slot(builder), I64)
            addresses: dict[Value, Value] = {
                slot: builder.offset(base, builder.add(builder.mul(lane, step), start))
                for slot, (start, step) in places.items()
            }
        kernel.replace_uses(addresses)
