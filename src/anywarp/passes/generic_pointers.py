"""LLVM's optimiser moves pointers into the address space of their variable. A pass that then takes
the variable out of that space must bring them all back."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace

from anywarp.ir.module import Function, Module
from anywarp.ir.types import PTR, Pointer
from anywarp.ir.values import Constant, Expression, Instruction, Literal, Symbol, Value

_POINTER_SUFFIX = re.compile(r"\.p\d+(?=\.|$)")


def _rename_intrinsic(module: Module, call: Instruction) -> None:
    """Its name spells the spaces of its pointers."""
    types = [each.type for each in call.operands]
    spaces = [each.space for each in types if isinstance(each, Pointer)]
    name = _POINTER_SUFFIX.sub(
        lambda old: f".p{spaces.pop(0)}" if spaces else old[0], call.callee_name
    )
    module.declare(name, call.type, types)
    call.callee = Symbol(name)


def make_generic(module: Module, function: Function, is_left: Callable[[int], bool]) -> None:
    """For the pointers into each space that `is_left`. A symbol keeps its space, under a cast."""

    def moves(value: Value) -> bool:
        return isinstance(value.type, Pointer) and value.type != PTR and is_left(value.type.space)

    def generic(value: Value) -> Value:
        if not isinstance(value, Constant) or not moves(value):
            return value
        if isinstance(value, Literal):
            return replace(value, type=PTR)
        return Expression("addrspacecast", PTR, (value,))

    for each in function.instructions():
        each.operands = [generic(operand) for operand in each.operands]
        each.type = PTR if moves(each) else each.type
    casts: dict[Value, Value] = {}
    for each in function.instructions():
        if each.op == "addrspacecast" and each.type == each.operands[0].type:
            casts[each] = each.operands[0]
        elif each.callee_name.startswith("llvm.") and _POINTER_SUFFIX.search(each.callee_name):
            _rename_intrinsic(module, each)
    function.replace_uses(casts)
    for block in function.blocks if casts else ():
        block.instructions = [each for each in block.instructions if each not in casts]
