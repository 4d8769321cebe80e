"""Which thread of a block each lane of each gang stands for."""

from __future__ import annotations

from dataclasses import dataclass
from math import prod

from anywarp.ir.builder import Builder, inserting
from anywarp.ir.module import Module
from anywarp.ir.types import I32, VOID
from anywarp.ir.values import TRUE, Block, Instruction, Integer, Value, integer
from anywarp.passes.base import Pass, the_kernel
from anywarp.passes.primitives import (
    BLOCK_SIZE,
    COLUMN,
    FAILURES,
    GANG,
    LANE,
    MOST_THREADS,
    PREFIX,
    ROW,
    THREAD,
    WARP_SIZE,
)
from anywarp.passes.specialize import BlockShape
from anywarp.passes.utilities import take_slots

ENTER_THREAD = PREFIX + "enter_thread"


def _quotient(builder: Builder, value: Value, divisor: Value) -> Value:
    if isinstance(value, Integer) and isinstance(divisor, Integer):
        return integer(I32, value.value // divisor.value)
    return value if divisor == integer(I32, 1) else builder.binary("udiv", value, divisor)


def _rounded_up(builder: Builder, value: Value, divisor: int) -> Value:
    return _quotient(builder, builder.add(value, divisor - 1), integer(I32, divisor))


def _digits(builder: Builder, number: Value, sizes: list[Value]) -> list[Value]:
    """A number in the mixed base `sizes`, lowest digit first. The highest digit is unbounded."""
    last = max((i for i, size in enumerate(sizes) if size != integer(I32, 1)), default=-1)
    digits: list[Value] = []
    for index, size in enumerate(sizes):
        if size == integer(I32, 1):
            digits.append(integer(I32, 0))
        elif index == last:
            digits.append(number)
        else:
            digits.append(builder.binary("urem", number, size))
            number = _quotient(builder, number, size)
    return digits


@dataclass(frozen=True)
class Layout(Pass):
    """The options of every pass that works on gangs.

    A line is the threads along the block's first axis longer than one. Each row of a gang lies
    within one line, and a line's last row may have idle lanes. If `packed`, lanes instead follow
    the threads' order without gaps, as warps do.
    """

    block: BlockShape | None = None
    rows: int = 1
    columns: int = 16
    packed: bool = False

    @property
    def width(self) -> int:
        return self.rows * self.columns

    def as_options(self) -> tuple[BlockShape | None, int, int, bool]:
        return self.block, self.rows, self.columns, self.packed

    @property
    def axes(self) -> list[int]:
        """The axes, with those of length one last."""
        return sorted(range(3), key=lambda axis: bool(self.block and self.block[axis] == 1))

    @property
    def most_gangs(self) -> int:
        if self.block is None:
            return MOST_THREADS // (self.width if self.packed else self.rows)
        if self.packed:
            return -(-prod(self.block) // self.width)
        line = self.block[self.axes[0]]
        return -(-(-(-line // self.columns) * (prod(self.block) // line)) // self.rows)

    def sizes(self, builder: Builder) -> list[Value]:
        if self.block:
            return [integer(I32, self.block[axis]) for axis in self.axes]
        return [builder.call(name, I32) for name in BLOCK_SIZE]

    def gangs(self, builder: Builder) -> Value:
        line, *others = self.sizes(builder)
        lines = builder.mul(*others)
        if self.packed:
            return _rounded_up(builder, builder.mul(line, lines), self.width)
        rows = builder.mul(_rounded_up(builder, line, self.columns), lines)
        return _rounded_up(builder, rows, self.rows)

    def slot(self, builder: Builder) -> Value:
        """The lane's number within its gang."""
        start = builder.mul(builder.call(ROW, I32), self.columns)
        return builder.add(start, builder.call(COLUMN, I32))


def _below(builder: Builder, value: Value, limit: Value, multiple: int) -> Value:
    """`value < limit`, for a value that counts up to the next multiple of `multiple`."""
    if isinstance(limit, Integer) and limit.value % multiple == 0:
        return TRUE
    return builder.compare("ult", value, limit)


@dataclass(frozen=True)
class PlaceThreads(Layout):
    """Computes each thread's index from its lane, and sends idle lanes straight to the end."""

    name = "place-threads"

    def apply(self, module: Module) -> None:
        kernel = the_kernel(module)
        first, start, end = kernel.entry, Block("start", take_slots(kernel)), Block("idle")
        kernel.blocks.insert(0, start)
        builder = Builder(module, kernel, start)
        sizes = self.sizes(builder)
        digits, is_thread = (self._in_order if self.packed else self._by_line)(builder, sizes)
        values = {THREAD[axis]: digit for axis, digit in zip(self.axes, digits, strict=True)}
        values[LANE] = builder.binary("and", self._rank(builder, digits, sizes), WARP_SIZE - 1)
        if is_thread == TRUE:
            builder.jump(first)
        else:
            builder.branch(is_thread, first, end)
            builder.place(end)
            builder.ret()
        replaced: dict[Value, Value] = {c: values[c.callee_name] for c in kernel.calls(*values)}
        kernel.replace_uses(replaced)
        for block in kernel.blocks:
            block.instructions = [each for each in block.instructions if each not in replaced]
            for call in [each for each in block.instructions if _may_ask_thread(module, each)]:
                with inserting(module, kernel, block, block.instructions.index(call)) as before:
                    before.call(ENTER_THREAD, VOID, *(values[name] for name in THREAD))

    def _position(self, builder: Builder, gang: Value) -> Value:
        return builder.add(builder.mul(gang, self.width), self.slot(builder))

    def _gang(self, builder: Builder) -> Value:
        return integer(I32, 0) if self.most_gangs == 1 else builder.call(GANG, I32)

    def _rank(self, builder: Builder, digits: list[Value], sizes: list[Value]) -> Value:
        """A number that equals the thread's rank in its block, in the bits that name its lane."""
        line = sizes[0]
        if self.packed or (isinstance(line, Integer) and line.value % self.columns == 0):
            return self._position(builder, self._gang(builder))
        lines = builder.add(builder.mul(digits[2], sizes[1]), digits[1])
        return builder.add(builder.mul(lines, line), digits[0])

    def _in_order(self, builder: Builder, sizes: list[Value]) -> tuple[list[Value], Value]:
        rank = self._position(builder, self._gang(builder))
        threads = builder.mul(builder.mul(sizes[0], sizes[1]), sizes[2])
        return _digits(builder, rank, sizes), _below(builder, rank, threads, self.width)

    def _by_line(self, builder: Builder, sizes: list[Value]) -> tuple[list[Value], Value]:
        line, *others = sizes
        per_line, lines = _rounded_up(builder, line, self.columns), builder.mul(*others)
        if lines == integer(I32, 1):
            return self._in_order(builder, sizes)
        gang = self._gang(builder)
        has_line: Value = TRUE
        if isinstance(per_line, Integer) and per_line.value % self.rows == 0:
            piece, *digits = _digits(
                builder, gang, [integer(I32, per_line.value // self.rows), *others]
            )
            along = self._position(builder, piece)
        else:
            row = builder.add(builder.mul(gang, self.rows), builder.call(ROW, I32))
            piece, *digits = _digits(builder, row, [per_line, *others])
            along = builder.add(builder.mul(piece, self.columns), builder.call(COLUMN, I32))
            has_line = _below(builder, row, builder.mul(per_line, lines), self.rows)
        in_line = _below(builder, along, line, self.columns)
        return [along, *digits], builder.both(has_line, in_line)


def _may_ask_thread(module: Module, call: Instruction) -> bool:
    callee = module.functions.get(call.callee_name)
    return callee is not None and (callee.is_defined or callee.name in FAILURES)
