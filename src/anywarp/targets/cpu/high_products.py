"""For x86, LLVM 22 turns `(short)((long)a * b >> k)` on vectors into a 16-bit multiplication and a
logical shift, which loses the sign if `k` is above 16. It must not see such a `k`."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import partial

from anywarp.ir.builder import Builder, rewrite
from anywarp.ir.module import Function, Module
from anywarp.ir.types import I32, Int, Vector
from anywarp.ir.values import PURE_OPS, Aggregate, InlineAssembly, Instruction, Integer, Value
from anywarp.passes.base import Pass

_NARROWING = re.compile(r" to <\d+ x i([2-9]|1[0-6])>")


def _lane_bits(value: Value) -> int:
    type_ = value.type
    return type_.element.bits if isinstance(type_, Vector) and isinstance(type_.element, Int) else 0


def _is_wide_product(value: Value) -> bool:
    return isinstance(value, Instruction) and value.op == "mul" and _lane_bits(value) > 32


def _narrowed(function: Function) -> set[Value]:
    """The values that, in one expression, may end in a truncation to 16 bits or fewer."""
    pending: list[Value] = [
        each
        for each in function.instructions()
        if each.op == "trunc" and 1 < _lane_bits(each) <= 16
    ]
    found = set[Value]()
    while pending:
        value = pending.pop()
        if isinstance(value, Instruction) and value not in found:
            found.add(value)
            is_arithmetic = value.op in PURE_OPS or value.callee_name.startswith("llvm.")
            pending += value.operands if is_arithmetic and value.op != "phi" else ()
    return found


def _hide(narrowed: set[Value], builder: Builder, shift: Instruction) -> None:
    if shift.op not in ("lshr", "ashr") or shift not in narrowed:
        return
    product, amounts = shift.operands
    if not _is_wide_product(product) or not isinstance(amounts, Aggregate):
        return
    first, *rest = amounts.elements
    if isinstance(first, Integer) and first.value > 16 and set(rest) <= {first}:
        unseen = Instruction("call", I32, [builder.resize(first, I32)])
        unseen.callee = InlineAssembly("", "=r,0")
        amount = builder.resize(builder.emit(unseen), first.type)
        shift.operands[1] = builder.splat(amount, len(amounts.elements))


@dataclass(frozen=True)
class HideShiftsOfProducts(Pass):
    """Follows the last optimisation, which could otherwise make more of them."""

    name = "high-products"

    def is_needed(self, text: str) -> bool:
        widths = set(re.findall(r"= mul [a-z ]*<\d+ x i(\d+)>", text))
        return any(int(bits) > 32 for bits in widths) and bool(_NARROWING.search(text))

    def apply(self, module: Module) -> None:
        for function in module.definitions():
            rewrite(module, function, partial(_hide, _narrowed(function)))
