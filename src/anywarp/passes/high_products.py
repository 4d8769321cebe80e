"""On vectors, LLVM 22's x86 back end makes `(short)((long)a * b >> k)` a 16-bit multiplication and
a logical shift, which loses the sign if `k` is above 16. So it must not see that `k` is a constant.
CPU drivers hold the same back end."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from anywarp.ir.builder import Builder, rewrite
from anywarp.ir.module import Function, Module
from anywarp.ir.types import Int, Vector, scalar_of
from anywarp.ir.values import PURE_OPS, Aggregate, Instruction, Integer, Value
from anywarp.passes.base import Pass, the_kernel
from anywarp.passes.geometry import never


def lane_bits(value: Value) -> int:
    """Of an integer, or a vector of them; otherwise 0."""
    type_ = scalar_of(value.type)
    return type_.bits if isinstance(type_, Int) else 0


def _narrowed(function: Function) -> set[Value]:
    """The values whose arithmetic may end in a truncation to 16 bits or fewer."""
    pending: list[Value] = [
        each for each in function.instructions() if each.op == "trunc" and 1 < lane_bits(each) <= 16
    ]
    found = set[Value]()
    while pending:
        value = pending.pop()
        if isinstance(value, Instruction) and value not in found:
            found.add(value)
            is_arithmetic = value.op in (*PURE_OPS, "phi") or value.callee_name.startswith("llvm.")
            pending += value.operands if is_arithmetic else ()
    return found


def hide_shifts(
    module: Module, function: Function, opaque: Callable[[Builder, Integer], Value]
) -> None:
    narrowed = _narrowed(function)

    def hide(builder: Builder, shift: Instruction) -> None:
        if shift.op not in ("lshr", "ashr") or shift not in narrowed or lane_bits(shift) <= 32:
            return
        product, amount = shift.operands
        first, *rest = amount.elements if isinstance(amount, Aggregate) else (amount,)
        if not isinstance(product, Instruction) or product.op != "mul":
            return
        if isinstance(first, Integer) and first.value > 16 and set(rest) <= {first}:
            hidden, is_vector = opaque(builder, first), isinstance(shift.type, Vector)
            shift.operands[1] = builder.splat(hidden, 1 + len(rest)) if is_vector else hidden

    rewrite(module, function, hide)


@dataclass(frozen=True)
class DisguiseShifts(Pass):
    """For a driver that has yet to vectorise the kernel."""

    name = "disguise-shifts"

    def apply(self, module: Module) -> None:
        def opaque(builder: Builder, amount: Integer) -> Value:
            return builder.binary("xor", builder.resize(never(builder), amount.type), amount)

        hide_shifts(module, the_kernel(module), opaque)
