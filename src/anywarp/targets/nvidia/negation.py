"""The GPU negates any NaN of half or bfloat to one fixed NaN. LLVM may flip its sign instead."""

from __future__ import annotations

from dataclasses import dataclass

from anywarp.ir.builder import Builder, rewrite
from anywarp.ir.module import Module
from anywarp.ir.types import BF16, F16, Type, Vector
from anywarp.ir.values import CallSite, InlineAssembly, Instruction, Value
from anywarp.passes.base import Pass

# Each type's name in PTX, and its kind of register.
_FORMS: dict[Type, tuple[str, str]] = {
    F16: ("f16", "h"),
    BF16: ("bf16", "h"),
    Vector(2, F16): ("f16x2", "r"),
    Vector(2, BF16): ("bf16x2", "r"),
}


def _behind(value: Value | None, op: str) -> Value | None:
    return value.operands[0] if isinstance(value, Instruction) and value.op == op else None


def _negate(_: Builder, each: Instruction) -> Value | None:
    # Clang negates a bfloat by way of float.
    widened = _behind(_behind(each, "fptrunc"), "fneg")
    source = _behind(each, "fneg") or _behind(widened, "fpext")
    if source and source.type == each.type and each.type in _FORMS:
        each.operands = [source]
        name, register = _FORMS[each.type]
        each.op, each.flags, each.site = "call", (), CallSite(suffix="nounwind memory(none)")
        each.callee = InlineAssembly(f"neg.{name} $0, $1;", f"={register},{register}")
    return None


@dataclass(frozen=True)
class NegateInHardware(Pass):
    name = "hardware-negation"

    def apply(self, module: Module) -> None:
        for function in module.definitions("fneg"):
            rewrite(module, function, _negate)
