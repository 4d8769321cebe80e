"""A CPU driver's vectoriser gathers whatever a 32-bit index addresses, in case the index wraps
between two threads. Where LLVM knows that it cannot, the index is computed in 64 bits instead."""

from __future__ import annotations

from dataclasses import dataclass

from anywarp.ir.builder import Builder, rewrite
from anywarp.ir.module import Module
from anywarp.ir.types import I32, I64
from anywarp.ir.values import Instruction, Value
from anywarp.passes.base import Pass, the_kernel
from anywarp.passes.utilities import remove_dead_code

_DEEPEST = 8


def _widened(builder: Builder, value: Value, is_signed: bool, depth: int = 0) -> Value:
    if isinstance(value, Instruction) and depth < _DEEPEST:
        op = "add" if "disjoint" in value.flags else value.op
        is_exact = "disjoint" in value.flags or ("nsw" if is_signed else "nuw") in value.flags
        if op in ("add", "sub", "mul", "shl") and is_exact:
            left, right = (_widened(builder, each, is_signed, depth + 1) for each in value.operands)
            return builder.binary(op, left, right, "nsw")
    return builder.resize(value, I64, is_signed)


def _widen(builder: Builder, cast: Instruction) -> Value | None:
    if cast.op not in ("sext", "zext") or (cast.operands[0].type, cast.type) != (I32, I64):
        return None
    return _widened(builder, cast.operands[0], cast.op == "sext" or "nneg" in cast.flags)


@dataclass(frozen=True)
class WidenIndices(Pass):
    name = "wide-indices"

    def apply(self, module: Module) -> None:
        kernel = the_kernel(module)
        rewrite(module, kernel, _widen)
        remove_dead_code(module, kernel)
