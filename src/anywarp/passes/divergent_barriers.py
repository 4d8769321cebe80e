"""Code that runs both sides of a branch in turn can only wait at a barrier if the threads on the
other side have nothing left to do. Where they might, the kernel becomes a loop around one barrier,
and each thread remembers where it is to go on."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from anywarp.ir.builder import Builder
from anywarp.ir.cfg import reachable
from anywarp.ir.module import Function, Module
from anywarp.ir.types import I32
from anywarp.ir.values import TERMINATOR_OPS, Block, Instruction, integer
from anywarp.passes.base import Pass, the_kernel
from anywarp.passes.divergence import Control, Split
from anywarp.passes.optimize import restore_ssa
from anywarp.passes.primitives import BARRIER_COUNT, BARRIERS
from anywarp.passes.utilities import (
    demote,
    has_effect,
    split_at_calls,
    take_slots,
    values_crossing_blocks,
)

_FINISHED = -1


def _left_waiting(control: Control, split: Split, place: dict[Block, int]) -> Iterator[Block]:
    """The blocks before which some of a split's threads may stand while others are at a barrier."""
    level, apart, loops = split.level, set(split.apart), control.loops
    ways = {
        way: reachable([way], lambda node: level.inner_targets(node) if node in apart else ())
        for way in level.targets(split.node)
    }
    for way, nodes in ways.items():
        ahead = {block for node in nodes & apart for block in level.blocks_of(node)}
        for barrier in ahead.intersection(control.barriers):

            def runs_first(block: Block, barrier: Block = barrier) -> list[Block]:
                return loops.forward(block) if place[block] < place[barrier] else []

            for other in ways.keys() - {way}:
                if not level.holds(other):
                    yield other
                else:
                    reached = reachable([other], runs_first)
                    yield from (block for block in reached if place[block] > place[barrier])


def has_divergent_barrier(module: Module, control: Control) -> bool:
    if not control.barriers:
        return False
    place = {block: index for index, block in enumerate(control.sequence())}
    waiting = {
        block for split in control.splits() for block in _left_waiting(control, split, place)
    }
    for loop in control.divergent_loops:
        if not loop.blocks.isdisjoint(control.barriers):
            waiting.update(to for _, to in control.loops.exits(loop))
    return any(
        each.op not in TERMINATOR_OPS and has_effect(module, each)
        for block in reachable(waiting)
        for each in block.instructions
    )


def cut_at_barriers(function: Function) -> list[tuple[Block, Instruction, Block]]:
    """Ends a block at each barrier. Returns that block, the barrier, and the block after it."""
    cuts = split_at_calls(function, BARRIERS, "resume")
    for _, call, after in cuts:
        after.instructions.insert(0, call)
    return cuts


@dataclass(frozen=True)
class UniteBarriers(Pass):
    name = "unite-barriers"

    def apply(self, module: Module) -> None:
        kernel = the_kernel(module)
        cuts, first = cut_at_barriers(kernel), kernel.entry
        kernel.blocks.insert(0, Block("start", take_slots(kernel)))
        builder = Builder(module, kernel, kernel.entry)
        state, vote, votes = (builder.variable(I32) for _ in range(3))
        builder.store(integer(I32, 0), state)
        builder.store(integer(I32, 0), vote)
        builder.jump(first)
        for before, call, after in cuts:
            after.instructions[0] = Instruction("load", I32, [votes])
            kernel.replace_uses({call: after.instructions[0]})
            builder.block, end = before, before.instructions.pop()
            builder.store(call.operands[0] if call.operands else integer(I32, 0), vote)
            builder.emit(end)
        demote(module, kernel, values_crossing_blocks(kernel, kernel.blocks))

        dispatch, pause, wait, done = map(Block, ("dispatch", "pause", "wait", "done"))
        stops = {before: number for number, (before, _, _) in enumerate(cuts, 1)}
        stops |= {block: _FINISHED for block in kernel.blocks if not block.successors}
        for block, number in stops.items():
            builder.block = block
            block.instructions.pop()
            builder.store(integer(I32, number), state)
            builder.jump(pause)
        kernel.entry.retarget(first, dispatch)
        builder.place(dispatch)
        resumes = {number: after for number, (_, _, after) in enumerate(cuts, 1)}
        builder.switch(builder.load(I32, state), first, resumes)
        builder.place(pause)
        builder.branch(builder.compare("eq", builder.load(I32, state), _FINISHED), done, wait)
        builder.place(wait)
        builder.store(builder.call(BARRIER_COUNT, I32, builder.load(I32, vote)), votes)
        builder.jump(dispatch)
        builder.place(done)
        builder.ret()
        restore_ssa(module)
