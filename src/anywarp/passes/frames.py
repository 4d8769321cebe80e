"""For passes that cut control flow, and must keep in memory what is live across each cut."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from anywarp.ir.builder import Builder
from anywarp.ir.cfg import predecessors, reachable
from anywarp.ir.module import Function
from anywarp.ir.types import align_up
from anywarp.ir.values import Block, Instruction, Value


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

        def earlier(block: Block, home: Block = owners[value]) -> list[Block]:
            return [source for source in sources[block] if source is not home]

        for block in reachable(places, earlier) & live.keys():
            live[block].append(value)
    return live


class Frame:
    """The layout of one thread's, or one call's, memory."""

    def __init__(self, header_bytes: int) -> None:
        self._end, self.alignment = header_bytes, 8
        self._offsets: dict[Value, int] = {}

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

    def _address(self, builder: Builder, start: Value, value: Value) -> Value:
        if value not in self._offsets:
            self._offsets[value] = self.take(value.type.size, value.type.alignment)
        return builder.offset(start, self._offsets[value])

    def save(
        self,
        builder: Builder,
        start: Value,
        values: Iterable[Value],
        slots: Mapping[Value, Instruction],
    ) -> None:
        """`slots` is what `demote` returned."""
        for value in values:
            held = builder.load(value.type, slots[value])
            builder.store(held, self._address(builder, start, value))

    def restore(
        self,
        builder: Builder,
        start: Value,
        values: Iterable[Value],
        slots: Mapping[Value, Instruction],
    ) -> None:
        for value in values:
            kept = builder.load(value.type, self._address(builder, start, value))
            builder.store(kept, slots[value])
