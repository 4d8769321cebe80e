"""To LLVM a bool in memory is 0 or 1. Programs set flags with cudaMemset(flags, 0xff, n), and a
GPU takes every byte but 0 for true."""

from __future__ import annotations

from dataclasses import dataclass

from anywarp.ir.builder import Builder, rewrite
from anywarp.ir.module import Module
from anywarp.ir.types import I1, I8
from anywarp.ir.values import Instruction, Value
from anywarp.passes.base import Pass


def _compare_with_zero(builder: Builder, narrowing: Instruction) -> Value | None:
    if narrowing.op != "trunc" or narrowing.type != I1:
        return None
    (byte,) = narrowing.operands
    if not isinstance(byte, Instruction) or byte.type != I8 or "!range" not in byte.metadata:
        return None
    del byte.metadata["!range"]
    byte.metadata.pop("!noundef", None)
    return builder.compare("ne", byte, 0)


@dataclass(frozen=True)
class LoadBooleans(Pass):
    name = "booleans"

    def apply(self, module: Module) -> None:
        for function in module.definitions("!range"):
            rewrite(module, function, _compare_with_zero)
