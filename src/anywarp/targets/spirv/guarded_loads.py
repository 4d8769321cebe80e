"""Lavapipe runs a short arm of an `if` even where no thread takes it, and then ignores the mask
for a load whose address all threads share, so that `if (p) x = *p` crashes. An arm that holds
another `if` is skipped as it should be."""

from __future__ import annotations

from dataclasses import dataclass

from anywarp.ir.builder import Builder, rewrite
from anywarp.ir.cfg import Loops
from anywarp.ir.module import Module
from anywarp.ir.values import Block, Instruction, zero
from anywarp.passes.address_spaces import is_private
from anywarp.passes.base import Pass, the_kernel
from anywarp.passes.geometry import never


@dataclass(frozen=True)
class ShieldGuardedLoads(Pass):
    """Needs `structurize` first."""

    name = "guarded-loads"

    def apply(self, module: Module) -> None:
        kernel = the_kernel(module)
        loops = Loops(kernel)
        (end,) = (block for block in kernel.blocks if not block.successors)

        def is_guarded(block: Block) -> bool:
            loop = loops.innermost.get(block)
            return not loops.dominators.dominates(block, loop.latches[0] if loop else end)

        first_loads = {
            next((e for e in b.instructions if e.op == "load" and not is_private(e.address)), None)
            for b in filter(is_guarded, kernel.blocks)
        }

        def shield(builder: Builder, each: Instruction) -> None:
            if each in first_loads:
                with builder.when(never(builder)):
                    builder.store(zero(each.type), each.address, each.align)

        rewrite(module, kernel, shield)
