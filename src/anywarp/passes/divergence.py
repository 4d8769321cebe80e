"""Where threads that part at a branch may be apart, and where they meet again.

The function must have passed `normal-control`. Each loop body is viewed as a graph without cycles,
a level, in which an inner loop is one node, named by its header.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from heapq import heappop, heappush

from anywarp.ir.cfg import Dominators, Loop, Loops, reachable
from anywarp.ir.module import Function
from anywarp.ir.values import Block
from anywarp.passes.primitives import BARRIERS

_END = Block("end")


@dataclass(eq=False)
class Split:
    """A node at which threads may go different ways."""

    level: Level
    node: Block
    # The level's nodes that some of those threads may run without the others.
    apart: list[Block] = field(default_factory=list)


class Level:
    def __init__(self, control: Control, loop: Loop | None, start: Block) -> None:
        self.loop, self.start, self._control = loop, start, control
        self._targets: dict[Block, list[Block]] = {}
        self.dominators = Dominators(start, self.inner_targets)
        self.order = self.dominators.order
        self.rank = {node: index for index, node in enumerate(self.order)}
        self.children: dict[Block, list[Block]] = {node: [] for node in self.order}
        for node in self.order[1:]:
            self.children[self.dominators.parent[node]].append(node)
        self.splits: dict[Block, Split] = {}

    def inner_loop(self, node: Block) -> Loop | None:
        return None if node is self.start else self._control.loops.headed_by(node)

    def holds(self, target: Block) -> bool:
        """Whether an edge to `target` stays within one pass over this level."""
        if target is _END or target is self.start:
            return False
        return self.loop is None or target in self.loop.blocks

    def targets(self, node: Block) -> list[Block]:
        if node not in self._targets:
            inner = self.inner_loop(node)
            found = [to for _, to in self._control.loops.exits(inner)] if inner else node.successors
            # Threads that meet no barrier go first, so that they finish before the others wait.
            waits = self._control.before_barrier.__contains__
            self._targets[node] = sorted(dict.fromkeys(found), key=waits) or [_END]
        return self._targets[node]

    def inner_targets(self, node: Block) -> list[Block]:
        return [to for to in self.targets(node) if self.holds(to)]

    def blocks_of(self, node: Block) -> set[Block]:
        inner = self.inner_loop(node)
        return inner.blocks if inner else {node}

    @cached_property
    def _post_dominators(self) -> Dominators:
        sources: dict[Block, list[Block]] = {node: [] for node in (*self.order, _END)}
        for node in self.order:
            for target in self.targets(node):
                sources[target if self.holds(target) else _END].append(node)
        return Dominators(_END, sources.__getitem__)

    def is_certain(self, node: Block) -> bool:
        """Whether every thread at the node's dominator goes on to the node."""
        return self._post_dominators.dominates(node, self.dominators.parent[node])

    def partial_nodes(self) -> set[Block]:
        """The nodes that may get some, but not all, of their dominator's threads."""
        above = self.dominators
        return {
            node
            for split in self.splits.values()
            for node in split.apart
            if above.dominates(above.parent[node], split.node) and not self.is_certain(node)
        }


class Control:
    def __init__(self, function: Function) -> None:
        self.loops = Loops(function)
        self.barriers = [
            block
            for block in self.loops.order
            if any(each.callee_name in BARRIERS for each in block.instructions)
        ]
        self.before_barrier = reachable(self.barriers, self.loops.predecessors.__getitem__)
        self.top = Level(self, None, function.entry)
        self.levels = {loop: Level(self, loop, loop.header) for loop in self.loops.all}
        # Blocks that threads may reach along different edges, or after different trip counts.
        self.joins: set[Block] = set()
        self.divergent_loops: set[Loop] = set()

    def level_of(self, loop: Loop | None) -> Level:
        return self.levels[loop] if loop else self.top

    def splits(self) -> list[Split]:
        levels = (self.top, *self.levels.values())
        return [split for level in levels for split in level.splits.values()]

    def forget_splits(self) -> None:
        self.joins, self.divergent_loops = set(), set()
        for level in (self.top, *self.levels.values()):
            level.splits = {}

    def diverge_at(self, block: Block) -> bool:
        """Notes that threads may disagree on a block's branch; false if that was known."""
        level = self.level_of(self.loops.innermost.get(block))
        if block in level.splits:
            return False
        self._spread(level, block)
        return True

    def _spread(self, level: Level, origin: Block) -> None:
        """Labels each way out of `origin`, and follows the labels until only one place has any."""
        split = level.splits[origin] = Split(level, origin)
        labels: dict[Block, Block] = {}
        waiting: list[int] = []
        outside: set[Block] = set()

        def arrive(target: Block, label: Block) -> None:
            if target not in labels:
                labels[target] = label
                if level.holds(target):
                    heappush(waiting, level.rank[target])
                else:
                    outside.add(target)
            elif labels[target] is not label:
                labels[target] = target
                self.joins.add(target)

        for target in level.targets(origin):
            arrive(target, target)
        while waiting and len(waiting) + len(outside) > 1:
            node = level.order[heappop(waiting)]
            split.apart.append(node)
            for target in level.targets(node):
                arrive(target, labels[node])
        loop = level.loop
        if loop and len(outside) > 1 and loop not in self.divergent_loops:
            self.divergent_loops.add(loop)
            self.joins.update(to for _, to in self.loops.exits(loop))
            self._spread(self.level_of(loop.parent), loop.header)

    def sequence(self, level: Level | None = None) -> list[Block]:
        """The order in which code that runs both sides of each branch visits the blocks."""
        level = level or self.top
        blocks, pending = [], [level.start]
        while pending:
            node = pending.pop()
            inner = level.inner_loop(node)
            blocks += self.sequence(self.levels[inner]) if inner else [node]
            pending += reversed(level.children[node])
        return blocks
