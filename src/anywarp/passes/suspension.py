"""Fibers run one at a time, so a thread must step aside wherever a GPU would let others catch up.

Barriers and masked warp operations already do. This adds the places where a warp's lanes are
expected to be together without saying so, and a yield in each loop that may be waiting.
"""

from __future__ import annotations

from dataclasses import dataclass
from itertools import count

from anywarp.ir.builder import Builder
from anywarp.ir.cfg import Loops
from anywarp.ir.module import Function, Module
from anywarp.ir.types import I32, VOID
from anywarp.ir.values import Instruction, Value, integer
from anywarp.passes.base import Pass, record_fact, the_kernel
from anywarp.passes.primitives import (
    ACTIVE_MASK,
    BARRIERS,
    FENCES,
    MASKED_WARP_OPERATIONS,
    PREFIX,
    PRINTF,
)
from anywarp.passes.spin_loops import polling_access
from anywarp.passes.utilities import funnel, is_lock_step_access

CONVERGE, YIELD = PREFIX + "converge", PREFIX + "yield"


def _expects_company(function: Function, instruction: Instruction, has_warps: bool) -> bool:
    # A warp prints its lines together, in the order of its lanes.
    together = instruction.callee_name in (ACTIVE_MASK, PRINTF)
    # Warps that share a lock fence their writes, and then let one lane release it.
    together |= instruction.callee_name in FENCES and has_warps
    return together or is_lock_step_access(function, instruction)


@dataclass(frozen=True)
class InsertSuspensions(Pass):
    name = "suspensions"
    unoptimized: bool = False

    def apply(self, module: Module) -> None:
        sites, kernel = count(), the_kernel(module)
        # Lanes inside a call come first, so that they catch up with those that skipped it.
        for function in sorted(module.definitions(), key=lambda each: each.is_kernel):
            self._insert(module, function, sites)
        record_fact(kernel, "spins", module.uses(YIELD))
        record_fact(
            kernel, "suspends", module.uses(CONVERGE, YIELD, *BARRIERS, *MASKED_WARP_OPERATIONS)
        )

    def _insert(self, module: Module, function: Function, sites: count[int]) -> None:
        for loop in Loops(function).all:
            funnel(function, loop.latches, loop.header, "latch")
        loops, builder = Loops(function), Builder(module, function)
        has_warps = module.uses(*MASKED_WARP_OPERATIONS)
        spinning = {
            loop.latches[0]: poll
            for loop in loops.all
            if (poll := polling_access(module, loops, loop, self.unoptimized))
        }
        # Without a stop at the latch, a lane could run an iteration ahead of its warp.
        gathering = {
            loop.latches[0]
            for block in loops.order
            if any(_expects_company(function, each, has_warps) for each in block.instructions)
            for loop in loops.nest(block)
        }
        masks: dict[Value, Value] = {}

        def converge() -> Value:
            return builder.call(CONVERGE, I32, integer(I32, next(sites)))

        for block in loops.order:
            originals, block.instructions, builder.block = block.instructions, [], block
            for each in originals:
                builder.location = each.metadata.get("!dbg")
                if each is originals[-1] and block in gathering:
                    converge()
                if each is originals[-1] and block in spinning:
                    builder.location = spinning[block].metadata.get("!dbg")
                    builder.call(YIELD, VOID)
                if each.callee_name == ACTIVE_MASK:
                    masks[each] = converge()
                    continue
                if _expects_company(function, each, has_warps):
                    converge()
                block.instructions.append(each)
                # No lane reads on, or traps, before the others have written.
                writes = each.op == "store" or each.callee_name == PRINTF
                if writes and _expects_company(function, each, has_warps):
                    converge()
        function.replace_uses(masks)
