"""A cycle that can be entered in several places has no header to hang a mask on.

Each gets one, which dispatches on where the thread meant to go.
"""

from __future__ import annotations

from dataclasses import dataclass

from anywarp.ir.builder import Builder
from anywarp.ir.cfg import cycles, predecessors
from anywarp.ir.module import Function, Module
from anywarp.ir.types import I32
from anywarp.ir.values import Block, integer
from anywarp.passes.base import Pass
from anywarp.passes.optimize import restore_ssa
from anywarp.passes.utilities import demote, remove_unreachable_blocks, values_crossing_blocks


def _find_irreducible(function: Function) -> list[Block] | None:
    """The entries of an outermost cycle that has several."""
    sources, pending = predecessors(function), [function.blocks]
    while pending:
        for cycle in cycles(pending.pop()):
            inside = set(cycle)
            entries = [block for block in cycle if not inside.issuperset(sources[block])]
            if len(entries) > 1:
                return entries
            pending.append([block for block in cycle if block not in entries])
    return None


def _add_header(module: Module, function: Function, entries: list[Block]) -> None:
    sources, builder = predecessors(function), Builder(module, function)
    header, choices = Block("dispatch"), []
    for number, entry in enumerate(entries):
        for source in sources[entry]:
            builder.place(Block("toward"))
            builder.jump(header)
            choices.append((integer(I32, number), builder.block))
            source.retarget(entry, builder.block)
    builder.place(header)
    builder.switch(builder.phi(I32, choices), entries[0], dict(enumerate(entries[1:], 1)))


@dataclass(frozen=True)
class MakeReducible(Pass):
    name = "reducible"

    def apply(self, module: Module) -> None:
        changed = False
        for function in module.definitions():
            remove_unreachable_blocks(function)
            if _find_irreducible(function):
                demote(module, function, values_crossing_blocks(function, function.blocks))
                changed = True
            while entries := _find_irreducible(function):
                _add_header(module, function, entries)
        if changed:
            restore_ssa(module)
