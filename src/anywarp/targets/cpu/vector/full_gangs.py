"""Nearly every gang passes a bounds check whole. Without mask registers a mask makes each access
dearer, so the code behind such a check is written twice: for full gangs, and for the rest."""

from __future__ import annotations

from anywarp.ir.cfg import Loop
from anywarp.ir.values import Block, Instruction, Value
from anywarp.passes.divergence import Control, Level
from anywarp.passes.shapes import Shapes

# In instructions. Each copy costs compile time.
_MOST_COPIED = 500


class FullGangs:
    def __init__(self, control: Control, shapes: Shapes, is_worthwhile: bool) -> None:
        self.control, self.shapes = control, shapes
        size = sum(len(block.instructions) for block in control.loops.order)
        self.budget = min(2 * size, _MOST_COPIED) * is_worthwhile

    def copies_arm(self, level: Level, arm: Block) -> bool:
        blocks, pending = set[Block](), [arm]
        while pending and len(blocks) <= self.budget:
            node = pending.pop()
            blocks |= level.blocks_of(node)
            pending += level.children[node]
        return self._take(self.control.loops.predecessors[arm], blocks)

    def copies_loop(self, loop: Loop) -> bool:
        return self._take([source for source, _ in self.control.loops.exits(loop)], loop.blocks)

    def _take(self, deciding: list[Block], blocks: set[Block]) -> bool:
        size = sum(len(block.instructions) for block in blocks)
        conditions = [value for block in deciding for value in block.terminator.operands]
        if size > self.budget or not conditions or not all(map(self._tests_bounds, conditions)):
            return False
        if not blocks.isdisjoint(self.control.barriers):
            return False
        accesses = (e for b in blocks for e in b.instructions if e.op in ("load", "store"))
        if gains := any(self.shapes[each.address].stride != 0 for each in accesses):
            self.budget -= size
        return gains

    def _tests_bounds(self, condition: Value) -> bool:
        if not isinstance(condition, Instruction) or self.shapes[condition].is_exact:
            return True
        if condition.op == "icmp":
            return all(self.shapes[each].stride is not None for each in condition.operands)
        is_logic = condition.op in ("and", "or", "xor", "select", "freeze")
        return is_logic and all(map(self._tests_bounds, condition.operands))
