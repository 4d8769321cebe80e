"""Moves, logic, shifts and bit fields."""

from __future__ import annotations

from anywarp.ir.types import I32
from anywarp.passes.ptx.step import WORD, Step, lowers
from anywarp.passes.ptx.terms import Term, joined

# The four selectors that each mode of prmt stands for, by the low two bits of its operand.
_PERMUTATIONS = {
    "f4e": (0x3210, 0x4321, 0x5432, 0x6543),
    "b4e": (0x5670, 0x6701, 0x7012, 0x0123),
    "rc8": (0x0000, 0x1111, 0x2222, 0x3333),
    "ecl": (0x3210, 0x3211, 0x3222, 0x3333),
    "ecr": (0x0000, 0x1110, 0x2210, 0x3210),
    "rc16": (0x1010, 0x3232, 0x1010, 0x3232),
}


def _ones(model: Term, count: Term) -> Term:
    return ~(model.like(-1) << count)


def _leading_zeros(step: Step, value: Term) -> Term:
    return value.intrinsic("ctlz", step.constant(0, 1)).to(32)


def _limited(step: Step, *counts: Term) -> list[Term]:
    wraps = step.need("wrap", "clamp") == "wrap"
    return [each & 31 if wraps else each.min(32) for each in counts]


@lowers("mov")
def _move(step: Step) -> Term:
    return step.read(1, step.kind())


@lowers("and or xor")
def _logic(step: Step) -> Term:
    kind = step.kind()
    a, b = step.sources(kind, kind)
    return a.apply(step.opcode, b)


@lowers("not cnot")
def _complement(step: Step) -> Term:
    value = step.read(1, step.kind())
    return ~value if step.opcode == "not" else value.equals(0).to(value.bits)


@lowers("lop3")
def _truth_table(step: Step) -> Term:
    step.need("b32")
    *inputs, table = step.sources(WORD, WORD, WORD, WORD)
    rows = [-(table >> row & 1) for row in range(8)]
    for choice in reversed(inputs):
        rows = [
            low ^ (low ^ high) & choice for low, high in zip(rows[::2], rows[1::2], strict=True)
        ]
    return rows[0]


@lowers("shl shr")
def _shift(step: Step) -> Term:
    value, amount = step.sources(step.kind(), WORD)
    return value << amount if step.opcode == "shl" else value >> amount


@lowers("shf")
def _funnel_shift(step: Step) -> Term:
    low, high, amount = step.sources(step.kind(), WORD, WORD)
    (amount,) = _limited(step, amount)
    if step.need("l", "r") == "l":
        return (amount < 32).pick(high.intrinsic("fshl", low, amount), low)
    return (amount < 32).pick(high.intrinsic("fshr", low, amount), high)


@lowers("popc clz brev")
def _count(step: Step) -> Term:
    value = step.read(1, step.kind())
    if step.opcode == "brev":
        return value.intrinsic("bitreverse")
    return value.intrinsic("ctpop").to(32) if step.opcode == "popc" else _leading_zeros(step, value)


@lowers("bfind")
def _highest_bit(step: Step) -> Term:
    value = step.read(1, step.kind())
    if value.signed:
        value ^= value >> value.bits - 1
    zeros = _leading_zeros(step, value)
    if step.take("shiftamt"):
        return (zeros < value.bits).pick(zeros, -1)
    return zeros.like(value.bits - 1) - zeros


@lowers("fns")
def _nth_bit(step: Step) -> Term:
    return step.own("nth_set_bit", I32, *step.sources(step.kind(), WORD, WORD))


@lowers("bfe")
def _extract(step: Step) -> Term:
    value, start, length = step.sources(step.kind(), WORD, WORD)
    start, length = start & 255, length & 255
    if not value.signed:
        return value >> start & _ones(value, length)
    spare = length.like(value.bits) - length.min(value.bits)
    return value >> start << spare >> spare


@lowers("bfi")
def _insert(step: Step) -> Term:
    kind = step.kind()
    field, base, start, length = step.sources(kind, kind, WORD, WORD)
    mask = _ones(base, length & 255) << (start & 255)
    return base & ~mask | field << (start & 255) & mask


@lowers("bmsk")
def _mask(step: Step) -> Term:
    start, length = _limited(step, *step.sources(step.kind(), WORD))
    return _ones(start, length) << start


@lowers("szext")
def _extend(step: Step) -> Term:
    value, length = step.sources(step.kind(), WORD)
    spare = length.like(32) - _limited(step, length)[0]
    return value << spare >> spare


@lowers("prmt")
def _permute(step: Step) -> Term:
    low, high, selectors = step.sources(step.kind(), WORD, WORD)
    if mode := step.take(*_PERMUTATIONS):
        table = joined([step.constant(row, 16) for row in _PERMUTATIONS[mode]])
        selectors = (table >> (selectors & 3) * 16).to(32)
    chosen = []
    for choice in (selectors >> 4 * index for index in range(4)):
        byte = ((choice & 4).equals(0).pick(low, high) >> (choice & 3) * 8).field(0, 8, True)
        chosen.append((choice & 8).equals(0).pick(byte, byte >> 7))
    return joined(chosen)
