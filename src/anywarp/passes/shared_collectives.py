"""Votes and shuffles through shared memory, for targets whose own are absent or not 32 wide.

All threads of the block must reach each one together, which `structurize` sees to.
"""

from __future__ import annotations

from dataclasses import dataclass

from anywarp.ir.builder import DELETED, Builder, inserting, rewrite
from anywarp.ir.module import Function, Module
from anywarp.ir.types import I32, I64, VOID, align_up
from anywarp.ir.values import Instruction, Value, integer
from anywarp.passes.address_spaces import SHARED
from anywarp.passes.base import Pass, facts_of, record_fact, the_kernel
from anywarp.passes.geometry import block_threads, linear_thread
from anywarp.passes.optimize import restore_ssa
from anywarp.passes.primitives import (
    ACTIVE_MASK,
    BALLOT,
    BARRIER,
    BARRIER_COUNT,
    DYNAMIC_SHARED_BYTES,
    IN_STEP,
    MOST_THREADS,
    READ_LANE,
    SYNC_WARP,
    WARP_SIZE,
)
from anywarp.passes.specialize import BlockShape

_WORD, _TURNS = 4, 3


class _Scratch:
    """Shared memory behind the program's own."""

    def __init__(self, builder: Builder, block: BlockShape | None) -> None:
        self.builder, self.bytes = builder, 0
        self.thread, self.threads = linear_thread(builder, block), block_threads(builder, block)
        self.most_threads = block[0] * block[1] * block[2] if block else MOST_THREADS
        facts = facts_of(builder.function)
        start: Value = integer(I32, align_up(int(facts["shared_bytes"]), _WORD))
        if facts.get("dynamic_shared") == "1":
            dynamic = builder.add(builder.call(DYNAMIC_SHARED_BYTES, I32), _WORD - 1)
            start = builder.add(builder.binary("and", dynamic, -_WORD), start)
        memory = builder.module.variables.setdefault(SHARED.name, SHARED).symbol
        self.start = builder.offset(memory, builder.resize(start, I64))

    def take(self, words: int) -> Value:
        self.bytes += words * _WORD
        return self.builder.offset(self.start, self.bytes - words * _WORD)


def _word(builder: Builder, start: Value, index: Value) -> Value:
    return builder.offset(start, builder.mul(builder.resize(index, I64), _WORD))


class _Tally:
    """Sums a number over each group of threads, with one barrier. Three counters take turns: one is
    being added to, one may still be being read, and one is being cleared."""

    def __init__(self, scratch: _Scratch, group_size: int) -> None:
        builder, groups = scratch.builder, -(-scratch.most_threads // group_size)
        group = builder.binary("udiv", scratch.thread, group_size)
        self.counters = _word(builder, scratch.take(groups * _TURNS), builder.mul(group, _TURNS))
        self.leads = builder.compare("eq", builder.binary("urem", scratch.thread, group_size), 0)
        self.turn = builder.variable(I32)
        builder.store(integer(I32, 0), self.turn)
        builder.store(integer(I32, 0), self.counters)
        builder.call(BARRIER, VOID)

    def sum(self, builder: Builder, counts: Value, amount: Value) -> Value:
        turn = builder.load(I32, self.turn)
        following = builder.select(builder.compare("ne", turn, _TURNS - 1), builder.add(turn, 1), 0)
        builder.store(following, self.turn)
        counter = _word(builder, self.counters, turn)
        with builder.when(self.leads):
            builder.store(integer(I32, 0), _word(builder, self.counters, following))
        with builder.when(builder.compare("ne", counts, 0)):
            builder.atomic("add", counter, amount)
        builder.call(BARRIER, VOID)
        return builder.load(I32, counter)


class _Collectives:
    def __init__(self, builder: Builder, block: BlockShape | None, names: set[str]) -> None:
        self.names, self.scratch = names, _Scratch(builder, block)
        if BARRIER_COUNT in names:
            self.of_block = _Tally(self.scratch, MOST_THREADS)
        if names & {BALLOT, ACTIVE_MASK}:
            self.of_warp = _Tally(self.scratch, WARP_SIZE)
        if READ_LANE in names:
            self.values = self.scratch.take(align_up(self.scratch.most_threads, WARP_SIZE))

    def rule(self, builder: Builder, call: Instruction) -> Value | None:
        name, thread, one = call.callee_name, self.scratch.thread, integer(I32, 1)
        if name not in self.names:
            return None
        if name == BARRIER_COUNT:
            return self.of_block.sum(builder, call.operands[0], one)
        if name in (BALLOT, ACTIVE_MASK):
            mask, vote = call.operands or (integer(I32, -1), one)
            own = builder.binary("shl", one, builder.binary("and", thread, WARP_SIZE - 1))
            return builder.binary("and", self.of_warp.sum(builder, vote, own), mask)
        if name == READ_LANE:
            return self._read_lane(builder, *call.operands[1:])
        builder.call(BARRIER, VOID)
        return DELETED

    def _read_lane(self, builder: Builder, value: Value, lane: Value) -> Value:
        thread = self.scratch.thread
        builder.store(value, _word(builder, self.values, thread))
        builder.call(BARRIER, VOID)
        first = builder.binary("and", thread, -WARP_SIZE)
        source = builder.add(first, builder.binary("and", lane, WARP_SIZE - 1))
        read = builder.load(I32, _word(builder, self.values, source))
        builder.call(BARRIER, VOID)
        return builder.select(builder.compare("ult", source, self.scratch.threads), read, 0)


def _called(kernel: Function, names: tuple[str, ...]) -> set[str]:
    return {each.callee_name for each in kernel.calls(*names)}


@dataclass(frozen=True)
class EmulateCollectives(Pass):
    name = "shared-collectives"
    block: BlockShape | None = None
    has_warps: bool = False

    def apply(self, module: Module) -> None:
        kernel = the_kernel(module)
        of_warps = () if self.has_warps else (BALLOT, ACTIVE_MASK, READ_LANE, SYNC_WARP, IN_STEP)
        if not (names := _called(kernel, (BARRIER_COUNT, *of_warps))):
            return
        with inserting(module, kernel, kernel.entry, 0) as builder:
            collectives = _Collectives(builder, self.block, names)
        record_fact(kernel, "scratch_bytes", collectives.scratch.bytes)
        rewrite(module, kernel, collectives.rule)
        restore_ssa(module)
