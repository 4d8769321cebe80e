"""A wave runs one side of a branch to its end before the other, as the cpu engine's vectors do.
NVIDIA's threads can wait for each other across a branch, and some programs rely on that."""

from __future__ import annotations

from dataclasses import dataclass

from anywarp.errors import UnsupportedError
from anywarp.ir.cfg import Loops
from anywarp.ir.debug_info import source_location
from anywarp.ir.module import Module
from anywarp.passes.base import Pass, Runner, record_fact, the_kernel
from anywarp.passes.divergence import Control
from anywarp.passes.divergent_barriers import UniteBarriers, has_divergent_barrier
from anywarp.passes.normal_control import NormalizeControl
from anywarp.passes.primitives import WARP_SIZE
from anywarp.passes.reducible import MakeReducible
from anywarp.passes.shapes import Shapes
from anywarp.passes.spin_loops import polling_access
from anywarp.targets.cpu.vector.obstacles import in_meetings, in_united_barriers


@dataclass(frozen=True)
class KeepWavesFaithful(Pass):
    name = "faithful-waves"

    def apply(self, module: Module) -> None:
        Runner().run(module, [MakeReducible(), NormalizeControl()])
        kernel = the_kernel(module)
        control = Control(kernel)
        Shapes(module, kernel, control, 1, WARP_SIZE)
        unites = has_divergent_barrier(module, control)
        obstacles = [
            *in_meetings(control),
            *(in_united_barriers(kernel, control) if unites else ()),
        ]
        for reason, culprit in obstacles:
            location = source_location(module, culprit)
            raise UnsupportedError(f"on amd, code in which {reason}", location, "use cpu or nvidia")
        self._note_waiting(module, control.loops)
        if unites:
            Runner().run(module, [UniteBarriers(), MakeReducible()])

    def _note_waiting(self, module: Module, loops: Loops) -> None:
        """Waiting for another block is common and works, and cannot be told from the rest."""
        for poll in filter(None, (polling_access(module, loops, loop) for loop in loops.all)):
            location = source_location(module, poll) or ""
            record_fact(the_kernel(module), "waits_at", location.encode(errors="replace").hex())
