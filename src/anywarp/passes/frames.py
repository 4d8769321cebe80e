"""For passes that cut control flow, and must keep in memory what is live across each cut."""

from __future__ import annotations

from collections.abc import Container, Iterable, Mapping

from anywarp.ir.builder import Builder
from anywarp.ir.cfg import predecessors, reachable
from anywarp.ir.module import Function, Module
from anywarp.ir.types import CACHE_LINE, PTR, align_up
from anywarp.ir.values import Block, Instruction, Value
from anywarp.passes.utilities import demote


def live_into(function: Function, blocks: Iterable[Block]) -> dict[Block, list[Instruction]]:
    """The values that are needed from the start of each of these blocks on."""
    owners, sources = function.owners(), predecessors(function)
    wanted: dict[Instruction, list[Block]] = {}
    for block in function.blocks:
        for user in block.instructions:
            for index, operand in enumerate(user.operands):
                place = user.blocks[index] if user.op == "phi" else block
                if isinstance(operand, Instruction) and owners.get(operand, place) is not place:
                    wanted.setdefault(operand, []).append(place)
    live: dict[Block, list[Instruction]] = {block: [] for block in blocks}
    for value, places in wanted.items():
        if value.op == "alloca":
            continue

        def earlier(block: Block, home: Block = owners[value]) -> list[Block]:
            return [source for source in sources[block] if source is not home]

        for block in reachable(places, earlier) & live.keys():
            live[block].append(value)
    return live


class Frame:
    """The layout of one thread's, or one call's, memory."""

    def __init__(self, header_bytes: int, alignment: int = 8) -> None:
        self._end, self.alignment = header_bytes, alignment

    @property
    def size(self) -> int:
        return align_up(self._end, self.alignment)

    def take(self, size: int, alignment: int) -> int:
        self.alignment = max(self.alignment, alignment)
        self._end = align_up(self._end, alignment) + size
        return self._end - size

    def take_for(self, slot: Instruction) -> int:
        """Room for what an alloca reserves."""
        assert slot.element is not None
        return self.take(slot.element.size, slot.align or slot.element.alignment)


def _alignment(value: Value) -> int:
    return min(value.type.alignment, CACHE_LINE)


class KeptValues:
    """Gives each value that lives across a cut a stack slot, and a place in the frame.

    A cut saves only what may have been computed since the last one, and restores only what may be
    used or saved by the next. The rest stays in the frame, or code would grow with the square of
    the cuts.
    """

    def __init__(
        self,
        module: Module,
        function: Function,
        frame: Frame,
        cuts: Mapping[Block, Block],
        remade: Container[Value] = (),
    ) -> None:
        """`cuts` maps the block before each cut to the block after, to which it still jumps.
        The caller computes the values in `remade` anew each time."""
        owners, sources, resumes = function.owners(), predecessors(function), set(cuts.values())
        live = {
            after: [value for value in values if value not in remade]
            for after, values in live_into(function, cuts.values()).items()
        }
        self._saved: dict[Block, list[Instruction]] = {}
        for before, after in cuts.items():
            behind = reachable([before], lambda block: () if block in resumes else sources[block])
            self._saved[before] = [value for value in live[after] if owners[value] in behind]
        self._restored: dict[Block, list[Instruction]] = {}
        for after in cuts.values():
            wanted: set[Value] = set()
            for block in reachable(
                [after], lambda block: () if block in cuts else block.successors
            ):
                wanted.update(value for each in block.instructions for value in each.operands)
                wanted.update(self._saved.get(block, ()))
            self._restored[after] = [value for value in live[after] if value in wanted]
        kept = dict.fromkeys(value for values in live.values() for value in values)
        self._slots = demote(module, function, kept)
        # Vectors go last and by size, which leaves the least padding before them.
        self._offsets = {
            value: frame.take(value.type.size, _alignment(value))
            for value in sorted(kept, key=lambda each: max(each.type.size, PTR.size))
        }

    def save(self, builder: Builder, frame: Value, before: Block) -> None:
        for value in self._saved[before]:
            held = builder.load(value.type, self._slots[value])
            builder.store(held, builder.offset(frame, self._offsets[value]), _alignment(value))

    def restore(self, builder: Builder, frame: Value, after: Block) -> None:
        for value in self._restored[after]:
            place = builder.offset(frame, self._offsets[value])
            builder.store(builder.load(value.type, place, _alignment(value)), self._slots[value])
