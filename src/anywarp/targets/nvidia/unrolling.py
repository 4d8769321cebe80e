"""The driver unrolls a loop that loads from global memory, and batches the loads better than it
does once LLVM has unrolled the loop for a trip count that is not known."""

from __future__ import annotations

from dataclasses import dataclass

from anywarp.ir.cfg import Loops
from anywarp.ir.module import Module
from anywarp.ir.values import Argument, Instruction
from anywarp.passes.base import Pass, the_kernel
from anywarp.passes.utilities import origins


def _loads_through_parameter(each: Instruction) -> bool:
    sources = origins(each.address) if each.op == "load" else set()
    return any(isinstance(source, Argument) and not source.by_value for source in sources)


def _hints(module: Module, branch: Instruction) -> list[str]:
    node = module.metadata.get(branch.metadata.get("!llvm.loop", ""), "")
    return node.removesuffix("}").split(", ")[1:]


@dataclass(frozen=True)
class LeaveLoadingLoops(Pass):
    name = "leave-loading-loops"

    def apply(self, module: Module) -> None:
        for loop in Loops(the_kernel(module)).all:
            body = (each for block in loop.blocks for each in block.instructions)
            branches = [latch.terminator for latch in loop.latches]
            hints = _hints(module, branches[0])
            has_pragma = any("llvm.loop.unroll" in module.metadata[each] for each in hints)
            if has_pragma or not any(map(_loads_through_parameter, body)):
                continue
            hints.append(module.add_metadata('!{!"llvm.loop.unroll.runtime.disable"}'))
            node = module.add_metadata(f"distinct !{{!self, {', '.join(hints)}}}")
            for branch in branches:
                branch.metadata["!llvm.loop"] = node
