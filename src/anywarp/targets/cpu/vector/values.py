"""What stands for each of a thread's values in the code of a gang."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from anywarp.ir.builder import Builder, integers
from anywarp.ir.types import (
    I1,
    I64,
    PTR,
    Int,
    Type,
    Vector,
    bit_width,
)
from anywarp.ir.values import (
    TRUE,
    CallSite,
    Constant,
    Instruction,
    Value,
    member_of,
)
from anywarp.passes.intrinsics import call_like, data_operands
from anywarp.passes.scalarize import is_composite
from anywarp.passes.shapes import Shapes
from anywarp.targets.cpu.vector.layout import Layout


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


class GangValues:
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

        likely = self.builder.intrinsic("expect", check, TRUE)
        result = self.builder.choose(likely, lambda: apart(fast), lambda: apart(slow))
        self._recent = known
        return result
