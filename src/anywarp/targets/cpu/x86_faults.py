"""LLVM 22's x86 back end gets two patterns wrong. Each needs a constant, so that is hidden from it,
after the last optimisation, which could make more of them."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import partial

from anywarp.ir.builder import Builder, rewrite
from anywarp.ir.module import Function, Module
from anywarp.ir.types import I64, Int, Vector
from anywarp.ir.values import (
    PURE_OPS,
    TRUE,
    Aggregate,
    InlineAssembly,
    Instruction,
    Integer,
    Value,
    integer,
)
from anywarp.passes.base import Pass

_NARROWING = re.compile(r" to <\d+ x i([2-9]|1[0-6])>")


def _opaque(builder: Builder, number: int, bits: int) -> Value:
    call = Instruction("call", I64, [integer(I64, number)], callee=InlineAssembly("", "=r,0"))
    return builder.resize(builder.emit(call), Int(bits))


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


def _hide_shift(narrowed: set[Value], builder: Builder, shift: Instruction) -> None:
    if shift.op not in ("lshr", "ashr") or shift not in narrowed:
        return
    product, amounts = shift.operands
    if not _is_wide_product(product) or not isinstance(amounts, Aggregate):
        return
    first, *rest = amounts.elements
    if isinstance(first, Integer) and first.value > 16 and set(rest) <= {first}:
        amount = _opaque(builder, first.value, _lane_bits(shift))
        shift.operands[1] = builder.splat(amount, len(amounts.elements))


@dataclass(frozen=True)
class HideShiftsOfProducts(Pass):
    """It makes `(short)((long)a * b >> k)` a 16-bit multiplication and a logical shift, which
    loses the sign if `k` is above 16."""

    name = "high-products"

    def is_needed(self, text: str) -> bool:
        widths = set(re.findall(r"= mul [a-z ]*<\d+ x i(\d+)>", text))
        return any(int(bits) > 32 for bits in widths) and bool(_NARROWING.search(text))

    def apply(self, module: Module) -> None:
        for function in module.definitions():
            rewrite(module, function, partial(_hide_shift, _narrowed(function)))


def _hide_mask(builder: Builder, store: Instruction) -> None:
    if not store.callee_name.startswith("llvm.masked.store."):
        return
    mask = store.operands[-1]
    if isinstance(mask, Aggregate) and _lane_bits(store.operands[0]) < 64:
        lanes = [each == TRUE for each in mask.elements]
        parts = [lanes[first : first + 64] for first in range(0, len(lanes), 64)]
        numbers = (sum(is_on << lane for lane, is_on in enumerate(part)) for part in parts)
        words = [_opaque(builder, number, len(parts[0])) for number in numbers]
        whole = builder.assemble(Vector(len(words), words[0].type), words)
        store.operands[-1] = builder.cast("bitcast", whole, mask.type)


@dataclass(frozen=True)
class HideMasksOfStores(Pass):
    """With AVX-512 it joins a truncation to a masked store. If one register's mask then has a
    single lane, it stores that element whole, over its neighbours."""

    name = "constant-masks"

    def is_needed(self, text: str) -> bool:
        return bool(re.search(r"@llvm\.masked\.store\..*<i1 ", text))

    def apply(self, module: Module) -> None:
        for function in module.definitions():
            rewrite(module, function, _hide_mask)
