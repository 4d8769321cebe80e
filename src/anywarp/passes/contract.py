"""nvcc fuses a product into the sum that uses it, which changes the last bits of results.

A back end would fuse too, but where it sees fit, and differently in scalar and in vector code.
Fusing here makes every engine round alike.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

from anywarp.ir.builder import Builder, rewrite
from anywarp.ir.module import Module
from anywarp.ir.values import Instruction, Value
from anywarp.passes.base import Pass
from anywarp.passes.utilities import remove_dead_code


def _may_fuse(value: Value, *ops: str) -> bool:
    return isinstance(value, Instruction) and value.op in ops and "contract" in value.flags


def _fuse(
    users: Mapping[Value, list[Instruction]], builder: Builder, sum_: Instruction
) -> Value | None:
    if not _may_fuse(sum_, "fadd", "fsub"):
        return None
    # A product that something else needs rounded is rounded for its sums too.
    sides = [
        side
        for side, operand in enumerate(sum_.operands)
        if _may_fuse(operand, "fmul") and all(_may_fuse(u, "fadd", "fsub") for u in users[operand])
    ]
    if not sides:
        return None
    side = min(sides, key=lambda each: len(users[sum_.operands[each]]))
    product, addend = sum_.operands[side], sum_.operands[1 - side]
    assert isinstance(product, Instruction)
    left, right = product.operands
    if sum_.op == "fsub" and side == 0:
        addend = builder.unary("fneg", addend)
    elif sum_.op == "fsub":
        left = builder.unary("fneg", left)
    return builder.intrinsic("fma", left, right, addend)


@dataclass(frozen=True)
class FuseMultiplyAdd(Pass):
    name = "fuse-multiply-add"

    def apply(self, module: Module) -> None:
        for function in module.definitions("contract"):
            rewrite(module, function, partial(_fuse, function.users()))
            for each in function.instructions():
                each.flags = tuple(flag for flag in each.flags if flag != "contract")
            remove_dead_code(module, function)
