"""Arithmetic on half and bfloat, for targets that lack it or do it unlike an NVIDIA GPU.

Left to itself a CPU's back end rounds a fused multiply-add twice, flushes subnormal bfloats and
keeps the sign of a NaN. This pass holds such numbers, and short vectors of them, in integers and
computes in float. All that remains of the types is the conversion between half and float.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from anywarp.ir.builder import Builder, inserting, rewrite
from anywarp.ir.module import Function, Module
from anywarp.ir.types import BF16, F16, F32, I16, I32, Int, Type, Vector, bit_width, scalar_of
from anywarp.ir.values import (
    Aggregate,
    Constant,
    Instruction,
    Integer,
    Value,
    integer,
    is_undefined,
    member_of,
    real,
)
from anywarp.passes.base import Pass
from anywarp.passes.utilities import remove_dead_code

_MENTION = re.compile(r"\b(half|bfloat)\b")
_GPU_NAN = 0x7FFF
_ARITHMETIC = frozenset({"fadd", "fsub", "fmul", "fdiv"})
_INTRINSICS = frozenset(
    "sqrt fabs floor ceil trunc rint nearbyint round roundeven minnum maxnum minimum maximum "
    "minimumnum maximumnum".split()
)


def _is_narrow(type_: Type) -> bool:
    return scalar_of(type_) in (F16, BF16)


def _storage(type_: Type) -> Type:
    return Int(bit_width(type_))


def _bits(builder: Builder, value: Value) -> Value:
    # Lanes are about to share an integer, where poison in one would spoil the others.
    if is_undefined(value):
        return integer(_storage(value.type), 0)
    if isinstance(value, Aggregate):
        value = _join(builder, value.type, [_bits(builder, each) for each in value.elements])
    return builder.cast("bitcast", value, _storage(value.type))


def _lanes(builder: Builder, value: Value) -> list[Value]:
    """A value's members, with narrow ones as their bits."""
    indices = range(len(value.type.members) or 1)
    if not _is_narrow(value.type):
        return [builder.extract(value, index) if value.type.members else value for index in indices]
    bits = _bits(builder, value)
    shifted = (builder.binary("lshr", bits, 16 * index) if index else bits for index in indices)
    return [builder.resize(each, I16) for each in shifted]


def _join(builder: Builder, type_: Type, lanes: list[Value]) -> Value:
    if not _is_narrow(type_):
        return builder.assemble(type_, lanes) if type_.members else lanes[0]
    bits = builder.resize(lanes[0], _storage(type_))
    for index, lane in enumerate(lanes[1:], 1):
        placed = builder.binary("shl", builder.resize(lane, bits.type), 16 * index)
        bits = builder.binary("or", bits, placed)
    return builder.cast("bitcast", bits, type_)


def _widen(builder: Builder, bits: Value, format_: Type) -> Value:
    if format_ == F16:
        return builder.cast("fpext", builder.cast("bitcast", bits, F16), F32)
    return builder.cast("bitcast", builder.binary("shl", builder.resize(bits, I32), 16), F32)


def _round(builder: Builder, value: Value, format_: Type) -> Value:
    if format_ == F16:
        bits = _bits(builder, builder.cast("fptrunc", value, F16))
    else:
        wide = _bits(builder, value)
        is_odd = builder.binary("and", builder.binary("lshr", wide, 16), 1)
        carried = builder.add(builder.add(wide, 0x7FFF), is_odd)
        bits = builder.resize(builder.binary("lshr", carried, 16), I16)
    return builder.select(builder.compare("ord", value, value, op="fcmp"), bits, _GPU_NAN)


def made_odd(builder: Builder, total: Value, left: Value, right: Value) -> Value:
    """A sum with its last bit set if it is inexact, so that a second rounding is harmless."""
    minus = partial(builder.binary, "fsub")
    from_right = minus(total, left)
    error = builder.binary("fadd", minus(left, minus(total, from_right)), minus(right, from_right))
    bits, top = _bits(builder, total), bit_width(total.type) - 1
    overshoot = builder.binary("lshr", builder.binary("xor", bits, _bits(builder, error)), top)
    odd = builder.binary("or", builder.binary("sub", bits, overshoot), 1)
    is_inexact = builder.compare("one", error, real(total.type, 0), op="fcmp")
    return builder.cast("bitcast", builder.select(is_inexact, odd, bits), total.type)


def _fused(builder: Builder, left: Value, right: Value, addend: Value) -> Value:
    product = builder.binary("fmul", left, right)
    return made_odd(builder, builder.intrinsic("fma", left, right, addend), product, addend)


