"""Turns the code of a thread into the code of a gang.

Blocks are laid out along the dominator tree, each under a test of whether any lane reaches it.
What flows along an edge (a flag, a mask, a phi's operand) goes through a stack slot, which LLVM
turns back into plain branches and phis wherever the lanes stay together.
"""

from __future__ import annotations

import sys
from dataclasses import dataclass
from functools import partial

from anywarp.ir.builder import DELETED, Builder
from anywarp.ir.cfg import Loop
from anywarp.ir.module import Function, Module
from anywarp.ir.types import I1, I32, VOID
from anywarp.ir.values import (
    ATOMIC_OPS,
    FALSE,
    TRUE,
    Block,
    Instruction,
    Value,
    integer,
    is_undefined,
    poison,
    zero,
)
from anywarp.passes.base import the_kernel
from anywarp.passes.divergence import Control, Level
from anywarp.passes.primitives import BARRIERS, CLOCKS, COLUMN, FENCES, PREFIX, ROW, WARP_OPERATIONS
from anywarp.passes.shapes import Shapes
from anywarp.passes.utilities import is_pure, remove_dead_code
from anywarp.symbols import demangle
from anywarp.targets.cpu.processor import Processor, choose_processor
from anywarp.targets.cpu.vector.arithmetic import emit_strided, emit_varying
from anywarp.targets.cpu.vector.atomics import emit_atomic
from anywarp.targets.cpu.vector.collectives import emit_collective
from anywarp.targets.cpu.vector.full_gangs import FullGangs
from anywarp.targets.cpu.vector.lanes import Lanes
from anywarp.targets.cpu.vector.layout import ENTER_THREAD, Layout
from anywarp.targets.cpu.vector.memory import Memory
from anywarp.targets.cpu.vector.remarks import Remarks


