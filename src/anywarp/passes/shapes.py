"""How each value differs among the lanes of a gang.

A gang's lanes form rows. A value with a stride is, in each row, some base plus the stride times the
lane's column. One scalar then stands for a whole row, and an address needs no gather.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

from anywarp.ir.data import address_terms
from anywarp.ir.module import Function, Module
from anywarp.ir.types import I1, VOID, Int, Pointer, bit_width, power_of_two_at_least
from anywarp.ir.values import Instruction, Integer, Value, is_undefined, wrap_signed
from anywarp.passes.divergence import Control
from anywarp.passes.intrinsics import stem_of
from anywarp.passes.primitives import (
    ACTIVE_MASK,
    BALLOT,
    BARRIER_COUNT,
    CLOCKS,
    COLUMN,
    GANG,
    LANE,
    READ_LANE,
    ROW,
    THREAD,
)
from anywarp.passes.utilities import is_pure, lowest_bit

_ANY_ALIGNMENT = lowest_bit(0)
_UNKNOWN = (None, False)
EXTREMES = ("smin", "smax", "umin", "umax")


@dataclass(frozen=True)
class Shape:
    # None where the lanes have nothing in common.
    stride: int | None = 0
    # Whether the rows' bases may differ.
    by_row: bool = False
    # A power of two that divides every base.
    alignment: int = 1
    # Whether all this is only likely, and holds where a check at run time says so.
    guessed: bool = False

    @property
    def is_exact(self) -> bool:
        return self.stride is not None and not self.guessed

    @property
    def is_uniform(self) -> bool:
        return self.stride == 0 and not self.by_row and not self.guessed


UNIFORM, VARYING = Shape(), Shape(None)


def _meet(first: Shape, second: Shape) -> Shape:
    if first.stride != second.stride or first.stride is None:
        return VARYING
    return Shape(
        first.stride,
        first.by_row or second.by_row,
        min(first.alignment, second.alignment),
        first.guessed or second.guessed,
    )


def operation_of(instruction: Instruction) -> str:
    if instruction.op == "or" and "disjoint" in instruction.flags:
        return "add"
    return stem_of(instruction.callee_name) if instruction.op == "call" else instruction.op


def _constant(value: Value) -> int | None:
    return value.value if isinstance(value, Integer) else None


def _alignment(instruction: Instruction, operands: list[Shape]) -> int:
    op, found = operation_of(instruction), [shape.alignment for shape in operands]
    amount = _constant(instruction.operands[-1]) if operands else None
    if op in ("add", "sub", "or", "xor", "zext", "sext", "trunc", "freeze", *EXTREMES):
        return min(found)
    if op in ("urem", "srem", "select"):
        return min(found[-2:])
    if op == "mul":
        return min(found[0] * found[1], _ANY_ALIGNMENT)
    if op == "and":
        return max(found)
    if op == "shl":
        return min(found[0] << min(max(amount or 0, 0), 62), _ANY_ALIGNMENT)
    if op in ("lshr", "ashr") and amount is not None and amount >= 0:
        return max(found[0] >> amount, 1)
    return 1


class Shapes:
    """The shapes in a function, for gangs of `rows` rows of `columns` lanes."""

    def __init__(
        self,
        module: Module,
        function: Function,
        control: Control,
        rows: int,
        columns: int,
        given: Mapping[str, Shape] | None = None,
    ) -> None:
        """`given` holds what is known of the thread's indices."""
        self.module, self.control, self.columns = module, control, columns
        self._sources = {
            GANG: UNIFORM,
            ROW: Shape(by_row=True) if rows > 1 else Shape(alignment=_ANY_ALIGNMENT),
            COLUMN: Shape(int(columns > 1), alignment=_ANY_ALIGNMENT),
            **dict.fromkeys((*THREAD, LANE), VARYING),
            **dict.fromkeys((*CLOCKS, BARRIER_COUNT, ACTIVE_MASK), UNIFORM),
            **(given or {}),
        }
        self._known: dict[Value, Shape] = {}
        control.forget_splits()
        while self._sweep():
            pass

    def __getitem__(self, value: Value) -> Shape:
        if isinstance(value, Instruction):
            return self._known[value]
        return Shape(alignment=lowest_bit(value.value)) if isinstance(value, Integer) else UNIFORM

    def _sweep(self) -> bool:
        """Returns whether a phi may have seen a shape that has since changed."""
        control, known, again = self.control, self._known, False
        fresh: set[Value] = set()
        for block in control.loops.order:
            for each in block.instructions:
                if each.type is VOID:
                    continue
                shape = self._phi(each, block in control.joins) if each.op == "phi" else None
                shape, old = shape or self._derive(each), known.get(each)
                if old and old != shape:
                    shape = _meet(old, shape)
                if shape != old:
                    known[each] = shape
                    fresh.add(each)
            for condition in block.terminator.operands if len(block.successors) > 1 else ():
                if not self[condition].is_uniform:
                    again |= control.diverge_at(block)
        carried = (phi for loop in control.loops.all for phi in loop.header.phis)
        return again or any(not fresh.isdisjoint(phi.operands) for phi in carried)

    def _phi(self, phi: Instruction, is_join: bool) -> Shape:
        if is_join:
            return VARYING
        merged = None
        for value in phi.operands:
            if value in self._known or not (isinstance(value, Instruction) or is_undefined(value)):
                merged = _meet(merged or self[value], self[value])
        merged = merged or UNIFORM
        return VARYING if merged.guessed else merged

    def _derive(self, each: Instruction) -> Shape:
        name, operands = each.callee_name, [self[operand] for operand in each.operands]
        if name in self._sources:
            return self._sources[name]
        if name in (BALLOT, READ_LANE):
            return UNIFORM if operands[0 if name == BALLOT else 2].is_uniform else VARYING
        if not (each.op == "load" or is_pure(self.module, each)):
            return VARYING
        if all(shape.is_uniform for shape in operands):
            return Shape(alignment=_alignment(each, operands))
        if not isinstance(each.type, Int | Pointer):
            return VARYING
        if each.op == "load":
            is_plain = operands[0].is_exact and operands[0].stride == 0 and not each.flags
            return Shape(by_row=True) if is_plain else VARYING
        if each.op == "select" and not (operands[0].is_exact and operands[0].stride == 0):
            return self._guess_arm(each)
        if any(shape.stride is None for shape in operands):
            return VARYING
        stride, guessed = self._stride(each, operands)
        guessed |= any(shape.guessed for shape in operands)
        if stride is None and each.op == "select":
            return self._guess_arm(each)
        if stride is None or (each.type == I1 and (guessed or stride)):
            return VARYING
        by_row = any(shape.by_row for shape in operands)
        stride = wrap_signed(stride, bit_width(each.type))
        return Shape(stride, by_row, _alignment(each, operands), guessed)

    def likely_arm(self, select: Instruction) -> int | None:
        """The operand that a select is guessed to pick, unless its rows need no guess."""
        condition, *arms = (self[operand] for operand in select.operands)
        if condition.is_exact and condition.stride == 0 and arms[0].stride == arms[1].stride:
            return None
        # The arm that follows the thread's index is the rule; the other handles some edge.
        merits = [(arm.stride is not None, arm.guessed, bool(arm.stride)) for arm in arms]
        return 1 if merits[0] > merits[1] else 2

    def _guess_arm(self, select: Instruction) -> Shape:
        arm = self[select.operands[self.likely_arm(select) or 1]]
        is_promising = arm.stride is not None and (arm.stride != 0 or arm.guessed)
        return replace(arm, guessed=True) if is_promising else VARYING

    def span(self, shape: Shape) -> int:
        """The difference between a row's last lane and its first."""
        return (shape.stride or 0) * (self.columns - 1)

    def needs_check(self, each: Instruction) -> bool:
        """Whether an operation makes a guess of its own, beyond those of its operands."""
        return self._stride(each, [self[operand] for operand in each.operands])[1]

    def _stride(self, each: Instruction, operands: list[Shape]) -> tuple[int | None, bool]:
        """The result's stride, given that all operands have one, and whether it is a guess."""
        op, strides = operation_of(each), [shape.stride or 0 for shape in operands]
        amount = _constant(each.operands[-1])
        if not any(strides):
            return 0, False
        if op in ("add", "sub"):
            return strides[0] + (strides[1] if op == "add" else -strides[1]), False
        if op in ("mul", "shl") and amount is not None and (op == "mul" or 0 <= amount < 64):
            return (strides[0] * amount if op == "mul" else strides[0] << amount), False
        if op in ("trunc", "freeze") or (op == "xor" and amount == -1):
            return (-strides[0] if op == "xor" else strides[0]), False
        if op in ("ptrtoint", "inttoptr") and bit_width(each.operands[0].type) == 64:
            return strides[0], False
        if op == "select":
            return (strides[1] if strides[1] == strides[2] else None), False
        if op == "getelementptr":
            return self._address_stride(each), False
        if not any(strides[1:]):
            return self._ordered_stride(each, operands, amount)
        if strides[0] or op not in ("icmp", *EXTREMES):
            return _UNKNOWN
        mirrored = each.copy(each.operands[::-1])
        mirrored.predicate = each.predicate.translate(str.maketrans("lg", "gl"))
        return self._ordered_stride(mirrored, operands[::-1], _constant(each.operands[0]))

    def _address_stride(self, address: Instruction) -> int | None:
        assert address.element is not None
        _, terms = address_terms(address.element, address.operands[1:])
        if any(self[index].stride and bit_width(index.type) != 64 for index, _ in terms):
            return None
        steps = ((self[index].stride or 0) * scale for index, scale in terms)
        return (self[address.operands[0]].stride or 0) + sum(steps)

    def _ordered_stride(
        self, each: Instruction, operands: list[Shape], amount: int | None
    ) -> tuple[int | None, bool]:
        """For operations that keep a row's pattern unless it straddles some boundary."""
        op, first = operation_of(each), operands[0]
        stride, span = first.stride or 0, self.span(first)
        source = each.operands[0].type
        if not isinstance(source, Int) or abs(span) >> source.bits - 1:
            return _UNKNOWN
        # Lanes differ only in these bits, if the row lies within one aligned stretch.
        is_contained = 0 < span < first.alignment
        lane_bits = power_of_two_at_least(abs(span) + 1) - lowest_bit(stride)
        if op in ("zext", "sext"):
            return stride, not is_contained
        if op == "icmp":
            # `a < b` changes between lanes b - 1 and b, and `a > b` between b and b + 1.
            bound = operands[1].alignment if each.predicate[1:] in ("lt", "ge") else 1
            if each.predicate[1:] in ("gt", "le") and amount is not None:
                bound = lowest_bit(amount + 1)
            return (0 if is_contained and span < bound else None), False
        if op in EXTREMES:
            return stride, True
        if op in ("and", "or", "xor") and amount is not None and is_contained:
            if not amount & lane_bits:
                return (0 if op == "and" else stride), False
            if op != "xor" and not ~amount & lane_bits:
                return (stride if op == "and" else 0), False
        if op in ("lshr", "ashr") and amount is not None and 0 <= amount < source.bits:
            op, amount = "udiv", 1 << amount
            if stride % amount == 0:
                return stride // amount, not is_contained
        if op == "and" and amount is not None and amount > 0 and not amount & amount + 1:
            op, amount = "urem", amount + 1
        if op in ("udiv", "urem", "sdiv", "srem"):
            result = stride if op[1] == "r" else 0
            if op[0] == "u" and amount and is_contained and span < lowest_bit(amount):
                return result, False
            if amount is None or amount > 2 * abs(span):
                return result, True
        return _UNKNOWN
