"""Some targets accept only nested `if`s and loops, or only barriers that a whole block reaches.

Each block of code becomes an `if` inside its dominator's, on a flag that the edges into it set, and
each loop repeats while its back edge was taken. No code is duplicated, and threads meet again at
every join.

Where threads may part around an operation that all must take part in, no thread branches at all:
each carries whether it is active, and only the code between those operations is skipped. Threads
that have returned thus still arrive at barriers.
"""

from __future__ import annotations

from collections import defaultdict
from contextlib import nullcontext
from dataclasses import dataclass

from anywarp.ir.builder import DELETED, Builder
from anywarp.ir.cfg import Loop
from anywarp.ir.module import Function, Module
from anywarp.ir.types import I1, I32, PTR
from anywarp.ir.values import FALSE, TRUE, Block, CallSite, Instruction, Value, integer, undefined
from anywarp.passes.base import Pass, Runner, record_fact, the_kernel
from anywarp.passes.divergence import Control, Level
from anywarp.passes.divergent_barriers import UniteBarriers, has_divergent_barrier
from anywarp.passes.normal_control import NormalizeControl
from anywarp.passes.obstacles import in_united_barriers
from anywarp.passes.optimize import restore_ssa
from anywarp.passes.primitives import (
    ACTIVE_MASK,
    BALLOT,
    BARRIER_COUNT,
    BARRIERS,
    IN_STEP,
    READ_LANE,
    WARP_OPERATIONS,
)
from anywarp.passes.reducible import MakeReducible
from anywarp.passes.specialize import BlockShape
from anywarp.passes.uniformity import block_control
from anywarp.passes.utilities import demote, split_after, values_crossing_blocks
from anywarp.passes.waves import refuse_obstacles, warp_control

_Place = tuple[Level, Block]
_OF_WARPS = WARP_OPERATIONS | {IN_STEP}


class _Plan:
    """Which blocks every thread must go through, whether or not it is active there."""

    def __init__(self, control: Control, joint: set[Block]) -> None:
        self.control, self.joint = control, joint
        self.masked: set[Block] = set()
        self.masked_nodes: set[_Place] = set()
        self._holding: set[_Place] = set()
        self._find_holding(control.top)
        self._mask(control.top, False)

    def _find_holding(self, level: Level) -> bool:
        for node in reversed(level.order):
            inner = level.inner_loop(node)
            holds = self._find_holding(self.control.levels[inner]) if inner else node in self.joint
            if holds or any((level, child) in self._holding for child in level.children[node]):
                self._holding.add((level, node))
        return (level, level.start) in self._holding

    def _mask(self, level: Level, from_start: bool) -> None:
        partial = level.partial_nodes()
        for node in level.order:
            if (level, node) not in self._holding:
                continue
            above = (level, level.dominators.parent[node])
            is_masked = from_start or node in partial or above in self.masked_nodes
            if is_masked:
                self.masked_nodes.add((level, node))
            if not (inner := level.inner_loop(node)):
                self.masked.update([node] if is_masked else [])
            else:
                is_masked |= inner in self.control.divergent_loops
                self._mask(self.control.levels[inner], is_masked)


