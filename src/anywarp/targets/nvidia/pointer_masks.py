"""LLVM's inference of address spaces breaks the IR when a loop aligns a pointer with llvm.ptrmask,
as va_arg does. Integer arithmetic says the same."""

from __future__ import annotations

from dataclasses import dataclass

from anywarp.ir.builder import Builder, rewrite
from anywarp.ir.module import Module
from anywarp.ir.values import Instruction, Value
from anywarp.passes.base import Pass

_MASK = "llvm.ptrmask."


def _as_integer(builder: Builder, call: Instruction) -> Value | None:
    if not call.callee_name.startswith(_MASK):
        return None
    pointer, mask = call.operands
    address = builder.cast("ptrtoint", pointer, mask.type)
    return builder.cast("inttoptr", builder.binary("and", address, mask), call.type)


@dataclass(frozen=True)
class ExpandPointerMasks(Pass):
    name = "pointer-masks"

    def apply(self, module: Module) -> None:
        for function in module.definitions(_MASK):
            rewrite(module, function, _as_integer)
