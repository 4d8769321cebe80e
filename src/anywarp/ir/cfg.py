"""Control-flow analyses: orders, dominators and loops."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from anywarp.ir.module import Function
from anywarp.ir.values import Block

Edges = Callable[[Block], Iterable[Block]]


def successors_of(block: Block) -> list[Block]:
    return block.successors


def predecessors(function: Function) -> dict[Block, list[Block]]:
    result: dict[Block, list[Block]] = {block: [] for block in function.blocks}
    for block in function.blocks:
        for successor in block.successors:
            result[successor].append(block)
    return result


def reverse_postorder(start: Block, edges: Edges = successors_of) -> list[Block]:
    """The blocks that `start` reaches; of two arms, the first-named comes first."""
    order, seen = [], {start}
    stack = [(start, list(edges(start)))]
    while stack:
        block, pending = stack[-1]
        if not pending:
            order.append(block)
            stack.pop()
        elif (successor := pending.pop()) not in seen:
            seen.add(successor)
            stack.append((successor, list(edges(successor))))
    return order[::-1]


def reachable(starts: Iterable[Block], edges: Edges = successors_of) -> set[Block]:
    seen = set(starts)
    pending = list(seen)
    while pending:
        for successor in edges(pending.pop()):
            if successor not in seen:
                seen.add(successor)
                pending.append(successor)
    return seen


def cycles(blocks: list[Block]) -> list[list[Block]]:
    """The strongly connected components among `blocks` that hold a cycle."""
    inside, root = set(blocks), Block()
    backward: dict[Block, list[Block]] = {block: [] for block in blocks}
    for block in blocks:
        for successor in inside.intersection(block.successors):
            backward[successor].append(block)
    order = reverse_postorder(
        root,
        lambda block: blocks if block is root else [b for b in block.successors if b in inside],
    )[1:]
    rank = {block: index for index, block in enumerate(order)}

    def unclaimed_sources(block: Block) -> list[Block]:
        return [source for source in backward[block] if source in inside]

    found = []
    for block in order:
        if block in inside:
            component = reachable([block], unclaimed_sources)
            inside -= component
            if len(component) > 1 or block in block.successors:
                found.append(sorted(component, key=rank.__getitem__))
    return found


class Dominators:
    """The dominator tree of the graph that `edges` spans from `root`."""

    def __init__(self, root: Block, edges: Edges = successors_of) -> None:
        self.order = reverse_postorder(root, edges)
        self._rank = {block: index for index, block in enumerate(self.order)}
        sources: dict[Block, list[Block]] = {block: [] for block in self.order}
        for block in self.order:
            for successor in edges(block):
                sources[successor].append(block)
        self.parent = {root: root}
        changed = True
        while changed:
            changed = False
            for block in self.order[1:]:
                first, *rest = (each for each in sources[block] if each in self.parent)
                for source in rest:
                    first = self.common(first, source)
                if self.parent.get(block) is not first:
                    self.parent[block], changed = first, True

    def common(self, first: Block, second: Block) -> Block:
        """The nearest block that dominates both."""
        while first is not second:
            if self._rank[first] > self._rank[second]:
                first = self.parent[first]
            else:
                second = self.parent[second]
        return first

    def dominates(self, above: Block, below: Block) -> bool:
        while self._rank[below] > self._rank[above]:
            below = self.parent[below]
        return below is above


@dataclass(eq=False, repr=False)
class Loop:
    header: Block
    blocks: set[Block]
    latches: list[Block]
    parent: Loop | None = None
    children: list[Loop] = field(default_factory=list)

    def nest(self) -> Iterator[Loop]:
        """This loop, then each that encloses it."""
        loop: Loop | None = self
        while loop:
            yield loop
            loop = loop.parent


class Loops:
    """The natural loops of a function, and an order in which each loop's blocks are adjacent."""

    def __init__(self, function: Function) -> None:
        self.dominators = Dominators(function.entry)
        self.predecessors = predecessors(function)
        self.all: list[Loop] = []
        self.innermost: dict[Block, Loop] = {}
        live = set(self.dominators.order)
        for header in self.dominators.order:
            sources = [block for block in self.predecessors[header] if block in live]
            if latches := [b for b in sources if self.dominators.dominates(header, b)]:
                self._add(header, latches, live)
        self.order = self._order_within(function.entry, None)
        self.rank = {block: index for index, block in enumerate(self.order)}

    def _add(self, header: Block, latches: list[Block], live: set[Block]) -> None:
        body = reachable(latches, lambda block: () if block is header else self.predecessors[block])
        loop = Loop(header, (body & live) | {header}, latches, self.innermost.get(header))
        if loop.parent:
            loop.parent.children.append(loop)
        self.all.append(loop)
        self.innermost.update(dict.fromkeys(loop.blocks, loop))

    def _order_within(self, start: Block, loop: Loop | None) -> list[Block]:
        def inner_loop(block: Block) -> Loop | None:
            found = self.innermost.get(block)
            return found if found is not loop and found and found.header is block else None

        def edges(block: Block) -> list[Block]:
            inner = inner_loop(block)
            targets = [to for _, to in self.exits(inner)] if inner else block.successors
            return [to for to in targets if loop is None or to in loop.blocks]

        order = []
        for block in reverse_postorder(start, edges):
            inner = inner_loop(block)
            order += self._order_within(block, inner) if inner else [block]
        return order

    def exits(self, loop: Loop) -> list[tuple[Block, Block]]:
        """The edges that leave a loop."""
        inside = (block for block in self.dominators.order if block in loop.blocks)
        return [(block, to) for block in inside for to in block.successors if to not in loop.blocks]

    def nest(self, block: Block) -> list[Loop]:
        """The loops around a block, innermost first."""
        return list(self.innermost[block].nest()) if block in self.innermost else []

    def headed_by(self, block: Block) -> Loop | None:
        loop = self.innermost.get(block)
        return loop if loop and loop.header is block else None

    def is_back_edge(self, source: Block, target: Block) -> bool:
        loop = self.headed_by(target)
        return loop is not None and source in loop.blocks

    def forward(self, block: Block) -> list[Block]:
        """A block's successors, without back edges."""
        return [to for to in block.successors if not self.is_back_edge(block, to)]
