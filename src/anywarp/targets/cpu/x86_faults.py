"""LLVM 22's x86 back end gets two patterns wrong. Each needs a constant, so that is hidden from it,
after the last optimisation, which could make more of them."""

from __future__ import annotations

import re
from dataclasses import dataclass

from anywarp.ir.builder import Builder, rewrite
from anywarp.ir.module import Module
from anywarp.ir.types import I64, Int, Vector
from anywarp.ir.values import (
    TRUE,
    Aggregate,
    InlineAssembly,
    Instruction,
    Value,
    integer,
)
from anywarp.passes.base import Pass
from anywarp.passes.high_products import hide_shifts, lane_bits

_NARROWING = re.compile(r" to <\d+ x i([2-9]|1[0-6])>")


def _opaque(builder: Builder, number: int, bits: int) -> Value:
    call = Instruction("call", I64, [integer(I64, number)], callee=InlineAssembly("", "=r,0"))
    return builder.resize(builder.emit(call), Int(bits))


@dataclass(frozen=True)
class HideShiftsOfProducts(Pass):
    name = "high-products"

    def is_needed(self, text: str) -> bool:
        widths = set(re.findall(r"= mul [a-z ]*<\d+ x i(\d+)>", text))
        return any(int(bits) > 32 for bits in widths) and bool(_NARROWING.search(text))

    def apply(self, module: Module) -> None:
        for function in module.definitions():
            hide_shifts(module, function, lambda b, by: _opaque(b, by.value, by.type.bits))


def _hide_mask(builder: Builder, store: Instruction) -> None:
    if not store.callee_name.startswith("llvm.masked.store."):
        return
    mask = store.operands[-1]
    if isinstance(mask, Aggregate) and lane_bits(store.operands[0]) < 64:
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
