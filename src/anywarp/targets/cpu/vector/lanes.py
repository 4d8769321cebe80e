"""What no vector instruction can do, a gang does in a loop over its lanes."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from anywarp.ir.builder import Builder
from anywarp.ir.types import (
    I32,
    I64,
    PTR,
    VOID,
    Array,
    Int,
    Type,
    Vector,
    shaped_like,
)
from anywarp.ir.values import (
    DIVISION_OPS,
    TRUE,
    Block,
    Instruction,
    Value,
    integer,
    zero,
)
from anywarp.passes.scalarize import is_composite
from anywarp.passes.shapes import Shapes
from anywarp.targets.cpu.vector.layout import Layout
from anywarp.targets.cpu.vector.values import GangValues, Members, plain_copy

Reader = Callable[[Value], Value]
"""Emits the value that one lane holds, given its number."""


class Lanes(GangValues):
    def __init__(self, builder: Builder, layout: Layout, shapes: Shapes) -> None:
        super().__init__(builder, layout, shapes)
        self._buffers: dict[tuple[Type, int], Value] = {}
        self._buffers_taken = 0

    def _buffer(self, element: Type) -> Value:
        key = (element, self._buffers_taken)
        self._buffers_taken += 1
        if key not in self._buffers:
            self._buffers[key] = self.builder.variable(Array(self.width, element), 64)
        return self._buffers[key]

    def spare(self, type_: Type) -> Value:
        """Memory for the duration of one instruction."""
        if (type_, -1) not in self._buffers:
            self._buffers[type_, -1] = self.builder.variable(type_, 64)
        return self._buffers[type_, -1]

    def _element(self, buffer: Value, type_: Type, index: Value) -> Value:
        return self.builder.offset(buffer, self.builder.mul(index, type_.size))

    def _read_stored(self, vector: Value) -> Reader:
        builder = self.builder
        if isinstance(vector, Members):
            readers = [self._read_stored(part) for part in vector.parts]
            return lambda lane: builder.assemble(vector.type, [read(lane) for read in readers])
        type_ = vector.type.members[0]
        stored = _storable(type_)
        buffer = self._buffer(stored)
        builder.store(builder.cast("zext", vector, shaped_like(vector.type, stored)), buffer, 8)
        return lambda lane: builder.cast(
            "trunc", builder.load(stored, self._element(buffer, stored, lane), 1), type_
        )

    def read_strided(self, value: Value) -> Reader:
        builder, bases, stride = self.builder, self.rows(value), self.shapes[value].stride or 0
        read_base = None
        if len(set(bases)) > 1:
            read_base = self._read_stored(builder.assemble(Vector(len(bases), value.type), bases))

        def read(lane: Value) -> Value:
            shift = self.columns.bit_length() - 1
            base = read_base(builder.binary("lshr", lane, shift)) if read_base else bases[0]
            if not stride:
                return base
            step = builder.mul(builder.binary("and", lane, self.columns - 1), stride)
            if value.type == PTR:
                return builder.offset(base, step)
            return builder.add(base, builder.resize(step, value.type, signed=True))

        return read

    def _reader(self, value: Value, readers: dict[Value, Reader]) -> Reader:
        if value in readers:
            return readers[value]
        shape = self.shapes[value]
        if shape.is_exact:
            read = self.read_strided(value)
        elif isinstance(value, Instruction) and _is_redone(value, shape.guessed):
            operands = [self._reader(operand, readers) for operand in value.operands]

            def read(lane: Value, /) -> Value:
                return self.builder.emit(plain_copy(value, [each(lane) for each in operands]))
        else:
            read = self._read_stored(self.vector(value))
        done: dict[Value, Value] = {}
        readers[value] = lambda lane: (
            done[lane] if lane in done else done.setdefault(lane, read(lane))
        )
        return readers[value]

    def _collector(self, type_: Type) -> tuple[Callable[[Value, Value], None], Callable[[], Value]]:
        """A way to put one lane's result aside, and a way to fetch them all."""
        builder = self.builder
        if is_composite(type_):
            members = [self._collector(member) for member in type_.members]

            def put_members(lane: Value, result: Value) -> None:
                for index, (put, _) in enumerate(members):
                    put(lane, builder.extract(result, index))

            return put_members, lambda: Members(type_, [fetch() for _, fetch in members])
        stored = _storable(type_)
        buffer = self._buffer(stored)

        def put_one(lane: Value, result: Value) -> None:
            builder.store(builder.cast("zext", result, stored), self._element(buffer, stored, lane))

        return put_one, lambda: builder.cast(
            "trunc", builder.load(self.wide(stored), buffer, 8), self.wide(type_)
        )

    @contextmanager
    def _running_lanes(self) -> Iterator[Value]:
        builder = self.builder
        if self.mask is None:
            with builder.counting(integer(I64, self.width)) as lane:
                yield lane
            return
        bits = self.bits(self.mask)
        word = I64 if self.width > 32 else I32
        if self.width <= 64:
            with self._set_bits(builder.resize(bits, word)) as lane:
                yield lane
            return
        words = builder.cast("bitcast", bits, Vector(self.width // 64, I64))
        read = self._read_stored(words)
        with builder.counting(integer(I64, self.width // 64)) as index:
            some = read(index)
            with builder.when(builder.compare("ne", some, 0)), self._set_bits(some) as lane:
                yield builder.add(builder.mul(index, 64), lane)

    @contextmanager
    def _set_bits(self, bits: Value) -> Iterator[Value]:
        builder = self.builder
        before, body, after = builder.block, Block("lane"), Block("lanes.done")
        builder.jump(body)
        builder.place(body)
        left = builder.phi(bits.type)
        yield builder.resize(builder.intrinsic("cttz", left, TRUE), I64)
        rest = builder.binary("and", left, builder.add(left, -1))
        left.set_incoming([(bits, before), (rest, builder.block)])
        builder.branch(builder.compare("ne", rest, 0), body, after)
        builder.place(after)

    @contextmanager
    def each_running(self, operands: Sequence[Value]) -> Iterator[tuple[Value, list[Value]]]:
        """Emits the body in a loop over the running lanes, with a lane's number and operands."""
        self._buffers_taken = 0
        known: dict[Value, Reader] = {}
        readers = [self._reader(operand, known) for operand in operands]
        with self._running_lanes() as lane:
            yield lane, [read(lane) for read in readers]

    def one_by_one(
        self, operands: Sequence[Value], result: Type, act: Callable[[list[Value]], Value]
    ) -> Value:
        """Collects what `act` makes of each running lane's operands."""
        with self.each_running(operands) as (lane, values):
            collector = None if result is VOID else self._collector(result)
            outcome = act(values)
            if collector:
                collector[0](lane, outcome)
        return collector[1]() if collector else zero(VOID)

    def repeated(self, each: Instruction) -> Value:
        """Any instruction, done by each running lane in turn."""
        return self.one_by_one(each.operands, each.type, lambda values: self.again(each, values))

    def again(self, each: Instruction, operands: Sequence[Value]) -> Instruction:
        copy = each.copy(list(operands))
        copy.metadata = {}
        return self.builder.emit(copy)


def _storable(type_: Type) -> Type:
    """A vector of odd-sized integers has no gaps in memory, so its elements have no addresses."""
    return Int(8 * type_.size) if isinstance(type_, Int) else type_


def _is_redone(each: Instruction, is_guessed: bool) -> bool:
    """Whether a lane is better off computing the value than reading it from a vector."""
    if is_guessed:
        return each.op not in DIVISION_OPS
    return each.op in ("getelementptr", "sext", "zext")
