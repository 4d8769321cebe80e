"""IR values with Python's operators, so that an instruction's meaning reads as a formula."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from anywarp.ir.builder import Builder
from anywarp.ir.types import F32, F64, I1, I64, PTR, Float, Int, Pointer, Type, bit_width
from anywarp.ir.values import Value, integer, real


@dataclass(frozen=True)
class Term:
    """The left operand's signedness decides how a comparison, a division or a shift acts."""

    builder: Builder
    value: Value
    signed: bool = False

    @property
    def bits(self) -> int:
        return bit_width(self.value.type)

    @property
    def is_real(self) -> bool:
        return isinstance(self.value.type, Float)

    def like(self, other: Term | Value | float) -> Term:
        """A value with this one's signedness; a Python number takes its type too."""
        if isinstance(other, int | float):
            type_ = self.value.type
            other = real(type_, other) if self.is_real else integer(type_, int(other))
        return Term(self.builder, other.value if isinstance(other, Term) else other, self.signed)

    def apply(self, op: str, other: Term | float, *flags: str) -> Term:
        return self.like(self.builder.binary(op, self.value, self.like(other).value, *flags))

    def __add__(self, other: Term | float) -> Term:
        return self.apply("fadd" if self.is_real else "add", other)

    def __sub__(self, other: Term | float) -> Term:
        return self.apply("fsub" if self.is_real else "sub", other)

    def __mul__(self, other: Term | float) -> Term:
        return self.apply("fmul" if self.is_real else "mul", other)

    def __and__(self, other: Term | int) -> Term:
        return self.apply("and", other)

    def __or__(self, other: Term | int) -> Term:
        return self.apply("or", other)

    def __xor__(self, other: Term | int) -> Term:
        return self.apply("xor", other)

    def __invert__(self) -> Term:
        return self ^ -1

    def __neg__(self) -> Term:
        if self.is_real:
            return self.like(self.builder.unary("fneg", self.value))
        return self.like(0) - self

    def __abs__(self) -> Term:
        return self.intrinsic("fabs") if self.is_real else (self < 0).pick(-self, self)

    # The gpu-arithmetic pass clamps oversized shifts later, as PTX does.
    def __lshift__(self, amount: Term | int) -> Term:
        return self.apply("shl", self._amount(amount))

    def __rshift__(self, amount: Term | int) -> Term:
        return self.apply("ashr" if self.signed else "lshr", self._amount(amount))

    def _amount(self, amount: Term | int) -> Term | int:
        if isinstance(amount, int):
            return amount
        amount = amount.with_sign(False)
        return (amount.min(self.bits) if amount.bits > self.bits else amount).to(self.bits)

    def compare(self, predicate: str, other: Term | float) -> Term:
        """Takes LLVM's predicates, or eq, ne, lt, le, gt and ge in the type's own ordering."""
        if len(predicate) == 2 and self.is_real:
            predicate = "o" + predicate
        elif len(predicate) == 2 and predicate not in ("eq", "ne"):
            predicate = "us"[self.signed] + predicate
        op = "fcmp" if self.is_real else "icmp"
        result = self.builder.compare(predicate, self.value, self.like(other).value, op)
        return Term(self.builder, result)

    def __lt__(self, other: Term | float) -> Term:
        return self.compare("lt", other)

    def __gt__(self, other: Term | float) -> Term:
        return self.compare("gt", other)

    def equals(self, other: Term | float) -> Term:
        return self.compare("eq", other)

    def is_nan(self) -> Term:
        return self.compare("uno", self)

    def pick(self, chosen: Term, other: Term | float) -> Term:
        assert self.value.type == I1
        return chosen.like(self.builder.select(self.value, chosen.value, chosen.like(other).value))

    def intrinsic(self, stem: str, *others: Term | float) -> Term:
        rest = (self.like(each).value for each in others)
        return self.like(self.builder.intrinsic(stem, self.value, *rest))

    def min(self, other: Term | int) -> Term:
        return self.intrinsic("us"[self.signed] + "min", other)

    def max(self, other: Term | int) -> Term:
        return self.intrinsic("us"[self.signed] + "max", other)

    def saturated(self, bits: int, signed: bool) -> Term:
        """Clamped to the range of an integer type, which may be wider than its own."""
        low, high = (-(1 << bits - 1), (1 << bits - 1) - 1) if signed else (0, (1 << bits) - 1)
        result = self.max(low) if self.signed and (not signed or bits < self.bits) else self
        return result.min(high) if high < (1 << self.bits - self.signed) - 1 else result

    def with_sign(self, signed: bool) -> Term:
        return Term(self.builder, self.value, signed)

    def to(self, bits: int) -> Term:
        return self.like(self.builder.resize(self.value, Int(bits), self.signed))

    def field(self, low: int, bits: int, signed: bool = False) -> Term:
        return (self >> low if low else self).to(bits).with_sign(signed)

    def cast(self, op: str, type_: Type) -> Term:
        return self.like(self.builder.cast(op, self.value, type_))

    def as_bits(self) -> Term:
        if isinstance(self.value.type, Pointer):
            return self.cast("ptrtoint", I64)
        return self.cast("bitcast", Int(self.bits))

    def as_real(self) -> Term:
        return self.cast("bitcast", F32 if self.bits == 32 else F64)

    def as_pointer(self) -> Term:
        return self.cast("inttoptr", PTR)


def joined(parts: Sequence[Term]) -> Term:
    """One integer of all their bits, the first lowest."""
    bits = sum(each.bits for each in parts)
    whole, *rest = (each.as_bits().with_sign(False).to(bits) for each in parts)
    for index, part in enumerate(rest, 1):
        whole |= part << index * parts[0].bits
    return whole


def split(whole: Term, count: int, signed: bool = False) -> list[Term]:
    bits = whole.bits // count
    return [whole.as_bits().field(index * bits, bits, signed) for index in range(count)]
