"""The C++ library's maths reaches us as LLVM intrinsics, which back ends turn into calls to the
host's libm. The device library has its own versions, which vectorise and meet CUDA's bounds."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from anywarp.ir.builder import Builder, rewrite
from anywarp.ir.module import Module
from anywarp.ir.types import F32, F64, VOID, Type, intrinsic_suffix
from anywarp.ir.values import Instruction, Value
from anywarp.passes.base import Pass

_SAME_SIGNATURE = (
    "sin cos tan asin acos atan atan2 sinh cosh tanh exp exp2 exp10 log log2 log10 pow ldexp"
)


def _call(builder: Builder, name: str, result: Type, *arguments: Value) -> Value:
    return builder.call(name + ("f" if arguments[0].type == F32 else ""), result, *arguments)


def _direct(name: str, builder: Builder, call: Instruction) -> Value:
    return _call(builder, name, call.type, *call.operands)


def _second_result_by_pointer(name: str, builder: Builder, call: Instruction) -> Value:
    first, second = call.type.members
    slot = builder.variable(second)
    result = _call(builder, name, first, *call.operands, slot)
    return builder.assemble(call.type, [result, builder.load(second, slot)])


def _sincos(builder: Builder, call: Instruction) -> Value:
    (angle,) = call.operands
    slots = [builder.variable(angle.type) for _ in range(2)]
    _call(builder, "sincos", VOID, angle, *slots)
    return builder.assemble(call.type, [builder.load(angle.type, slot) for slot in slots])


def _integer_power(builder: Builder, call: Instruction) -> Value:
    base, exponent = call.operands
    return _call(builder, "pow", call.type, base, builder.cast("sitofp", exponent, call.type))


def _round_to_integer(rounding: str, builder: Builder, call: Instruction) -> Value:
    whole = builder.intrinsic(rounding, *call.operands)
    types = f"{intrinsic_suffix(call.type)}.{intrinsic_suffix(whole.type)}"
    return builder.call(f"llvm.fptosi.sat.{types}", call.type, whole)


_RULES: dict[str, Callable[[Builder, Instruction], Value]] = {
    **{name: partial(_direct, name) for name in _SAME_SIGNATURE.split()},
    **{name: partial(_second_result_by_pointer, name) for name in ("frexp", "modf")},
    **{name: partial(_round_to_integer, "round") for name in ("lround", "llround")},
    **{name: partial(_round_to_integer, "rint") for name in ("lrint", "llrint")},
    "sincos": _sincos,
    "powi": _integer_power,
}


def _library_call(builder: Builder, instruction: Instruction) -> Value | None:
    if not instruction.operands or instruction.operands[0].type not in (F32, F64):
        return None
    if instruction.op == "frem":
        return _direct("fmod", builder, instruction)
    parts = instruction.callee_name.split(".")
    if parts[0] == "llvm" and parts[1] in _RULES:
        return _RULES[parts[1]](builder, instruction)
    return None


@dataclass(frozen=True)
class CallLibrary(Pass):
    name = "library-calls"

    def apply(self, module: Module) -> None:
        for function in module.definitions("frem ", *(f"@llvm.{name}." for name in _RULES)):
            rewrite(module, function, _library_call)
