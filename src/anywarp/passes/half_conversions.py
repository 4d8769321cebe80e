"""Converts between half and float with integers, for targets whose own conversion is absent, or may
round or flush as it likes. It is all that `narrow-floats` leaves of half."""

from __future__ import annotations

from dataclasses import dataclass

from anywarp.ir.builder import Builder, rewrite
from anywarp.ir.module import Module
from anywarp.ir.types import F16, F32, I16, I32
from anywarp.ir.values import Instruction, Value, integer, real
from anywarp.passes.base import Pass, the_kernel
from anywarp.passes.plain_intrinsics import bits_of

_REBIAS = (127 - 15) << 23


def _widen(builder: Builder, half: Value) -> Value:
    bits = builder.resize(bits_of(builder, half), I32)
    magnitude = builder.binary("and", bits, 0x7FFF)
    rebias = builder.select(
        builder.compare("uge", magnitude, 0x7C00), integer(I32, 2 * _REBIAS), _REBIAS
    )
    normal = builder.add(builder.binary("shl", magnitude, 13), rebias)
    small = builder.binary("fmul", builder.cast("uitofp", magnitude, F32), real(F32, 2**-24))
    chosen = builder.select(
        builder.compare("ult", magnitude, 0x400), bits_of(builder, small), normal
    )
    sign = builder.binary("shl", builder.binary("and", bits, 0x8000), 16)
    return builder.cast("bitcast", builder.binary("or", chosen, sign), F32)


def _narrow(builder: Builder, value: Value) -> Value:
    bits = bits_of(builder, value)
    magnitude = builder.binary("and", bits, 0x7FFFFFFF)
    is_odd = builder.binary("and", builder.binary("lshr", magnitude, 13), 1)
    result = builder.binary(
        "lshr", builder.add(builder.add(magnitude, 0xFFF - _REBIAS), is_odd), 13
    )
    # Beside 0.5, a float's last bit weighs as much as a subnormal half's.
    lifted = builder.binary("fadd", builder.cast("bitcast", magnitude, F32), real(F32, 0.5))
    small = builder.binary("and", bits_of(builder, lifted), 0x7FF)
    result = builder.select(builder.compare("ult", magnitude, 0x38800000), small, result)
    for least, outcome in ((0x47800000, 0x7C00), (0x7F800001, 0x7FFF)):
        result = builder.select(
            builder.compare("uge", magnitude, least), integer(I32, outcome), result
        )
    sign = builder.binary("and", builder.binary("lshr", bits, 16), 0x8000)
    return builder.cast("bitcast", builder.resize(builder.binary("or", result, sign), I16), F16)


def _convert(builder: Builder, cast: Instruction) -> Value | None:
    if cast.op == "fpext" and cast.operands[0].type == F16:
        return _widen(builder, cast.operands[0])
    if cast.op == "fptrunc" and cast.type == F16:
        return _narrow(builder, cast.operands[0])
    return None


@dataclass(frozen=True)
class ExpandHalfConversions(Pass):
    name = "half-conversions"

    def apply(self, module: Module) -> None:
        rewrite(module, the_kernel(module), _convert)
