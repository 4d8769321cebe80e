"""A pointer that a loop steps along hides where it started. As its start plus an offset, the offset
is usually the same for all threads, and the start keeps whatever is known of it."""

from __future__ import annotations

from dataclasses import dataclass

from anywarp.ir.builder import Builder, inserting
from anywarp.ir.cfg import Loop, Loops
from anywarp.ir.data import address_terms
from anywarp.ir.module import Function, Module
from anywarp.ir.types import I64, PTR
from anywarp.ir.values import Constant, Instruction, Value, zero
from anywarp.passes.base import Pass, the_kernel


def _steps_from(phi: Instruction, value: Value) -> list[Instruction] | None:
    """The additions that lead from a phi to `value`, last first."""
    steps = []
    while value is not phi:
        if not isinstance(value, Instruction) or value.op not in ("add", "getelementptr"):
            return None
        steps.append(value)
        value = phi if value.op == "add" and phi in value.operands else value.operands[0]
    return steps


def byte_offset(builder: Builder, address: Instruction) -> Value:
    """How far a getelementptr moves its pointer."""
    assert address.element is not None
    constant, terms = address_terms(address.element, address.operands[1:])
    total: Value | None = None
    for index, scale in terms:
        term = builder.mul(builder.resize(index, I64, signed=True), scale)
        total = builder.add(total, term) if total else term
    return builder.add(total or zero(I64), constant)


def _rebase(module: Module, function: Function, loop: Loop, phi: Instruction) -> Value | None:
    (latch,) = loop.latches
    (start,) = (value for value, source in phi.incoming() if source is not latch)
    steps = _steps_from(phi, phi.value_from(latch))
    if not steps or isinstance(start, Constant):
        return None
    offset = Instruction("phi", I64)
    with inserting(module, function, latch, -1) as builder:
        moved: Value = offset
        for step in steps:
            amount = step.operands[step.operands[1] is not phi] if step.op == "add" else None
            moved = builder.add(moved, amount or byte_offset(builder, step))
    offset.set_incoming([(moved if b is latch else zero(I64), b) for b in phi.blocks])
    loop.header.instructions[loop.header.instructions.index(phi)] = offset
    with inserting(module, function, loop.header, len(loop.header.phis)) as builder:
        return builder.offset(start, offset) if phi.type == PTR else builder.add(start, offset)


@dataclass(frozen=True)
class RebaseInductions(Pass):
    """Expects `normal-control`."""

    name = "rebase-inductions"

    def apply(self, module: Module) -> None:
        kernel = the_kernel(module)
        replacements: dict[Value, Value] = {}
        for loop in Loops(kernel).all:
            for phi in loop.header.phis:
                if phi.type in (PTR, I64) and (rebased := _rebase(module, kernel, loop, phi)):
                    replacements[phi] = rebased
        kernel.replace_uses(replacements)
