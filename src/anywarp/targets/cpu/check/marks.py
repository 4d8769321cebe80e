"""Locals must go to registers, or checking would be slow and blind to where pointers come from.
But LLVM deletes an access that it can see is out of bounds, and takes a struct's copy apart.

So each access of the source first gets a mark, which LLVM must leave alone. A mark goes again once
its access is proven to stay within a private variable.
"""

from __future__ import annotations

import re
from dataclasses import dataclass

from anywarp.ir.builder import DELETED, Builder, rewrite
from anywarp.ir.module import Module
from anywarp.ir.types import I32, I64, PTR, VOID
from anywarp.ir.values import ATOMIC_OPS, FALSE, Instruction, Integer, Value, integer, zero
from anywarp.passes.addresses import locate
from anywarp.passes.base import Pass
from anywarp.passes.optimize import restore_ssa
from anywarp.passes.primitives import PREFIX

# Each takes an address, a size and an alignment. All but ACCESS return the address to use, and
# take what will be written.
ACCESS, SOURCE, TARGET, FILLED = (
    f"{PREFIX}mark_{name}" for name in ("access", "source", "target", "filled")
)
SPANS = (SOURCE, TARGET, FILLED)
SHUFFLE = PREFIX + "mark_shuffle"
ACCESS_OPS = ATOMIC_OPS | {"load", "store"}


def generic(builder: Builder, pointer: Value) -> Value:
    return builder.cast("addrspacecast", pointer, PTR)


def is_inside_private(address: Value, size: Value) -> bool:
    (root, terms), offset = locate(address)
    if terms or not (isinstance(root, Instruction) and root.op == "alloca" and root.element):
        return False
    return isinstance(size, Integer) and 0 <= offset <= root.element.size - size.unsigned


def _span(builder: Builder, mark: str, call: Instruction, index: int, *rest: Value) -> Value:
    """`rest` is the size, and what will be written."""
    stated = re.search(r"align (\d+)", "".join(call.site.argument_attributes[index : index + 1]))
    address = generic(builder, call.operands[index])
    if is_inside_private(address, rest[0]):
        return address
    alignment = integer(I32, int(stated[1]) if stated else 1)
    return builder.call(mark, PTR, address, rest[0], alignment, rest[1])


def _mark_call(builder: Builder, call: Instruction) -> Value | None:
    name = call.callee_name
    if name.startswith("llvm.lifetime."):
        return DELETED
    if name.startswith(PREFIX + "shuffle_"):
        builder.call(SHUFFLE, VOID)
    if name.startswith(("llvm.memcpy", "llvm.memmove", "llvm.memset")):
        size = builder.resize(call.operands[2], I64)
        if name.startswith("llvm.memset"):
            byte = builder.cast("inttoptr", call.operands[1], PTR)
            target = _span(builder, FILLED, call, 0, size, byte)
            return builder.call("llvm.memset.p0.i64", VOID, target, call.operands[1], size, FALSE)
        source = _span(builder, SOURCE, call, 1, size, zero(PTR))
        target = _span(builder, TARGET, call, 0, size, source)
        return builder.call("llvm.memmove.p0.p0.i64", VOID, target, source, size, FALSE)
    callee = builder.module.functions.get(name)
    for index, argument in enumerate(callee.arguments if callee else []):
        if argument.by_value:
            size = integer(I64, argument.by_value.size)
            call.operands[index] = _span(builder, SOURCE, call, index, size, zero(PTR))
    return None


def _mark(builder: Builder, each: Instruction) -> Value | None:
    if each.op == "#dbg":
        return DELETED
    if each.op == "getelementptr":
        each.flags = ()
    elif each.op == "call":
        return _mark_call(builder, each)
    elif each.op in ACCESS_OPS and each.address.type == PTR:
        size = integer(I64, each.accessed_type.size)
        if not is_inside_private(each.address, size):
            builder.call(ACCESS, VOID, each.address, size, integer(I32, each.align or 1))
    return None


@dataclass(frozen=True)
class MarkAccesses(Pass):
    name = "mark-accesses"

    def apply(self, module: Module) -> None:
        for function in module.definitions():
            function.attributes.append("null_pointer_is_valid")
            rewrite(module, function, _mark)


@dataclass(frozen=True)
class PromoteSafeVariables(Pass):
    """Each variable that goes to a register may show where a pointer that it held was aimed."""

    name = "promote-safe"

    def apply(self, module: Module) -> None:
        while self._drop_marks(module):
            restore_ssa(module)

    def _drop_marks(self, module: Module) -> bool:
        dropped = False
        for function in module.definitions():
            safe: dict[Value, Value] = {
                mark: mark.operands[0]
                for mark in function.calls(ACCESS, *SPANS)
                if is_inside_private(*mark.operands[:2])
            }
            function.replace_uses(safe)
            for block in function.blocks if safe else []:
                block.instructions = [each for each in block.instructions if each not in safe]
            dropped |= bool(safe)
        return dropped
