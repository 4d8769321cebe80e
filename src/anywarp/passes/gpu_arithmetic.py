"""Oversized shifts, division by zero and out-of-range conversions are undefined in LLVM and trap
or differ on other hardware, but an NVIDIA GPU gives each a value that programs come to rely on.
This spells those values out before anything is folded."""

from __future__ import annotations

import re
from dataclasses import dataclass

from anywarp.ir.builder import Builder, rewrite
from anywarp.ir.module import Module
from anywarp.ir.types import (
    F32,
    F64,
    I32,
    I64,
    Float,
    Int,
    bit_width,
    scalar_of,
)
from anywarp.ir.values import DIVISION_OPS, Instruction, Integer, Value, integer, real
from anywarp.passes.base import Pass

_CONVERSIONS = ("llvm.fptosi.sat", "llvm.fptoui.sat")
_SUSPECT = re.compile(r"= (shl|[al]shr|[su]div|[su]rem) |@llvm\.fpto[su]i\.sat")


def _shift(builder: Builder, shift: Instruction) -> Value | None:
    value, amount = shift.operands
    bits = bit_width(scalar_of(shift.type))
    if isinstance(amount, Integer) and amount.unsigned < bits:
        return None
    if bits == 64 and isinstance(shift.type, Int):
        amount = builder.binary("and", amount, 0xFFFFFFFF)  # PTX takes a 32-bit amount.
    if shift.op == "ashr":
        last = integer(shift.type, bits - 1)
        return builder.binary("ashr", value, builder.intrinsic("umin", amount, last))
    in_range = builder.compare("ult", amount, bits)
    return builder.select(in_range, builder.binary(shift.op, value, amount), 0)


def safe_divisor(builder: Builder, op: str, dividend: Value, divisor: Value) -> Value:
    """The divisor, or 1 where dividing by it would trap."""
    traps = builder.compare("eq", divisor, 0)
    if op[0] == "s":
        lowest = -(1 << bit_width(scalar_of(divisor.type)) - 1)
        overflows = builder.select(
            builder.compare("eq", divisor, -1), builder.compare("eq", dividend, lowest), 0
        )
        traps = builder.binary("or", traps, overflows)
    return builder.select(traps, integer(divisor.type, 1), divisor)


def _divide(builder: Builder, division: Instruction, overflow_traps: bool = True) -> Value | None:
    dividend, divisor = division.operands
    if "exact" in division.flags or (isinstance(divisor, Integer) and divisor.value not in (0, -1)):
        return None
    # A divisor that does not depend on the dividend lets its reciprocal be hoisted out of loops.
    guarded = division.op if overflow_traps or isinstance(divisor, Integer) else "udiv"
    safe = safe_divisor(builder, guarded, dividend, divisor)
    result = builder.binary(division.op, dividend, safe)
    by_zero: Value = integer(division.type, -1)
    if bit_width(scalar_of(division.type)) == 64:
        # Operands that both fit in 32 bits are divided as such.
        narrow = integer(division.type, 0xFFFFFFFF)
        by_zero = builder.select(builder.compare("ule", dividend, narrow), narrow, by_zero)
    return builder.select(builder.compare("ne", divisor, 0), result, by_zero)


def _convert(builder: Builder, call: Instruction) -> Value | None:
    (value,) = call.operands
    if not isinstance(value.type, Float) or not isinstance(call.type, Int):
        return None
    op, source = call.callee_name.split(".")[1], value.type
    if source.bits < 32 or call.type.bits > 64:
        value = builder.cast("fpext", value, F64 if call.type.bits > 64 else F32)
    # Narrower integers are converted as 32 bits and then wrap.
    wide = call.type if call.type.bits > 32 else I32
    low, past = (
        (-(1 << wide.bits - 1), 1 << wide.bits - 1) if op == "fptosi" else (0, 1 << wide.bits)
    )
    for_nan = 1 << wide.bits - 1 if source == F64 or wide.bits == 64 else 0
    result = builder.cast(op, value, wide)
    for predicate, bound, outcome in (
        ("ole", low, low),
        ("oge", past, past - 1),
        ("uno", 0, for_nan),
    ):
        applies = builder.compare(predicate, value, real(value.type, bound), op="fcmp")
        result = builder.select(applies, integer(wide, outcome), result)
    return builder.resize(result, call.type)


def _define(builder: Builder, instruction: Instruction) -> Value | None:
    if instruction.op in ("shl", "lshr", "ashr"):
        return _shift(builder, instruction)
    if instruction.op in DIVISION_OPS:
        return _divide(builder, instruction)
    if instruction.callee_name.startswith(_CONVERSIONS):
        return _convert(builder, instruction)
    return None


def _convert_natively(builder: Builder, call: Instruction) -> Value | None:
    (value,) = call.operands
    if not isinstance(value.type, Float) or not isinstance(call.type, Int) or call.type.bits > 64:
        return None
    if value.type.bits < 32:
        value = builder.cast("fpext", value, F32)
    wide = I64 if call.type.bits > 32 else I32
    source = "d" if value.type == F64 else "f"
    result = ("u" if ".fptoui." in call.callee_name else "") + ("ll" if wide == I64 else "i")
    return builder.resize(builder.call(f"llvm.nvvm.{source}2{result}.rz", wide, value), call.type)


def _define_for_ptx(builder: Builder, instruction: Instruction) -> Value | None:
    if instruction.callee_name.startswith(_CONVERSIONS):
        return _convert_natively(builder, instruction) or _convert(builder, instruction)
    if instruction.op in DIVISION_OPS:
        return _divide(builder, instruction, overflow_traps=False)
    return _define(builder, instruction)


@dataclass(frozen=True)
class DefineArithmetic(Pass):
    name = "gpu-arithmetic"
    runs_ptx: bool = False

    def apply(self, module: Module) -> None:
        for function in module.definitions():
            if function.matches(_SUSPECT):
                rewrite(module, function, _define_for_ptx if self.runs_ptx else _define)
