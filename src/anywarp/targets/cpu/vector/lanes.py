"""What stands for each of a thread's values in the code of a gang."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from anywarp.ir.builder import Builder, integers
from anywarp.ir.types import (
    I1,
    I32,
    I64,
    PTR,
    VOID,
    Array,
    Int,
    Type,
    Vector,
    bit_width,
    shaped_like,
)
from anywarp.ir.values import (
    DIVISION_OPS,
    TRUE,
    Block,
    CallSite,
    Constant,
    Instruction,
    Value,
    integer,
    member_of,
    zero,
)
from anywarp.passes.intrinsics import call_like, data_operands
from anywarp.passes.scalarize import is_composite
from anywarp.passes.shapes import Shapes
from anywarp.targets.cpu.vector.layout import Layout

Reader = Callable[[Value], Value]
"""Emits the value that one lane holds, given its number."""


@dataclass(eq=False)
class Members(Value):
    """A struct on its way to or from a call, as one vector for each member."""

    type: Type
    parts: list[Value]


def plain_copy(instruction: Instruction, operands: Sequence[Value]) -> Instruction:
    """Drops the promises of no overflow and the like, which idle lanes need not keep."""
    copy = instruction.copy(list(operands))
    copy.metadata, copy.name = {}, ""
    if not instruction.op.startswith("f") or instruction.op in ("fptoui", "fptosi"):
        copy.flags = ()
    if copy.callee_name.startswith("llvm."):
        copy.site = CallSite()
    return copy


class Lanes:
    def __init__(self, builder: Builder, layout: Layout, shapes: Shapes) -> None:
        self.builder, self.layout, self.shapes = builder, layout, shapes
        self.width, self.columns = layout.width, layout.columns
        # The lanes that run the current block; None for all.
        self.mask: Value | None = None
        # For a value with a stride: each row's base. For a guessed one also when those hold.
        self.bases: dict[Value, list[Value]] = {}
        self.checks: dict[Value, Value] = {}
        self.vectors: dict[Value, Value] = {}
        self._recent: dict[Value, Value] = {}
        self._buffers: dict[tuple[Type, int], Value] = {}
        self._buffers_taken = 0

    def wide(self, type_: Type) -> Vector:
        return Vector(self.width, type_)

    def rows(self, value: Value) -> list[Value]:
        return self.bases[value] if isinstance(value, Instruction) else [value] * self.layout.rows

    def scalar(self, value: Value) -> Value:
        return self.rows(value)[0]

    def check(self, value: Value) -> Value:
        return self.checks.get(value, TRUE)

    def forget_recent(self) -> None:
        self._recent = {}

    def vector(self, value: Value) -> Value:
        """All lanes' values. Those with a stride are built where they are needed."""
        if value in self.vectors:
            return self.vectors[value]
        if value not in self._recent:
            shape = self.shapes[value]
            if shape.guessed:
                assert isinstance(value, Instruction)
                self._recent[value] = self.widened(value)
            else:
                self._recent[value] = self._spread(self.rows(value), shape.stride or 0)
        return self._recent[value]

    def _spread(self, bases: list[Value], stride: int) -> Value:
        builder, type_ = self.builder, bases[0].type
        if is_composite(type_):
            whole = bases[0]
            members = (
                member_of(whole, i) if isinstance(whole, Constant) else builder.extract(whole, i)
                for i in range(len(type_.members))
            )
            return Members(type_, [self._spread([member], 0) for member in members])
        if len(set(bases)) == 1:
            spread = bases[0] if stride and type_ == PTR else builder.splat(bases[0], self.width)
        elif type_ == I1:
            row = Int(self.columns)
            spread = self.join(
                [
                    builder.cast("bitcast", builder.resize(base, row, True), Vector(row.bits, I1))
                    for base in bases
                ]
            )
        else:
            spread = self.join([builder.splat(base, self.columns) for base in bases])
        if not stride:
            return spread
        steps = [stride * (lane % self.columns) for lane in range(self.width)]
        if type_ == PTR:
            return builder.offset(spread, integers(I64, steps))
        return builder.add(spread, integers(type_, steps))

    def join(self, pieces: list[Value]) -> Value:
        """One vector of several, end to end."""
        while len(pieces) > 1:
            lanes = range(2 * len(pieces[0].type.members))
            pairs = zip(pieces[::2], pieces[1::2], strict=True)
            pieces = [self.builder.shuffle(first, lanes, second) for first, second in pairs]
        return pieces[0]

    def row_of(self, vector: Value, row: int) -> Value:
        return self.builder.shuffle(vector, range(row * self.columns, (row + 1) * self.columns))

    def widened(self, each: Instruction) -> Value:
        """An operation that cannot trap, done for every lane."""
        builder, operands = self.builder, []
        if each.op == "call":
            data = data_operands(each)
            operands = [*map(self.vector, data), *each.operands[len(data) :]]
            result = call_like(builder, each, operands, self.width)
            members = range(len(each.type.members))
            parts = [builder.extract(result, index) for index in members]
            return Members(each.type, parts) if parts else result
        for index, operand in enumerate(each.operands):
            may_stay = each.op == "getelementptr" or (each.op == "select" and index == 0)
            stays = may_stay and self.shapes[operand].is_uniform
            operands.append(self.scalar(operand) if stays else self.vector(operand))
        if not any(isinstance(operand.type, Vector) for operand in operands):
            operands[0] = self.vector(each.operands[0])
        copy = plain_copy(each, operands)
        copy.type = self.wide(each.type)
        return builder.emit(copy)

    def bits(self, mask: Value) -> Value:
        return self.builder.cast("bitcast", mask, Int(bit_width(mask.type)))

    def any(self, mask: Value) -> Value:
        return self.builder.compare("ne", self.bits(mask), 0)

    def all(self, mask: Value | None) -> Value:
        return self.builder.compare("eq", self.bits(mask), -1) if mask else TRUE

    @property
    def active(self) -> Value:
        return self.mask or self.builder.splat(TRUE, self.width)

    def where(self, condition: Value) -> Value:
        """The running lanes for which a vector of conditions holds."""
        return self.builder.both(self.mask, condition) if self.mask else condition

    def or_else(self, vector: Value, idle: Value) -> Value:
        """A vector with the scalar `idle` in the lanes that are not running."""
        if self.mask is None:
            return vector
        return self.builder.select(self.mask, vector, self.builder.splat(idle, self.width))

    def guarded(self, check: Value, fast: Callable[[], Value], slow: Callable[[], Value]) -> Value:
        if check == TRUE:
            return fast()
        known = self._recent

        def apart(arm: Callable[[], Value]) -> Value:
            self._recent = dict(known)
            return arm()

        likely = self.builder.intrinsic("expect", self.builder.unary("freeze", check), TRUE)
        result = self.builder.choose(likely, lambda: apart(fast), lambda: apart(slow))
        self._recent = known
        return result

    def _buffer(self, element: Type) -> Value:
        key = (element, self._buffers_taken)
        self._buffers_taken += 1
        if key not in self._buffers:
            self._buffers[key] = self.builder.variable(Array(self.width, element), 64)
        return self._buffers[key]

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

    def _read_strided(self, value: Value) -> Reader:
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
            read = self._read_strided(value)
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

    def one_by_one(
        self, operands: Sequence[Value], result: Type, act: Callable[[list[Value]], Value]
    ) -> Value:
        """Emits a loop over the running lanes, in which `act` gets that lane's operands."""
        self._buffers_taken = 0
        known: dict[Value, Reader] = {}
        readers = [self._reader(operand, known) for operand in operands]
        collector = None if result is VOID else self._collector(result)
        with self._running_lanes() as lane:
            outcome = act([read(lane) for read in readers])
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
