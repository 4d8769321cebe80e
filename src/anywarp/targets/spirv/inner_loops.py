"""PoCL 7.1 runs a loop that all threads go round alike for the whole block at once, even inside a
loop that they leave at different times, and then loses rounds. Such a loop is made to look as if
it depended on the thread."""

from __future__ import annotations

from dataclasses import dataclass

from anywarp.ir.builder import inserting
from anywarp.ir.module import Module
from anywarp.ir.types import I32
from anywarp.ir.values import integer
from anywarp.passes.base import Pass, the_kernel
from anywarp.passes.geometry import linear_thread, never
from anywarp.passes.specialize import BlockShape
from anywarp.passes.uniformity import block_control


@dataclass(frozen=True)
class DisguiseInnerLoops(Pass):
    """Needs `structurize` first."""

    name = "inner-loops"
    block: BlockShape | None = None

    def apply(self, module: Module) -> None:
        kernel = the_kernel(module)
        control = block_control(module, kernel)
        deciding = {
            source
            for loop in control.loops.all
            if not loop.children and loop not in control.divergent_loops
            if not control.divergent_loops.isdisjoint(loop.nest())
            for source, _ in control.loops.exits(loop)
        }
        for source in filter(deciding.__contains__, kernel.blocks):
            with inserting(module, kernel, source, -1) as builder:
                nothing = builder.select(never(builder), integer(I32, 1), 0)
                differs = builder.compare("ult", linear_thread(builder, self.block), nothing)
                branch = source.terminator
                branch.operands[0] = builder.binary("xor", branch.operands[0], differs)