def _in_float(builder: Builder, instruction: Instruction) -> Callable[..., Value] | None:
    """How to compute one lane of an instruction, with float in place of the narrow type."""
    op, result = instruction.op, scalar_of(instruction.type)
    stem = instruction.callee_name.removeprefix("llvm.").partition(".")[0]
    is_intrinsic = instruction.callee_name.startswith("llvm.")
    if op in _ARITHMETIC:
        return partial(builder.binary, op)
    if op == "fneg":
        return partial(builder.unary, op)
    if op == "fcmp":
        return partial(builder.compare, instruction.predicate, op=op)
    if op in ("fpext", "fptosi", "fptoui"):
        return lambda value: builder.cast(op, value, result)
    if op in ("sitofp", "uitofp") or (
        op == "fptrunc" and scalar_of(instruction.operands[0].type) == F32
    ):
        return lambda value: builder.cast(op, value, F32)
    if is_intrinsic and stem in ("fma", "fmuladd"):
        return partial(_fused, builder)
    if is_intrinsic and stem in _INTRINSICS:
        # Or LLVM would narrow the operation again, and x86 would do it one lane at a time.
        hidden = partial(builder.intrinsic, "canonicalize")
        return lambda first, *rest: builder.intrinsic(stem, hidden(first), *rest)
    return None


def _compute(builder: Builder, instruction: Instruction) -> Value | None:
    if (operation := _in_float(builder, instruction)) is None:
        return None
    columns = []
    for operand in instruction.operands:
        lanes = _lanes(builder, operand)
        if _is_narrow(operand.type):
            lanes = [_widen(builder, lane, scalar_of(operand.type)) for lane in lanes]
        columns.append(lanes)
    results = [operation(*row) for row in zip(*columns, strict=True)]
    if _is_narrow(instruction.type):
        results = [_round(builder, each, scalar_of(instruction.type)) for each in results]
    return _join(builder, instruction.type, results)


def _move(builder: Builder, instruction: Instruction) -> Value | None:
    """Rewrites an instruction that only moves bits."""
    op, operands, type_ = instruction.op, instruction.operands, instruction.type
    if op in ("load", "store", "select", "freeze"):
        if op == "select" and isinstance(operands[0].type, Vector):
            rows = zip(*(_lanes(builder, each) for each in operands), strict=True)
            return _join(builder, type_, [builder.select(*row) for row in rows])
        operands[:] = [_bits(builder, each) if _is_narrow(each.type) else each for each in operands]
        if op == "store":
            return None
        moved = builder.emit(instruction.copy())
        moved.type = _storage(type_)
        return builder.cast("bitcast", moved, type_)
    if op == "shufflevector":
        lanes = _lanes(builder, operands[0]) + _lanes(builder, operands[1])
        mask = operands[2]
        assert isinstance(mask, Constant)
        picks = (member_of(mask, index) for index in range(len(type_.members)))
        chosen = [lanes[each.value if isinstance(each, Integer) else 0] for each in picks]
        return _join(builder, type_, chosen)
    if op in ("extractelement", "insertelement") and isinstance(index := operands[-1], Integer):
        lanes = _lanes(builder, operands[0])
        if op == "extractelement":
            return _join(builder, type_, [lanes[index.value]])
        lanes[index.value] = _bits(builder, operands[1])
        return _join(builder, type_, lanes)
    return None


def _widen_instruction(builder: Builder, instruction: Instruction) -> Value | None:
    if not any(_is_narrow(each.type) for each in (instruction, *instruction.operands)):
        return None
    return _compute(builder, instruction) or _move(builder, instruction)


def _retype_phis(module: Module, function: Function) -> None:
    replacements: dict[Value, Value] = {}
    for block in function.blocks:
        for phi in [each for each in block.phis if _is_narrow(each.type)]:
            casts = {}
            for value, source in zip(phi.operands, phi.blocks, strict=True):
                with inserting(module, function, source, -1) as builder:
                    casts[source] = _bits(builder, value)
            incoming = [(casts[source], source) for source in phi.blocks]
            bits = Builder(module, function, block).phi(_storage(phi.type), incoming)
            block.instructions.remove(phi)
            with inserting(module, function, block, len(block.phis)) as builder:
                replacements[phi] = builder.cast("bitcast", bits, phi.type)
    function.replace_uses(replacements)


def _skip_narrow_cast(builder: Builder, cast: Instruction) -> Value | None:
    if cast.op != "bitcast" or not _is_narrow((middle := cast.operands[0]).type):
        return None
    if isinstance(middle, Instruction) and middle.op == "bitcast":
        return builder.cast("bitcast", middle.operands[0], cast.type)
    return None


@dataclass(frozen=True)
class WidenNarrowFloats(Pass):
    name = "narrow-floats"

    def apply(self, module: Module) -> None:
        for function in module.definitions():
            if function.matches(_MENTION):
                _retype_phis(module, function)
                rewrite(module, function, _widen_instruction)
                rewrite(module, function, _skip_narrow_cast)
                remove_dead_code(module, function)
