"""A device with fewer threads than a block must set one thread aside, so as to run another.

The kernel becomes one step of a thread. It goes on from where the thread's state says, until the
thread ends or must wait, and leaves in the thread's frame all that the next step needs.
native/devicelib/vortex/core.h is the other half.
"""

from __future__ import annotations

from collections.abc import Container
from dataclasses import dataclass
from enum import IntEnum

from anywarp.ir.builder import Builder, inserting
from anywarp.ir.cfg import reverse_postorder
from anywarp.ir.module import Function, Module
from anywarp.ir.types import I32, PTR, VOID
from anywarp.ir.values import DIVISION_OPS, Block, Instruction, Value, integer
from anywarp.passes.base import Pass, record_fact, the_kernel
from anywarp.passes.frames import Frame, KeptValues
from anywarp.passes.optimize import restore_ssa
from anywarp.passes.primitives import (
    BALLOT,
    BARRIER,
    BARRIER_COUNT,
    BARRIERS,
    PREFIX,
    READ_LANE,
    SYNC_WARP,
    THREAD_CONSTANTS,
)
from anywarp.passes.suspension import CONVERGE, YIELD
from anywarp.passes.utilities import (
    drop_hints,
    is_pure,
    remove_dead_code,
    remove_unreachable_blocks,
    split_at_calls,
    take_slots,
)

# What a step is given: the thread's state and frame, and the count of the last barrier.
STATE, FRAME, VOTES = PREFIX + "state", PREFIX + "frame", PREFIX + "votes"
# Comes just before each return, with the new state.
LEAVE = PREFIX + "leave"


class Wait(IntEnum):
    """The low bits of a state. The rest number the place."""

    END = 0
    START = 1
    BARRIER = 2
    COUNT = 3
    SYNC = 4
    BALLOT = 5
    READ_LANE = 6
    CONVERGE = 7
    YIELD = 8


_WAITS = {
    BARRIER: Wait.BARRIER,
    BARRIER_COUNT: Wait.COUNT,
    SYNC_WARP: Wait.SYNC,
    BALLOT: Wait.BALLOT,
    READ_LANE: Wait.READ_LANE,
    CONVERGE: Wait.CONVERGE,
    YIELD: Wait.YIELD,
}
_WAIT_BITS = 4
_RESULT, _OPERANDS, _HEADER_BYTES = 4, 8, 20


@dataclass(frozen=True)
class _Cut:
    before: Block
    after: Block
    state: int


def _constant_in_block(module: Module, kernel: Function) -> list[Instruction]:
    """What can be computed at any time, and is the same for a whole block."""
    found: dict[Instruction, None] = {}
    for block in reverse_postorder(kernel.entry):
        for each in block.instructions:
            if each.op in DIVISION_OPS or each.callee_name in THREAD_CONSTANTS:
                continue
            given = (operand for operand in each.operands if isinstance(operand, Instruction))
            if is_pure(module, each) and all(operand in found for operand in given):
                found[each] = None
    return list(found)


class _Cutter:
    def __init__(self, module: Module, kernel: Function) -> None:
        self.module, self.kernel, self.first = module, kernel, kernel.entry
        self.layout, self.array_bytes = Frame(_HEADER_BYTES), 0
        self.builder = builder = Builder(module, kernel, Block("start"))
        # Computing these anew keeps them uniform, which a load from a frame is not.
        moved = _constant_in_block(module, kernel) + kernel.calls(*THREAD_CONSTANTS)
        arrays, gone = take_slots(kernel), set(moved)
        for block in kernel.blocks:
            block.instructions = [each for each in block.instructions if each not in gone]
        builder.block.instructions += moved
        self.frame = builder.call(FRAME, PTR)
        places: dict[Value, Value] = {
            each: builder.offset(self.frame, self.layout.take_for(each)) for each in arrays
        }
        self.array_bytes = sum(each.element.size for each in arrays if each.element)
        builder.jump(self.first)
        kernel.blocks.insert(0, builder.block)
        kernel.replace_uses(places)

    def cut(self, waits: Container[str]) -> list[_Cut]:
        module, kernel, cuts, results = self.module, self.kernel, list[_Cut](), dict[Value, Value]()
        for before, call, after in split_at_calls(kernel, waits, "resumed"):
            cuts.append(_Cut(before, after, len(cuts) + 1 << _WAIT_BITS | _WAITS[call.callee_name]))
            with inserting(module, kernel, before, -1) as builder:
                for index, operand in enumerate(call.operands):
                    builder.store(operand, builder.offset(self.frame, _OPERANDS + I32.size * index))
            with inserting(module, kernel, after, 0) as builder:
                if call.callee_name == BARRIER_COUNT:
                    results[call] = builder.call(VOTES, I32)
                elif call.type is not VOID:
                    results[call] = builder.load(I32, builder.offset(self.frame, _RESULT))
        kernel.replace_uses(results)
        return cuts

    def rewire(self, cuts: list[_Cut]) -> None:
        kernel, builder, start = self.kernel, self.builder, self.kernel.entry
        edges = {each.before: each.after for each in cuts}
        kept = KeptValues(self.module, kernel, self.layout, edges, remade=set(start.instructions))
        _leave_at_ends(builder, kernel)
        targets: dict[int, Block] = {Wait.START: self.first}
        for each in cuts:
            builder.block = each.before
            each.before.instructions.pop()
            kept.save(builder, self.frame, each.before)
            _leave(builder, each.state)
            builder.place(targets.setdefault(each.state, Block("resume")))
            kept.restore(builder, self.frame, each.after)
            builder.jump(each.after)
        builder.place(ended := Block("ended"))
        _leave(builder, Wait.END)
        builder.block = start
        start.instructions.pop()
        builder.switch(builder.call(STATE, I32), ended, {int(k): to for k, to in targets.items()})


def _leave(builder: Builder, state: int) -> None:
    builder.call(LEAVE, VOID, integer(I32, int(state)))
    builder.ret()


def _leave_at_ends(builder: Builder, kernel: Function) -> None:
    for block in kernel.blocks:
        if not block.successors:
            block.instructions.pop()
            builder.block = block
            _leave(builder, Wait.END)


@dataclass(frozen=True)
class MakeResumable(Pass):
    """Needs `flat-memory` and `launch-words` first."""

    name = "resumable"
    # Whether the hardware's own instructions serve for warp operations.
    has_warps: bool = False

    def apply(self, module: Module) -> None:
        kernel = the_kernel(module)
        remove_unreachable_blocks(kernel)
        waits = BARRIERS if self.has_warps else tuple(_WAITS)
        calls = kernel.calls(*waits)
        record_fact(kernel, "waits", sum({1 << _WAITS[each.callee_name] for each in calls}))
        if not calls:
            record_fact(kernel, "frame_bytes", 0)
            _leave_at_ends(Builder(module, kernel), kernel)
            return
        drop_hints(kernel)
        remove_dead_code(module, kernel)
        cutter = _Cutter(module, kernel)
        cutter.rewire(cuts := cutter.cut(waits))
        record_fact(kernel, "states", " ".join(str(each.state) for each in cuts))
        record_fact(kernel, "frame_bytes", cutter.layout.size)
        record_fact(kernel, "array_bytes", cutter.array_bytes)
        restore_ssa(module)