class _Writer:
    def __init__(self, module: Module, function: Function, plan: _Plan) -> None:
        self.plan, self.control = plan, plan.control
        blocks = function.blocks
        phis = [phi for block in blocks for phi in block.phis]
        self.arrivals = {phi: Instruction("alloca", PTR, element=phi.type) for phi in phis}
        self.flags = defaultdict[Block, Instruction](lambda: self.builder.variable(I1))
        slots = [each for each in function.entry.instructions if each.op == "alloca"]
        self.function = function
        function.blocks = [Block("start", [*slots, *self.arrivals.values()])]
        self.builder: Builder = Builder(module, function, function.entry)
        self.replaced: dict[Value, Value] = {}

    def write(self) -> None:
        self._node(self.control.top, self.control.top.start, TRUE)
        self.builder.ret()
        self.function.replace_uses(self.replaced)

    def _node(self, level: Level, node: Block, active: Value) -> Value:
        builder, children = self.builder, list(level.children[node])
        for child in children:
            builder.store(FALSE, self.flags[child])
            for phi in child.phis:
                builder.store(undefined(phi.type), self.arrivals[phi])
        if inner := level.inner_loop(node):
            self._loop(inner, active)
        else:
            self._block(node, active)
        if not inner and self._has_plain_arms(level, node):
            first, second = node.successors
            builder.choose(
                builder.load(I1, self.flags[first]),
                lambda: self._node(level, first, TRUE),
                lambda: self._node(level, second, TRUE),
            )
            children = [each for each in children if each not in (first, second)]
        for child in children:
            self._child(level, child, active)
        return DELETED

    def _has_plain_arms(self, level: Level, node: Block) -> bool:
        """Whether it is an `if` with an `else`, and all that run it are active."""
        arms, sources = node.successors, self.control.loops.predecessors
        return (
            len(arms) == 2
            and node not in self.plan.masked
            and all(arm in level.children[node] and len(sources[arm]) == 1 for arm in arms)
            and all((level, arm) not in self.plan.masked_nodes for arm in arms)
        )

    def _child(self, level: Level, child: Block, active: Value) -> None:
        guard = active if level.is_certain(child) else self.builder.load(I1, self.flags[child])
        if (level, child) in self.plan.masked_nodes:
            self._node(level, child, guard)
        else:
            with self.builder.when(guard):
                self._node(level, child, TRUE)

    def _loop(self, loop: Loop, active: Value) -> None:
        builder, level, again = self.builder, self.control.levels[loop], self.flags[loop.header]
        is_masked = (level, loop.header) in self.plan.masked_nodes

        def round_(inside: Value) -> tuple[Value, list[Value]]:
            builder.store(FALSE, again)
            self._node(level, loop.header, inside if is_masked else TRUE)
            stays = builder.load(I1, again)
            if not is_masked:
                return stays, [TRUE]
            staying = builder.call(BARRIER_COUNT, I32, builder.select(stays, integer(I32, 1), 0))
            return builder.compare("ne", staying, 0), [stays]

        if is_masked:
            builder.repeat(round_, active)
        else:
            with builder.when(active):
                builder.repeat(lambda: (round_(TRUE)[0], []))

    def _block(self, block: Block, active: Value) -> None:
        builder, phis = self.builder, block.phis
        body = [each for each in block.instructions[len(phis) : -1] if each.op != "alloca"]
        if block in self.plan.joint:
            # Only loads of its operands come before the operation.
            cut = next(index for index, each in enumerate(body) if each.op == "call")
            builder.block.instructions += body[:cut]
            builder.emit(self._for_active(body[cut], active))
            body = body[cut + 1 :]
        needs_guard = body or phis or len(block.successors) != 1 or not self._leads_on(block)
        with builder.when(active) if needs_guard else nullcontext():
            for phi in phis:
                self.replaced[phi] = builder.load(phi.type, self.arrivals[phi])
            builder.block.instructions += body
            self._leave(block, TRUE if needs_guard else active)

    def _leads_on(self, block: Block) -> bool:
        """Whether it is the only way into its only successor."""
        sources = self.control.loops.predecessors
        (to,), loop_of = block.successors, self.control.loops.innermost.get
        return sources[to] == [block] and not to.phis and loop_of(to) is loop_of(block)

    def _for_active(self, call: Instruction, active: Value) -> Instruction:
        builder = self.builder
        if call.callee_name == ACTIVE_MASK:
            call.callee = builder.module.declare(BALLOT, I32, [I32, I32]).symbol
            call.operands, call.site = [integer(I32, -1), integer(I32, 1)], CallSite()
        given = {BARRIER_COUNT: 0, BALLOT: 1, READ_LANE: 1}.get(call.callee_name)
        if given is not None:
            call.operands[given] = builder.select(active, call.operands[given], 0)
        return call

    def _leave(self, block: Block, active: Value) -> None:
        builder, targets = self.builder, block.successors
        for target in targets:
            for phi in target.phis:
                builder.store(phi.value_from(block), self.arrivals[phi])
            taken = active
            if len(targets) > 1:
                condition = block.terminator.operands[0]
                taken = condition if target is targets[0] else builder.negation(condition)
            builder.store(taken, self.flags[target])


def _isolate(function: Function, names: frozenset[str]) -> set[Block]:
    """Gives each call of these a block of its own."""
    isolated = set()
    for block in list(function.blocks):
        for call in [each for each in block.instructions if each.callee_name in names]:
            at = block.instructions.index(call)
            own = split_after(function, block, block.instructions[at - 1], "joint") if at else block
            block = split_after(function, own, call, "parted")
            isolated.add(own)
    return isolated


def warps_may_part(module: Module, block: BlockShape | None) -> bool:
    """Whether some lanes of a warp may reach a warp operation without the others."""
    control = warp_control(module, block)
    joint = {
        each
        for each in control.loops.order
        if any(call.callee_name in _OF_WARPS for call in each.instructions)
    }
    return bool(_Plan(control, joint).masked)


@dataclass(frozen=True)
class Structurize(Pass):
    """Needs `address-spaces` first."""

    name = "structurize"
    # Whether all threads of a block must take part in warp operations, as they must in barriers.
    joins_warps: bool = True
    # Otherwise, code in which no thread can miss such an operation is left as it is.
    always: bool = True

    def apply(self, module: Module) -> None:
        plan = self._plan(module)
        if has_divergent_barrier(module, plan.control):
            obstacles = in_united_barriers(the_kernel(module), plan.control)
            refuse_obstacles(module, "this device", obstacles)
            Runner().run(module, [UniteBarriers()])
            plan = self._plan(module)
        record_fact(the_kernel(module), "masked", bool(plan.masked))
        if not self.always and not plan.masked:
            return
        kernel = the_kernel(module)
        crossing = values_crossing_blocks(kernel, [b for b in kernel.blocks if b in plan.masked])
        demote(module, kernel, crossing)
        _Writer(module, kernel, plan).write()
        restore_ssa(module)

    def _plan(self, module: Module) -> _Plan:
        Runner().run(module, [MakeReducible(), NormalizeControl()])
        kernel = the_kernel(module)
        joint = _isolate(kernel, BARRIERS | _OF_WARPS if self.joins_warps else BARRIERS)
        return _Plan(block_control(module, kernel), joint)
