"""A thread has state that outlives a call, such as PTX's carry flag, and it may exit from inside
one. Both are plain local matters once everything has been inlined into the kernel."""

from __future__ import annotations

from dataclasses import dataclass

from anywarp.errors import UnsupportedError
from anywarp.ir.builder import DELETED, Builder, inserting, rewrite
from anywarp.ir.debug_info import source_location
from anywarp.ir.module import Module, Variable
from anywarp.ir.types import Type
from anywarp.ir.values import Block, Instruction, Symbol, Value, zero
from anywarp.passes.base import Pass
from anywarp.passes.optimize import restore_ssa
from anywarp.passes.primitives import PREFIX
from anywarp.passes.utilities import remove_unreachable_blocks, replace_symbols

_EXIT, _VARIABLE_PREFIX = PREFIX + "exit", PREFIX + "own_"


def thread_variable(module: Module, name: str, type_: Type) -> Symbol:
    """A variable of which each thread has its own, and which starts as zero."""
    name = _VARIABLE_PREFIX + name
    return module.variables.setdefault(name, Variable(name, type_)).symbol


def _return_at_exit(builder: Builder, call: Instruction) -> Value | None:
    if call.callee_name != _EXIT:
        return None
    if not builder.function.is_kernel:
        location = source_location(builder.module, call)
        raise UnsupportedError("the PTX instruction 'exit' in a recursive function", location)
    builder.ret()
    builder.place(Block("exited"))
    return DELETED


@dataclass(frozen=True)
class LocalizeThreadState(Pass):
    name = "thread-state"

    def apply(self, module: Module) -> None:
        for function in module.definitions(_EXIT) if _EXIT in module.functions else []:
            rewrite(module, function, _return_at_exit)
            remove_unreachable_blocks(function)
        own = [each for name, each in module.variables.items() if name.startswith(_VARIABLE_PREFIX)]
        if not own:
            return
        for function in module.definitions(_VARIABLE_PREFIX):
            with inserting(module, function, function.entry, 0) as builder:
                slots = {each.name: builder.variable(each.content) for each in own}
                for each in own:
                    builder.store(zero(each.content), slots[each.name])
            replace_symbols(module, function, slots)
        for each in own:
            del module.variables[each.name]
        restore_ssa(module)
