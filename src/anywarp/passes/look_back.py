"""CUB's scans, selections and sorts poll memory, but only for what an earlier block publishes.

Blocks start in order, so such a loop needs nothing from the rest of its own block, and its threads
can stay in step. No analysis could show that, so the loops are known by their source files.
"""

from __future__ import annotations

from dataclasses import dataclass

from anywarp.ir.builder import inserting
from anywarp.ir.cfg import Loops
from anywarp.ir.debug_info import source_frames
from anywarp.ir.module import Module
from anywarp.ir.types import VOID
from anywarp.ir.values import Instruction
from anywarp.passes.base import Pass, record_fact, the_kernel
from anywarp.passes.primitives import PREFIX
from anywarp.passes.spin_loops import polling_access

_LOOKING_BACK = ("/single_pass_scan_operators.cuh", "/agent_radix_sort_onesweep.cuh")


def looks_back(module: Module, poll: Instruction) -> bool:
    """False for a poll in a user's functor or iterator that CUB has inlined."""
    for path, _ in source_frames(module, poll):
        if path.endswith(_LOOKING_BACK) or "/cub/" not in path:
            return "/cub/agent/" in path
    return False


@dataclass(frozen=True)
class PauseInLookBack(Pass):
    """Lets the runtime give way to the earlier block, or stop if that one has failed."""

    name = "look-back"

    def apply(self, module: Module) -> None:
        for function in module.definitions():
            loops, owners = Loops(function), function.owners()
            for loop in loops.all:
                poll = polling_access(module, loops, loop)
                if poll and looks_back(module, poll) and loops.innermost[owners[poll]] is loop:
                    record_fact(the_kernel(module), "spins", True)
                    with inserting(module, function, loop.latches[0], -1) as builder:
                        builder.call(PREFIX + "pause", VOID)
