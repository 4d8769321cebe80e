"""Turns the code of a gang into the code of a block.

Each gang in turn runs up to its next barrier, and notes where it stopped. The values that it will
need afterwards wait in its frame, unless they are cheaper to compute again.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from functools import cache

from anywarp.ir.builder import Builder, inserting
from anywarp.ir.module import Function, Module
from anywarp.ir.types import CACHE_LINE, I1, I32, I64, PTR, VOID, Vector
from anywarp.ir.values import (
    DIVISION_OPS,
    FALSE,
    TRUE,
    Argument,
    Block,
    Instruction,
    Value,
    integer,
)
from anywarp.passes.base import facts_of, record_fact, the_kernel
from anywarp.passes.divergent_barriers import cut_at_barriers
from anywarp.passes.frames import Frame, KeptValues, live_into
from anywarp.passes.optimize import restore_ssa
from anywarp.passes.primitives import BARRIERS, BLOCK, GANG, PREFIX, SCRATCH
from anywarp.passes.utilities import is_pure, origins, remove_dead_code, take_slots
from anywarp.targets.cpu.vector.layout import Layout

_FINISHED = -1
_SWEEP, _ENTER_BLOCK = PREFIX + "sweep", PREFIX + "enter_block"
_MOST_REDONE, _VECTOR_COST = 24, 3


def _recompute_cheap_values(module: Module, kernel: Function, crossing: set[Instruction]) -> None:
    """Copies their computation to each block that uses them."""

    def is_light(each: Instruction) -> bool:
        if each.op == "load" and not each.flags:
            return all(isinstance(o, Argument) and o.by_value for o in origins(each.address))
        return is_pure(module, each) and each.op not in (*DIVISION_OPS, "fdiv")

    @cache
    def recipe(value: Value) -> tuple[int, frozenset[Value]] | None:
        """The cost of computing a value again, and the at most one scalar that must be kept."""
        if not isinstance(value, Instruction):
            return 0, frozenset()
        if not is_light(value):
            return None
        cost, kept = _VECTOR_COST if isinstance(value.type, Vector) else 1, frozenset[Value]()
        for operand in value.operands:
            more, others = recipe(operand) or (0, frozenset({operand}))
            cost, kept = cost + more, kept | others
        is_cheap = cost <= _MOST_REDONE and len(kept) <= 1
        return (cost, kept) if is_cheap and not any(k.type.members for k in kept) else None

    def redo(value: Value, block: Block, copies: dict[Value, Value]) -> Value:
        if isinstance(value, Instruction) and value not in copies and recipe(value):
            copies[value] = copy = value.copy([redo(v, block, copies) for v in value.operands])
            block.instructions.append(copy)
        return copies.get(value, value)

    for each in kernel.instructions():
        recipe(each)
    for block in kernel.blocks:
        originals, block.instructions, copies = block.instructions, [], dict[Value, Value]()
        foreign = crossing.difference(originals)
        for user in originals:
            for phi in [p for to in user.blocks for p in to.phis] if user is originals[-1] else ():
                for index, value in enumerate(phi.operands):
                    if phi.blocks[index] is block and value in foreign:
                        phi.operands[index] = redo(value, block, copies)
            if user.op != "phi":
                user.operands = [
                    redo(v, block, copies) if v in foreign else v for v in user.operands
                ]
            block.instructions.append(user)
    remove_dead_code(module, kernel)


def _replace_calls(kernel: Function, replacements: dict[Value, Value]) -> None:
    kernel.replace_uses(replacements)
    for block in kernel.blocks:
        block.instructions = [each for each in block.instructions if each not in replacements]


def _new_entry(module: Module, kernel: Function) -> Builder:
    kernel.blocks.insert(0, Block("block", take_slots(kernel)))
    return Builder(module, kernel, kernel.entry)


@contextmanager
def _sweeping(builder: Builder, first: Value, reads: list[Instruction]) -> Iterator[None]:
    """Emits the body for each block of the sweep, and leaves the state at the last."""
    with builder.counting(builder.call(_SWEEP, I32)) as step:
        block = builder.binary("add", first, step, "nuw", "nsw")
        builder.call(_ENTER_BLOCK, VOID, block)
        yield
    _replace_calls(builder.function, dict.fromkeys(reads, block))


@dataclass(frozen=True)
class LoopOverGangs(Layout):
    name = "loop-over-gangs"
    # Whether each gang runs in several blocks along x before the next gang starts.
    sweeps: bool = False

    def apply(self, module: Module) -> None:
        kernel = the_kernel(module)
        barriers = kernel.calls(*BARRIERS)
        if self.most_gangs == 1:
            nothing = integer(I32, 0)
            calls = (*barriers, *kernel.calls(GANG))
            _replace_calls(kernel, {call: (*call.operands, nothing)[0] for call in calls})
        elif barriers:
            restore_ssa(module)
            self._run_in_rounds(module, the_kernel(module))
        else:
            self._run_in_turn(module, kernel)

    def _run_in_turn(self, module: Module, kernel: Function) -> None:
        first, ends = kernel.entry, [b for b in kernel.blocks if b.terminator.op == "ret"]
        builder, after = _new_entry(module, kernel), Block("gang.done")
        blocks: AbstractContextManager[None] = nullcontext()
        if self.sweeps:
            record_fact(kernel, "sweeps", True)
            reads = kernel.calls(BLOCK[0])
            blocks = _sweeping(builder, builder.call(BLOCK[0], I32), reads)
        with builder.counting(self.gangs(builder)) as gang, blocks:
            builder.jump(first)
            builder.place(after)
        builder.ret()
        for block in ends:
            builder.block = block
            block.instructions.pop()
            builder.jump(after)
        _replace_calls(kernel, dict.fromkeys(kernel.calls(GANG), gang))

    def _run_in_rounds(self, module: Module, kernel: Function) -> None:
        remove_dead_code(module, kernel)
        cuts = cut_at_barriers(kernel)
        first, ends = kernel.entry, [b for b in kernel.blocks if b.terminator.op == "ret"]
        builder = _new_entry(module, kernel)
        votes, total = builder.variable(I32), builder.variable(I32)
        for counter_slot in (votes, total):
            builder.store(integer(I32, 0), counter_slot)
        builder.jump(first)
        for before, call, after in cuts:
            with inserting(module, kernel, before, -1) as counter:
                for count in call.operands:
                    counter.store(counter.add(counter.load(I32, votes), count), votes)
            after.instructions[0] = Instruction("load", I32, [total])
            if call.operands:
                kernel.replace_uses({call: after.instructions[0]})
        resumes = [after for _, _, after in cuts]
        crossing = {value for values in live_into(kernel, resumes).values() for value in values}
        _recompute_cheap_values(module, kernel, crossing)
        layout = Frame(I32.size, CACHE_LINE)
        kept = KeptValues(module, kernel, layout, {before: after for before, _, after in cuts})
        private_bytes = int(facts_of(kernel).get("scratch_bytes", 0))
        record_fact(kernel, "scratch_bytes", private_bytes + layout.size * self.most_gangs)

        builder.block.instructions.pop()
        gangs, frames = (
            self.gangs(builder),
            builder.offset(builder.call(SCRATCH, PTR), private_bytes),
        )

        def frame_of(gang: Value) -> Value:
            return builder.offset(frames, builder.mul(builder.resize(gang, I64), layout.size))

        with builder.counting(gangs) as gang:
            builder.store(integer(I32, 0), frame_of(gang))
        round_, stopped, done = Block("round"), Block("gang.stopped"), Block("block.done")
        waiting = builder.variable(I1)
        builder.jump(round_)
        builder.place(round_)
        builder.store(FALSE, waiting)
        builder.store(integer(I32, 0), votes)
        with builder.counting(gangs) as gang:
            frame = frame_of(gang)
            cases = dict(enumerate([first, *resumes]))
            builder.switch(builder.load(I32, frame), stopped, cases)
            builder.place(stopped)
        builder.store(builder.load(I32, votes), total)
        builder.branch(builder.load(I1, waiting), round_, done)
        builder.place(done)
        builder.ret()

        def stop(block: Block, state: int) -> None:
            builder.block = block
            block.instructions.pop()
            builder.store(integer(I32, state), frame)

        for block in ends:
            stop(block, _FINISHED)
            builder.jump(stopped)
        for number, (before, _, after) in enumerate(cuts, 1):
            stop(before, number)
            builder.store(TRUE, waiting)
            kept.save(builder, frame, before)
            builder.jump(stopped)
            with inserting(module, kernel, after, 0) as restorer:
                kept.restore(restorer, frame, after)
        _replace_calls(kernel, dict.fromkeys(kernel.calls(GANG), gang))
