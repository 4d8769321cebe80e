"""Divergence is simplest to reason about when branches go two ways, each loop has one way in and
one way round, and values leave a loop through phis."""

from __future__ import annotations

from dataclasses import dataclass

from anywarp.ir.cfg import Loops
from anywarp.ir.module import Function, Module
from anywarp.ir.types import VOID
from anywarp.ir.values import Block, Instruction, Value
from anywarp.passes.base import Pass, the_kernel
from anywarp.passes.optimize import run_llvm_passes
from anywarp.passes.primitives import FAILURES
from anywarp.passes.utilities import drop_hints, funnel, remove_unreachable_blocks


def _fails(block: Block) -> bool:
    return block.terminator.op == "unreachable" and any(
        each.callee_name in FAILURES for each in block.instructions
    )


def _fail_in_place(function: Function, source: Block, failing: Block, onward: Block) -> None:
    """A failure ends the whole kernel, so the threads that pass an assertion have not diverged.
    Letting the failing arm lead on to the other says so."""
    arm = function.add_block("failing")
    copies: dict[Value, Value] = {phi: phi.value_from(source) for phi in failing.phis}
    for each in failing.instructions[len(copies) : -1]:
        copies[each] = copy = each.copy([copies.get(value, value) for value in each.operands])
        arm.instructions.append(copy)
    arm.instructions.append(Instruction("br", VOID, blocks=[onward]))
    for phi in failing.phis:
        phi.set_incoming([pair for pair in phi.incoming() if pair[1] is not source])
    for phi in onward.phis:
        phi.set_incoming([*phi.incoming(), (phi.value_from(source), arm)])
    source.retarget(failing, arm)


@dataclass(frozen=True)
class NormalizeControl(Pass):
    name = "normal-control"

    def apply(self, module: Module) -> None:
        kernel = the_kernel(module)
        drop_hints(kernel)
        for block in list(kernel.blocks):
            if block.terminator.op == "br" and len(arms := block.successors) == 2:
                failing, onward = sorted(arms, key=_fails, reverse=True)
                if _fails(failing) and not _fails(onward):
                    _fail_in_place(kernel, block, failing, onward)
        remove_unreachable_blocks(kernel)
        loops = Loops(kernel).all
        for loop in loops:
            # LLVM would make nested loops of several latches, where lanes wait for each other.
            if len(loop.latches) > 1 or loop.latches[0].terminator.op == "switch":
                funnel(kernel, loop.latches, loop.header, "latch")
        if loops or any(block.terminator.op == "switch" for block in kernel.blocks):
            run_llvm_passes(module, "lower_switch", "loop_simplify", "lcssa")
