"""Shared variables look like ordinary globals to LLVM, and are not."""

from __future__ import annotations

from dataclasses import dataclass

from anywarp.ir.builder import inserting
from anywarp.ir.module import SHARED_SPACE, Module, Variable, substitute_symbols, symbols_in
from anywarp.ir.types import I8, Array, align_up
from anywarp.ir.values import Value
from anywarp.passes.base import Pass
from anywarp.passes.utilities import replace_symbols

DYNAMIC_SHARED = "anywarp.dynamic.shared"
_DYNAMIC_ALIGNMENT = 16


def is_static_shared(variable: Variable) -> bool:
    return variable.space == SHARED_SPACE and variable.initializer is not None


def shared_layout(variables: list[Variable]) -> tuple[dict[str, int], int]:
    """Each variable's offset, and the bytes that the static ones take together."""
    offsets, end = {}, 0
    for variable in variables:
        if variable.name != DYNAMIC_SHARED:
            offsets[variable.name] = align_up(end, variable.alignment)
            end = offsets[variable.name] + variable.content.size
    for variable in variables:
        if variable.name == DYNAMIC_SHARED:
            offsets[variable.name] = end = align_up(end, variable.alignment)
    return offsets, end


@dataclass(frozen=True)
class PrepareSharedMemory(Pass):
    """Makes all `extern __shared__` arrays one, since they are one memory, and hides the static
    variables' definitions, so that LLVM does not reason about a thread as if it were alone."""

    name = "shared-memory"

    def apply(self, module: Module) -> None:
        shared = [each for each in module.variables.values() if each.space == SHARED_SPACE]
        self._localize_address_tables(module, {each.name for each in shared})
        self._merge([each for each in shared if not is_static_shared(each)], module)
        for variable in shared:
            variable.linkage, variable.initializer, variable.qualifiers = "", None, ()

    def _merge(self, dynamic: list[Variable], module: Module) -> None:
        if not dynamic:
            return
        alignment = max(_DYNAMIC_ALIGNMENT, *(each.alignment for each in dynamic))
        merged = Variable(DYNAMIC_SHARED, Array(0, I8), space=SHARED_SPACE, align=alignment)
        names = {each.name: merged.symbol for each in dynamic}
        for function in module.definitions(*names):
            for each in function.instructions():
                each.operands = [substitute_symbols(operand, names) for operand in each.operands]
        for name in names:
            del module.variables[name]
        module.variables[merged.name] = merged

    def _localize_address_tables(self, module: Module, shared: set[str]) -> None:
        """Clang makes `float* both[] = {a, b}` a constant, but those addresses differ by block."""
        for table in list(module.variables.values()):
            if table.initializer and any(s.name in shared for s in symbols_in(table.initializer)):
                for function in module.definitions(table.name):
                    with inserting(module, function, function.entry, 0) as builder:
                        copy: Value = builder.variable(table.content, table.align)
                        builder.store(table.initializer, copy)
                    replace_symbols(module, function, {table.name: copy})
                del module.variables[table.name]
