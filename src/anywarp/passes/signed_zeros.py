"""To an NVIDIA GPU's fmin and fmax, -0 is less than +0. A CPU's back end returns either, and not
always the same one in scalar and in vector code, unless it is asked for the stricter operation."""

from __future__ import annotations

from dataclasses import dataclass

from anywarp.ir.builder import Builder, rewrite
from anywarp.ir.module import Module
from anywarp.ir.values import Instruction, Value
from anywarp.passes.base import Pass

_STRICTER = {"llvm.minnum": "minimumnum", "llvm.maxnum": "maximumnum"}


def _order_zeros(builder: Builder, call: Instruction) -> Value | None:
    stem = _STRICTER.get(call.callee_name.rpartition(".")[0])
    return builder.intrinsic(stem, *call.operands) if stem else None


@dataclass(frozen=True)
class OrderZeros(Pass):
    name = "order-zeros"

    def apply(self, module: Module) -> None:
        if any(name.startswith(tuple(_STRICTER)) for name in module.functions):
            for function in module.definitions(*_STRICTER):
                rewrite(module, function, _order_zeros)
