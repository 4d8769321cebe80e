"""A block that several branches lead to, and others pass by, is structured under a flag and a test
of its own. If it is small, a copy in each of those branches costs less."""

from __future__ import annotations

from dataclasses import dataclass

from anywarp.ir.module import Function, Module
from anywarp.ir.values import Block, Value
from anywarp.passes.base import Pass, the_kernel
from anywarp.passes.divergence import Control
from anywarp.passes.utilities import is_pure

_MOST_COPIES = 3


def _needs_a_flag(control: Control, block: Block) -> bool:
    loops, sources = control.loops, control.loops.predecessors[block]
    loop = loops.innermost.get(block)
    return (
        1 < len(sources) <= _MOST_COPIES
        and len(block.successors) == 1
        and not loops.headed_by(block)
        and not loops.headed_by(block.successors[0])
        and all(loops.innermost.get(each) is loop for each in sources)
        and all(each.terminator.blocks.count(block) == 1 for each in sources)
        and not control.level_of(loop).is_certain(block)
    )


def _is_self_contained(function: Function, block: Block) -> bool:
    """Whether its values leave it only along its own edge."""
    own = set(block.instructions)
    return all(
        operand not in own or (each.op == "phi" and each.blocks[index] is block)
        for other in function.blocks
        if other is not block
        for each in other.instructions
        for index, operand in enumerate(each.operands)
    )


def _copy_into(function: Function, block: Block, source: Block) -> None:
    copy = function.add_block("copy")
    values: dict[Value, Value] = {phi: phi.value_from(source) for phi in block.phis}
    for each in block.instructions[len(values) :]:
        values[each] = made = each.copy([values.get(value, value) for value in each.operands])
        copy.instructions.append(made)
    for phi in block.successors[0].phis:
        value = phi.value_from(block)
        phi.set_incoming([*phi.incoming(), (values.get(value, value), copy)])
    for phi in block.phis:
        phi.set_incoming([pair for pair in phi.incoming() if pair[1] is not source])
    source.retarget(block, copy)


@dataclass(frozen=True)
class DuplicateSmallBlocks(Pass):
    """Needs `normal-control` first."""

    name = "duplicate"
    largest: int = 6

    def apply(self, module: Module) -> None:
        kernel = the_kernel(module)
        control, changed = Control(kernel), set[Block]()
        for block in control.loops.order:
            body = block.instructions[len(block.phis) : -1]
            # Lanes may be meant to meet at a call.
            if len(body) > self.largest or any(
                each.op == "call" and not is_pure(module, each) for each in body
            ):
                continue
            if block in changed or not _needs_a_flag(control, block):
                continue
            if _is_self_contained(kernel, block):
                for source in control.loops.predecessors[block][1:]:
                    _copy_into(kernel, block, source)
                changed.update(block.successors)
