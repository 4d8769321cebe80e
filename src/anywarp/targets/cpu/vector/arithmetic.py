"""Operations without effects, for a gang."""

from __future__ import annotations

from functools import reduce

from anywarp.ir.types import F64, I1, VOID, Int
from anywarp.ir.values import DIVISION_OPS, TRUE, Instruction, Integer, Value
from anywarp.passes.gpu_arithmetic import safe_divisor
from anywarp.passes.intrinsics import is_elementwise
from anywarp.passes.shapes import operation_of
from anywarp.targets.cpu.vector.lanes import Lanes
from anywarp.targets.cpu.vector.values import Members, plain_copy

_SIGNED = ("sext", "ashr", "sdiv", "srem", "smin", "smax")


def emit_strided(lanes: Lanes, each: Instruction) -> None:
    """Computes the rows' bases, and for a guessed shape the check that it holds.

    A check may rest on an idle lane's poison. It is frozen here, not at each use, because LLVM
    walks the dominator tree for every freeze."""
    shapes, builder = lanes.shapes, lanes.builder
    if all(shapes[operand].is_uniform for operand in each.operands):
        result = lanes.again(each, [lanes.scalar(operand) for operand in each.operands])
        lanes.bases[each] = [result] * lanes.layout.rows
        return
    if each.op == "select" and (arm := shapes.likely_arm(each)):
        condition, chosen = each.operands[0], each.operands[arm]
        picks = lanes.vector(condition)
        picks = picks if arm == 1 else builder.negation(picks)
        lanes.bases[each] = lanes.rows(chosen)
        all_pick = builder.unary("freeze", lanes.all(lanes.or_else(picks, TRUE)))
        lanes.checks[each] = builder.both(lanes.check(chosen), all_pick)
        return
    rows = list(zip(*map(lanes.rows, each.operands), strict=True))
    results = {row: _for_one_lane(lanes, each, list(row)) for row in dict.fromkeys(rows)}
    lanes.bases[each] = [results[row] for row in rows]
    checks = [lanes.check(operand) for operand in each.operands]
    if shapes.needs_check(each):
        holds = (_keeps_stride(lanes, each, list(row), base) for row, base in results.items())
        checks.append(builder.unary("freeze", reduce(builder.both, holds)))
    for check in dict.fromkeys(checks):
        lanes.checks[each] = builder.both(lanes.check(each), check)
    if shapes[each].guessed and each.op in DIVISION_OPS:
        lanes.vectors[each] = _divide(lanes, each)


def _for_one_lane(lanes: Lanes, each: Instruction, operands: list[Value]) -> Value:
    """The lane may be idle, so that its operands may be anything."""
    builder = lanes.builder
    if each.op in DIVISION_OPS and not _is_safe_divisor(each.operands[1]):
        operands = [builder.unary("freeze", operand) for operand in operands]
        operands[1] = safe_divisor(builder, each.op, *operands)
    copy = plain_copy(each, operands)
    copy.op = "add" if operation_of(each) == "add" else copy.op
    return builder.emit(copy)


def _is_safe_divisor(divisor: Value) -> bool:
    return isinstance(divisor, Integer) and divisor.value not in (0, -1)


def _keeps_stride(lanes: Lanes, each: Instruction, firsts: list[Value], result: Value) -> Value:
    """A row that does not wrap around, and whose ends fit the guess, fits it throughout."""
    builder, shapes = lanes.builder, lanes.shapes
    spans = [shapes.span(shapes[operand]) for operand in each.operands]
    lasts = [builder.add(first, span) for first, span in zip(firsts, spans, strict=True)]
    moving = next(index for index, span in enumerate(spans) if span)
    order = ("s" if operation_of(each) in _SIGNED else "u") + ("lt" if spans[moving] > 0 else "gt")
    no_wrap = builder.compare(order, firsts[moving], lasts[moving])
    if each.op in ("sext", "zext"):
        return no_wrap
    expected = builder.add(result, shapes.span(shapes[each]))
    return builder.both(no_wrap, builder.compare("eq", _for_one_lane(lanes, each, lasts), expected))


def emit_varying(lanes: Lanes, each: Instruction) -> Value:
    if each.op in DIVISION_OPS:
        return _divide(lanes, each)
    if each.op in ("extractvalue", "insertvalue", "extractelement", "insertelement"):
        return _regroup(lanes, each)
    if each.op == "frem" or (each.op == "call" and not is_elementwise(each.callee_name)):
        return lanes.repeated(each)
    assert each.type is not VOID
    return lanes.widened(each)


def _divide(lanes: Lanes, each: Instruction) -> Value:
    """No vector unit divides integers, but a double holds any quotient of 32-bit ones exactly."""
    builder, type_, divisor = lanes.builder, each.type, each.operands[1]
    assert isinstance(type_, Int) and type_ != I1
    is_shift = isinstance(divisor, Integer) and divisor.unsigned.bit_count() == 1
    if _is_safe_divisor(divisor) and (type_.bits <= 32 or is_shift):
        return lanes.widened(each)
    if type_.bits > 32:
        return lanes.repeated(each)
    top, bottom = (lanes.vector(operand) for operand in each.operands)
    reals = [builder.cast(f"{each.op[0]}itofp", part, lanes.wide(F64)) for part in (top, bottom)]
    quotient = builder.cast(
        f"fpto{each.op[0]}i", builder.binary("fdiv", reals[0], reals[1]), top.type
    )
    if each.op.endswith("div"):
        return quotient
    return builder.binary("sub", top, builder.mul(quotient, bottom))


def _regroup(lanes: Lanes, each: Instruction) -> Value:
    """After `scalarize`, these only pack a call's operands and unpack its result."""
    whole, position = lanes.vector(each.operands[0]), each.operands[-1]
    assert isinstance(whole, Members)
    (index,) = each.indices or ((position.value,) if isinstance(position, Integer) else ())
    if each.op.startswith("extract"):
        return whole.parts[index]
    parts = list(whole.parts)
    parts[index] = lanes.vector(each.operands[1])
    return Members(each.type, parts)
