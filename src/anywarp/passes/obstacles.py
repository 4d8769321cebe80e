"""The reasons why a kernel cannot run in lock-step, and on the CPU needs cpu-threads.

A gang runs one side of a branch to its end before the other. That is faithful unless lanes on one
side wait for lanes on the other, or for another gang.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations

from anywarp.ir.cfg import Loops, reachable
from anywarp.ir.debug_info import source_location
from anywarp.ir.module import Function, Module
from anywarp.ir.values import Block, Instruction, Integer, Value
from anywarp.passes.divergence import Control, Split
from anywarp.passes.look_back import looks_back
from anywarp.passes.primitives import (
    ACTIVE_MASK,
    BALLOT,
    BARRIERS,
    MASKED_WARP_OPERATIONS,
    UNIFORM_VALUE,
    WARP_OPERATIONS,
)
from anywarp.passes.spin_loops import polling_access, waits_at_barrier
from anywarp.passes.utilities import is_lock_step_access, is_shared_origin, origins

Obstacle = tuple[str, Instruction]


class NeedsThreads(Exception):
    """Its text is the reason, with a source line."""


def refuse_any(module: Module, obstacles: Iterator[Obstacle]) -> None:
    for reason, culprit in obstacles:
        location = source_location(module, culprit)
        raise NeedsThreads(f"{reason} at {location}" if location else reason)


def needs_lock_step(function: Function, each: Instruction) -> bool:
    names = (*WARP_OPERATIONS, UNIFORM_VALUE)
    return each.callee_name in names or is_lock_step_access(function, each)


def in_structure(module: Module) -> Iterator[Obstacle]:
    """Those that need no knowledge of which branches diverge."""
    for function in module.definitions():
        loops = Loops(function)
        for loop in loops.all:
            if (poll := polling_access(module, loops, loop)) is None or looks_back(module, poll):
                continue
            within_block = poll.op != "call" and all(map(is_shared_origin, origins(poll.address)))
            if not (within_block and waits_at_barrier(loops, loop)):
                yield "a loop may wait for another thread", poll
        for each in function.instructions():
            if each.op == "alloca" and each.operands and function.is_kernel:
                yield "a private array has a size chosen at run time", each
            waits = each.callee_name in BARRIERS or needs_lock_step(function, each)
            if waits and not function.is_kernel:
                yield "a recursive function waits for other threads", each


def _names_present_lanes(mask: Value) -> bool:
    """Whether a mask comes from asking which lanes take part."""
    if not isinstance(mask, Instruction):
        return False
    if mask.op in ("and", "xor"):
        return any(map(_names_present_lanes, mask.operands))
    return mask.callee_name in (ACTIVE_MASK, BALLOT)


def _may_meet(first: Instruction, second: Instruction, on_one_side: bool) -> bool:
    masks = first.operands[0], second.operands[0]
    if first.callee_name != second.callee_name:
        return False
    if any(map(_names_present_lanes, masks)):
        return masks[0] == masks[1] and not on_one_side
    return masks[0] == masks[1] or not all(isinstance(mask, Integer) for mask in masks)


def _sides(control: Control, split: Split) -> Iterator[tuple[set[Block], Block]]:
    """Blocks that some of a split's threads may run, and where others have gone instead."""
    level, apart = split.level, set(split.apart)
    for way, other in permutations(level.targets(split.node), 2):
        nodes = reachable([way], lambda node: level.inner_targets(node) if node in apart else ())
        if other in apart:
            nodes -= reachable([other], level.inner_targets)
        yield {block for node in nodes & apart for block in level.blocks_of(node)}, other
    inner = level.inner_loop(split.node)
    for other in level.targets(split.node) if inner else ():
        assert inner is not None
        yield inner.blocks, other


def in_meetings(control: Control) -> Iterator[Obstacle]:
    """A warp operation waits for the lanes in its mask, even if they reach another of its kind."""
    sites = {
        each: block
        for block in control.loops.order
        for each in block.instructions
        if each.callee_name in MASKED_WARP_OPERATIONS
    }
    if not sites:
        return
    sides = [
        (split, [site for site, block in sites.items() if block in blocks], reachable([other]))
        for split in control.splits()
        for blocks, other in _sides(control, split)
    ]
    for split, skipped, later in sides:
        for other_split, other_skipped, _ in sides if skipped else ():
            # Lanes that skip one operation can make up for it only at one that the rest may skip.
            if other_split is not split and other_split.node not in later:
                continue
            for other in other_skipped:
                for site in skipped if sites[other] in later else ():
                    if _may_meet(site, other, other in skipped):
                        yield "lanes may meet at a warp operation across a branch", site


def in_united_barriers(function: Function, control: Control) -> Iterator[Obstacle]:
    """Resuming in the middle of a loop can leave a warp's lanes an iteration apart."""
    if not any(needs_lock_step(function, each) for each in function.instructions()):
        return
    for loop in control.loops.all:
        inside = [block for block in control.barriers if block in loop.blocks]
        if inside and _has_way_round(loop.header, loop.blocks - set(inside)):
            barrier = next(each for each in inside[0].instructions if each.callee_name in BARRIERS)
            yield "warp operations mix with a barrier that only some threads reach", barrier


def _has_way_round(header: Block, blocks: set[Block]) -> bool:
    def onward(block: Block) -> list[Block]:
        return [to for to in block.successors if to in blocks]

    return header in reachable(onward(header), onward)
