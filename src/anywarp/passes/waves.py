"""A wave runs one side of a branch to its end before the other, as the cpu engine's vectors do.
NVIDIA's threads can wait for each other across a branch, and some programs rely on that."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from anywarp.errors import ELSEWHERE, UnsupportedError
from anywarp.ir.builder import Builder, rewrite
from anywarp.ir.cfg import Loops
from anywarp.ir.debug_info import source_location
from anywarp.ir.module import Module
from anywarp.ir.types import VOID
from anywarp.ir.values import Instruction, Value
from anywarp.passes.base import Pass, Runner, record_fact, the_kernel
from anywarp.passes.divergence import Control
from anywarp.passes.divergent_barriers import UniteBarriers, has_divergent_barrier
from anywarp.passes.normal_control import NormalizeControl
from anywarp.passes.obstacles import Obstacle, in_meetings, in_united_barriers
from anywarp.passes.primitives import IN_STEP, LANE, THREAD, WARP_SIZE
from anywarp.passes.reducible import MakeReducible
from anywarp.passes.shapes import UNIFORM, Shape, Shapes
from anywarp.passes.specialize import BlockShape
from anywarp.passes.spin_loops import polling_access
from anywarp.passes.utilities import is_lock_step_access


def warp_control(module: Module, block: BlockShape | None) -> Control:
    """Where the lanes of one warp may part."""
    Runner().run(module, [MakeReducible(), NormalizeControl()])
    kernel, in_order = the_kernel(module), Shape(1, alignment=WARP_SIZE)
    control, given = Control(kernel), {}
    if block and (block[0] % WARP_SIZE == 0 or block[1:] == (1, 1)):
        given = {THREAD[0]: in_order, THREAD[1]: UNIFORM, THREAD[2]: UNIFORM}
    Shapes(module, kernel, control, 1, WARP_SIZE, given | {LANE: in_order})
    return control


def refuse_obstacles(module: Module, family: str, obstacles: Iterable[Obstacle]) -> None:
    for reason, culprit in obstacles:
        construct = f"on {family}, code in which {reason}"
        raise UnsupportedError(construct, source_location(module, culprit), ELSEWHERE)


@dataclass(frozen=True)
class RefuseMeetings(Pass):
    name = "refuse-meetings"
    block: BlockShape | None = None
    family: str = "this device"

    def apply(self, module: Module) -> None:
        refuse_obstacles(module, self.family, in_meetings(warp_control(module, self.block)))


@dataclass(frozen=True)
class MarkLockStep(Pass):
    """Old code relies on a warp's volatile stores falling between the loads before and after."""

    name = "lock-step"

    def apply(self, module: Module) -> None:
        def mark(builder: Builder, each: Instruction) -> Value | None:
            if each.op != "store" or not is_lock_step_access(builder.function, each):
                return None
            builder.call(IN_STEP, VOID)
            builder.emit(each)
            return builder.call(IN_STEP, VOID)

        rewrite(module, the_kernel(module), mark)


@dataclass(frozen=True)
class KeepWavesFaithful(Pass):
    name = "faithful-waves"
    block: BlockShape | None = None

    def apply(self, module: Module) -> None:
        control = warp_control(module, self.block)
        refuse_obstacles(module, "amd", in_meetings(control))
        if unites := has_divergent_barrier(module, control):
            refuse_obstacles(module, "amd", in_united_barriers(the_kernel(module), control))
        self._note_waiting(module, control.loops)
        if unites:
            Runner().run(module, [UniteBarriers(), MakeReducible()])

    def _note_waiting(self, module: Module, loops: Loops) -> None:
        """Waiting for another block is common and works, and cannot be told from the rest."""
        for poll in filter(None, (polling_access(module, loops, loop) for loop in loops.all)):
            location = source_location(module, poll) or ""
            record_fact(the_kernel(module), "waits_at", location.encode(errors="replace").hex())