class _Widener:
    def __init__(self, module: Module, kernel: Function, layout: Layout, processor: Processor):
        self.module, self.control = module, Control(kernel)
        self.shapes = Shapes(module, kernel, self.control, layout.rows, layout.columns)
        self.used = set(kernel.users())
        self.full_gangs = FullGangs(self.control, self.shapes, not processor.masks_stores_freely)
        kernel.blocks = [Block("slots")]
        self.builder = Builder(module, kernel, kernel.entry)
        self.lanes = Lanes(self.builder, layout, self.shapes)
        self.remarks = Remarks()
        self.memory = Memory(self.lanes, processor, self.remarks)
        # For a block that needs a test: a flag, or a mask of the lanes that have come to it.
        self.arrivals: dict[Block, Instruction] = {}
        self.phi_slots: dict[Instruction, list[Instruction]] = {}
        self.partial = set[Block]().union(
            *(level.partial_nodes() for level in (self.control.top, *self.control.levels.values()))
        )
        self.thread: list[Value] = []

    def run(self) -> None:
        self._subtree(self.control.top, self.control.top.start)
        self.builder.ret()
        self.remarks.record(self.module, self.builder.function)

    def _subtree(self, level: Level, node: Block) -> None:
        lanes, builder, mask = self.lanes, self.builder, self.lanes.mask
        for child in level.children[node]:
            self._expect_phis(child)
            if not level.is_certain(child):
                self._expect_lanes(child, child in self.partial)
        if loop := level.inner_loop(node):
            self._loop(loop)
        else:
            self._block(node)
        for child in level.children[node]:
            reached, lanes.mask = self._arrived(child, mask)
            with builder.when(reached, child.name or "then"):
                if lanes.mask and not mask and self.full_gangs.copies_arm(level, child):
                    builder.choose(
                        lanes.all(lanes.mask),
                        partial(self._under, None, level, child),
                        partial(self._under, lanes.mask, level, child),
                    )
                else:
                    self._subtree(level, child)

    def _under(self, mask: Value | None, level: Level, node: Block) -> Value:
        self.lanes.mask = mask
        self._subtree(level, node)
        return DELETED

    def _expect_lanes(self, block: Block, some: bool) -> None:
        nobody = zero(self.lanes.wide(I1)) if some else FALSE
        self.arrivals[block] = self.builder.variable(nobody.type)
        self.builder.store(nobody, self.arrivals[block])

    def _arrived(self, block: Block, mask: Value | None) -> tuple[Value, Value | None]:
        """Whether any lanes have come to a block, and which."""
        slot = self.arrivals.pop(block, None)
        if slot is None or slot.element is None:
            return TRUE, mask
        arrived = self.builder.load(slot.element, slot)
        return (arrived, mask) if slot.element == I1 else (self.lanes.any(arrived), arrived)

    def _expect_phis(self, block: Block) -> None:
        for phi in block.phis:
            shape = self.shapes[phi]
            type_ = phi.type if shape.is_exact else self.lanes.wide(phi.type)
            count = self.lanes.layout.rows if shape.by_row else 1
            self.phi_slots[phi] = [self.builder.variable(type_) for _ in range(count)]
            for slot in self.phi_slots[phi]:
                self.builder.store(poison(type_), slot)

    def _loop(self, loop: Loop) -> None:
        lanes, builder = self.lanes, self.builder
        diverges = loop in self.control.divergent_loops
        if diverges:
            branches = (source.terminator for source, _ in self.control.loops.exits(loop))
            for branch in [each for each in branches if "!dbg" in each.metadata][:1]:
                self.remarks.add(branch, "divergent loop: all lanes stay until the last leaves")
        running, after = builder.variable(lanes.wide(I1)), Block("loop.done")
        builder.store(lanes.active, running)
        if diverges and not lanes.mask and self.full_gangs.copies_loop(loop):
            builder.jump(full := Block("loop.full"))
            builder.place(full)
            again = self._round(loop, None, running)
            builder.branch(lanes.all(lanes.mask), full, thinned := Block("loop.thinned"))
            builder.place(thinned)
            builder.branch(again, top := Block("loop"), after)
        else:
            builder.jump(top := Block("loop"))
        builder.place(top)
        mask = builder.load(lanes.wide(I1), running) if diverges else lanes.mask
        builder.branch(self._round(loop, mask, running), top, after)
        builder.place(after)

    def _round(self, loop: Loop, mask: Value | None, running: Value) -> Value:
        """Returns whether any lanes go round again."""
        self._expect_lanes(loop.header, loop in self.control.divergent_loops)
        self._under(mask, self.control.levels[loop], loop.header)
        again, self.lanes.mask = self._arrived(loop.header, mask)
        self.builder.store(self.lanes.active, running)
        return again

    def _block(self, block: Block) -> None:
        lanes, builder, phis = self.lanes, self.builder, block.phis
        lanes.forget_recent()
        for phi in phis:
            values: list[Value] = [builder.load(s.element or VOID, s) for s in self.phi_slots[phi]]
            if self.shapes[phi].is_exact:
                lanes.bases[phi] = values * (lanes.layout.rows // len(values))
            else:
                lanes.vectors[phi] = values[0]
        for each in block.instructions[len(phis) : -1]:
            self._instruction(each)
        targets = block.successors
        if len(targets) == 1:
            self._follow(block, targets[0], lanes.mask)
        elif targets and self.shapes[condition := block.terminator.operands[0]].is_uniform:
            taken = lanes.scalar(condition)
            for target, holds in zip(targets, (taken, builder.negation(taken)), strict=True):
                # Where lanes stay together, the last edge to pass its values is the one taken.
                early = target not in self.control.joins
                if early:
                    self._pass_values(block, target, None)
                with builder.when(holds):
                    self._send(target, lanes.mask)
                    if not early:
                        self._pass_values(block, target, lanes.mask)
                lanes.forget_recent()
        elif targets:
            taken = lanes.vector(condition)
            for target, holds in zip(targets, (taken, builder.negation(taken)), strict=True):
                self._follow(block, target, lanes.where(holds))

    def _follow(self, source: Block, target: Block, mask: Value | None) -> None:
        self._send(target, mask)
        self._pass_values(source, target, mask)

    def _send(self, target: Block, mask: Value | None) -> None:
        lanes, builder = self.lanes, self.builder
        if slot := self.arrivals.get(target):
            come: Value = TRUE if slot.element == I1 else mask or builder.splat(TRUE, lanes.width)
            builder.store(builder.binary("or", builder.load(come.type, slot), come), slot)

    def _pass_values(self, source: Block, target: Block, mask: Value | None) -> None:
        lanes, builder = self.lanes, self.builder
        for phi in target.phis:
            value, slots = phi.value_from(source), self.phi_slots[phi]
            if self.shapes[phi].is_exact:
                for slot, base in zip(slots, lanes.rows(value), strict=False):
                    builder.store(base, slot)
            elif not (is_undefined(value) and target in self.control.joins):
                vector = lanes.vector(value)
                if mask and target in self.control.joins:
                    vector = builder.select(mask, vector, builder.load(vector.type, slots[0]))
                builder.store(vector, slots[0])

    def _instruction(self, each: Instruction) -> None:
        lanes, name, rows = self.lanes, each.callee_name, self.lanes.layout.rows
        result: Value | None = None
        # It may have been written before, for full gangs.
        lanes.checks.pop(each, None)
        if each.op in ("load", "store"):
            self.memory.emit(each)
        elif each.op in ATOMIC_OPS:
            if not self.shapes[each.address].is_uniform:
                self.remarks.add(each, "updates lane by lane, because it is atomic")
            result = emit_atomic(lanes, each, each in self.used)
        elif name in (ROW, COLUMN):
            lanes.bases[each] = [integer(I32, row if name == ROW else 0) for row in range(rows)]
        elif name in WARP_OPERATIONS or name in BARRIERS:
            result = emit_collective(lanes, each)
        elif name in FENCES or name in CLOCKS or each.op == "fence":
            result = lanes.again(each, [])
        elif name == ENTER_THREAD:
            self.thread = each.operands
        elif not is_pure(self.module, each):
            result = self._call(each)
        elif self.shapes[each].stride is None:
            result = emit_varying(lanes, each)
        else:
            emit_strided(lanes, each)
        if result is not None and each.type is not VOID:
            if self.shapes[each].is_uniform:
                lanes.bases[each] = [result] * rows
            else:
                lanes.vectors[each] = result

    def _call(self, call: Instruction) -> Value:
        thread, self.thread = self.thread, []
        name = demangle(call.callee_name).removeprefix(PREFIX)
        self.remarks.add(call, f"calls {name} lane by lane")

        def act(values: list[Value]) -> Value:
            if thread:
                self.builder.call(ENTER_THREAD, VOID, *values[: len(thread)])
            return self.lanes.again(call, values[len(thread) :])

        return self.lanes.one_by_one([*thread, *call.operands], call.type, act)


@dataclass(frozen=True)
class Widen(Layout):
    """Expects `scalarize`, `normal-control`, `place-threads` and `private-memory`."""

    name = "widen"
    processor: Processor | None = None

    def apply(self, module: Module) -> None:
        kernel = the_kernel(module)
        remove_dead_code(module, kernel)
        size = sum(len(block.instructions) for block in kernel.blocks)
        sys.setrecursionlimit(max(sys.getrecursionlimit(), 1000 + 4 * size))
        _Widener(module, kernel, self, self.processor or choose_processor()).run()
        remove_dead_code(module, kernel)
