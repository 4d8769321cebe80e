"""Some hardware neither notices that a branch parts its lanes, nor brings them together again.

Each `if` on which lanes may disagree gets a split before it and a join after it. Each loop that
lanes may leave at different times drops them at its latch, and takes them back when the last has
gone. Nothing may change the control flow afterwards.
"""

from __future__ import annotations

from dataclasses import dataclass

from anywarp.errors import InternalError
from anywarp.ir.builder import Builder, inserting, rewrite
from anywarp.ir.cfg import Dominators, Loop
from anywarp.ir.module import Function, Module
from anywarp.ir.types import I1, I64, VOID
from anywarp.ir.values import ATOMIC_OPS, Block, Instruction, Value, is_undefined, zero
from anywarp.passes.base import Pass, record_fact, the_kernel
from anywarp.passes.divergence import Control
from anywarp.passes.primitives import COLUMN, PREFIX, UNIFORM_VALUE
from anywarp.passes.shapes import UNIFORM, VARYING, Shape, Shapes
from anywarp.passes.utilities import origins

# Takes the condition of the branch that follows, and returns what its join takes.
SPLIT, JOIN = PREFIX + "split", PREFIX + "join"
# Keeps the lanes for which its first argument is true; if there are none, those of its second.
KEEP_LANES, RUNNING_LANES = PREFIX + "keep_lanes", PREFIX + "running_lanes"


class _WaveShapes(Shapes):
    """For the lanes of one hardware warp, whose numbers are the columns."""

    def __init__(self, module: Module, control: Control, lanes: int, strides: bool) -> None:
        kernel = the_kernel(module)
        writes = (each for each in kernel.instructions() if each.op in ("store", *ATOMIC_OPS))
        self._written = {origin for each in writes for origin in origins(each.address)}
        given = {UNIFORM_VALUE: UNIFORM} | ({} if strides else {COLUMN: VARYING})
        super().__init__(module, kernel, control, 1, lanes, given)

    def _derive(self, each: Instruction) -> Shape:
        # Lanes may be served in turn, and another warp write in between.
        if each.op == "load" and (
            each.flags or not self._written.isdisjoint(origins(each.address))
        ):
            return VARYING
        return super()._derive(each)


def _settle_undefined(kernel: Function, shapes: Shapes) -> None:
    """An undefined value is whatever each lane's register holds, which is not uniform."""
    for each in kernel.instructions():
        if each.op == "br" or (each.type is not VOID and shapes[each] != VARYING):
            each.operands = [zero(v.type) if is_undefined(v) else v for v in each.operands]


def _manage_loop(module: Module, control: Control, loop: Loop) -> None:
    kernel, (latch,) = the_kernel(module), loop.latches
    (before,) = set(control.loops.predecessors[loop.header]) - {latch}
    if len(control.loops.exits(loop)) > 1 or latch.successors[0] is not loop.header:
        raise InternalError("split-join met a loop that is not structured")
    with inserting(module, kernel, before, -1) as builder:
        entering = builder.call(RUNNING_LANES, I64)
    with inserting(module, kernel, latch, -1) as builder:
        builder.call(KEEP_LANES, VOID, latch.terminator.operands[0], entering)


def _manage_choice(module: Module, block: Block, meeting: Block) -> None:
    kernel = the_kernel(module)
    if any(each.callee_name == JOIN for each in meeting.instructions):
        raise InternalError("split-join met a branch that is not structured")
    with inserting(module, kernel, block, -1) as builder:
        token = builder.call(SPLIT, I64, block.terminator.operands[0])
    with inserting(module, kernel, meeting, len(meeting.phis)) as builder:
        builder.call(JOIN, VOID, token)


@dataclass(frozen=True)
class InsertSplitsAndJoins(Pass):
    """Needs `structurize`, and then `normal-control`."""

    name = "split-join"
    lanes: int = 4
    # Whether uniform branches are left alone, and whether those count that are uniform only because
    # the lanes' indices are consecutive and aligned.
    uniformity: bool = True
    strides: bool = True

    def apply(self, module: Module) -> None:
        kernel = the_kernel(module)
        control = Control(kernel)
        branches = [block for block in control.loops.order if len(block.successors) > 1]
        divergent = branches
        if self.uniformity:
            shapes = _WaveShapes(module, control, self.lanes, self.strides)
            _settle_undefined(kernel, shapes)
            divergent = [b for b in branches if not shapes[b.terminator.operands[0]].is_uniform]
        record_fact(kernel, "branches", len(branches))
        record_fact(kernel, "divergent_branches", len(divergent))
        (end,) = (block for block in kernel.blocks if not block.successors)
        meetings = Dominators(end, control.loops.predecessors.__getitem__).parent
        for block in divergent:
            loop = control.loops.innermost.get(block)
            if loop and block in loop.latches:
                _manage_loop(module, control, loop)
            else:
                _manage_choice(module, block, meetings[block])


def _as_branch(builder: Builder, each: Instruction) -> Value | None:
    if each.op != "select" or each.type == I1:
        return None
    condition, chosen, other = each.operands
    return builder.choose(condition, lambda: chosen, lambda: other)


@dataclass(frozen=True)
class BranchOnSelects(Pass):
    """Makes the branch explicit that a back end without conditional moves would hide."""

    name = "select-branches"

    def apply(self, module: Module) -> None:
        rewrite(module, the_kernel(module), _as_branch)
