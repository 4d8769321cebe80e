"""Vortex's hardware has no atomic instructions, though a device may claim them.

Without them, a kernel that needs any runs solo: on one hardware warp, whose lanes take turns. Its
plain updates are then atomic, since nothing else runs.
"""

from __future__ import annotations

from dataclasses import dataclass

from anywarp.ir.builder import Builder, rewrite
from anywarp.ir.module import Module
from anywarp.ir.types import I64
from anywarp.ir.values import ATOMIC_OPS, Instruction, Value, integer, undefined
from anywarp.passes.atomic_updates import update_plainly
from anywarp.passes.base import Pass, Runner, record_fact, the_kernel
from anywarp.passes.plain_accesses import ExpandAtomics, SimplifyAccesses
from anywarp.passes.primitives import COLUMN
from anywarp.passes.scalarize import is_wide_signal
from anywarp.targets.vortex.instructions import assembly


@dataclass(frozen=True)
class ChooseSolo(Pass):
    name = "vortex-solo"
    has_atomics: bool = False

    def apply(self, module: Module) -> None:
        kernel = the_kernel(module)
        # No instruction moves 16 bytes at once.
        is_solo = any(
            is_wide_signal(each) or (each.op in ATOMIC_OPS and not self.has_atomics)
            for each in kernel.instructions()
        )
        record_fact(kernel, "is_solo", is_solo)


class _SwapWholeWords(SimplifyAccesses):
    """Loads and stores of any size are atomic as they are."""

    def _split(self, builder: Builder, each: Instruction) -> Value | None:
        return None

    def _within_word(self, builder: Builder, each: Instruction) -> Value | None:
        return super()._within_word(builder, each) if each.op == "cmpxchg" else None


def _swap_if(builder: Builder, swap: Instruction) -> Value | None:
    """The back end's own loop would not manage its lanes."""
    if swap.op != "cmpxchg":
        return None
    address, expected, value = swap.operands
    type_, size = expected.type, "w" if expected.type.size == 4 else "d"

    def attempt(*_: Value) -> tuple[Value, list[Value]]:
        old = assembly(builder, f"lr.{size} $0, ($1)", type_, "=r,r", address)
        matches = builder.compare("eq", old, expected)
        stored = builder.select(matches, value, old)
        fails = assembly(builder, f"sc.{size} $0, $2, ($1)", I64, "=r,r,r", address, stored)
        return builder.binary("and", matches, builder.compare("ne", fails, 0)), [old]

    (old,) = builder.repeat(attempt, undefined(type_))
    return builder.assemble(swap.type, [old, builder.compare("eq", old, expected)])


@dataclass(frozen=True)
class LowerAtomics(Pass):
    """LLVM must not optimise afterwards, since it takes a thread to be alone."""

    name = "vortex-atomics"
    has_atomics: bool = False
    lanes: int = 4

    def apply(self, module: Module) -> None:
        if not self.has_atomics:
            rewrite(module, the_kernel(module), self._in_turn)
        Runner().run(module, [ExpandAtomics(), _SwapWholeWords()])
        rewrite(module, the_kernel(module), _swap_if)
        for each in the_kernel(module).instructions():
            if each.op == "atomicrmw":
                each.ordering = "monotonic"
            elif each.ordering:
                each.flags, each.ordering = ("volatile",), ""

    def _in_turn(self, builder: Builder, atomic: Instruction) -> Value | None:
        if atomic.op not in ATOMIC_OPS:
            return None
        own = builder.call(COLUMN, I64)

        def turn(lane: Value, result: Value) -> tuple[Value, list[Value]]:
            result = builder.choose(
                builder.compare("eq", lane, own),
                lambda: update_plainly(builder, atomic, *atomic.operands),
                lambda: result,
            )
            lane = builder.add(lane, 1)
            return builder.compare("ne", lane, self.lanes), [lane, result]

        return builder.repeat(turn, integer(I64, 0), undefined(atomic.type))[1]
