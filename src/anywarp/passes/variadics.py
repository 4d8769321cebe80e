"""No target has a calling convention for `...`. The caller packs the extra arguments into a struct,
which is the layout that Clang's va_arg expects, and passes its address."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial

from anywarp.ir.builder import DELETED, Builder, rewrite
from anywarp.ir.module import Module
from anywarp.ir.types import PTR, VOID, Struct
from anywarp.ir.values import Argument, Instruction, Value
from anywarp.passes.base import Pass
from anywarp.passes.refuse import refusal

_STRUCT = "anywarp.variadic.struct"


def _pack(fixed: dict[str, int], builder: Builder, call: Instruction) -> Value | None:
    if (count := fixed.get(call.callee_name)) is None:
        return None
    extras = call.operands[count:]
    layout = Struct(tuple(each.type for each in extras))
    packed = builder.variable(layout, 16)
    for index, each in enumerate(extras):
        builder.store(each, builder.offset(packed, layout.offset_of(index)))
    plain = builder.emit(call.copy())
    plain.operands[count:] = [packed]
    attributes = call.site.argument_attributes[:count]
    plain.site = replace(call.site, argument_attributes=attributes, variadic_signature=None)
    return plain


def _lower_list(builder: Builder, call: Instruction) -> Value | None:
    if call.callee_name.startswith("llvm.va_start"):
        builder.store(builder.function.arguments[-1], call.operands[0])
    elif call.callee_name.startswith("llvm.va_copy"):
        builder.store(builder.load(PTR, call.operands[1]), call.operands[0])
    return DELETED if call.callee_name.startswith("llvm.va_") else None


def _refuse_struct(builder: Builder, copy: Instruction) -> Value | None:
    """Callers pass a struct's members one by one, so nothing says where it should be aligned."""
    source = copy.operands[1] if copy.callee_name.startswith("llvm.memcpy") else None
    if not isinstance(source, Instruction) or not source.callee_name.startswith("llvm.ptrmask"):
        return None
    builder.call(_STRUCT, VOID)
    builder.module.functions[_STRUCT].attributes = [refusal("a struct in a variable argument list")]
    return DELETED


@dataclass(frozen=True)
class PackVariadics(Pass):
    name = "variadics"

    def apply(self, module: Module) -> None:
        variadic = [each for each in module.definitions() if each.variadic]
        if not variadic:
            return
        fixed = {each.name: len(each.arguments) for each in variadic}
        for function in module.definitions(*fixed):
            rewrite(module, function, partial(_pack, fixed))
        for function in variadic:
            function.arguments.append(Argument(PTR, "extras"))
            function.variadic = False
        for function in module.definitions("@llvm.va_", "@llvm.ptrmask"):
            rewrite(module, function, _lower_list)
            rewrite(module, function, _refuse_struct)
