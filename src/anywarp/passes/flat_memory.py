"""Leaves one address space, as a CPU has. Shared variables become offsets into the block's buffer,
and the runtime's variables become entries of its table."""

from __future__ import annotations

from dataclasses import dataclass

from anywarp.ir.builder import inserting
from anywarp.ir.module import SHARED_SPACE, Module, substitute_symbols
from anywarp.ir.types import CACHE_LINE, I32, PTR
from anywarp.ir.values import Expression, Symbol, Value, integer
from anywarp.passes.base import Pass, record_fact, the_kernel
from anywarp.passes.generic_pointers import make_generic
from anywarp.passes.primitives import SHARED_MEMORY, VARIABLE
from anywarp.passes.shared_memory import shared_layout
from anywarp.passes.utilities import replace_symbols
from anywarp.passes.variables import runtime_index


@dataclass(frozen=True)
class FlattenMemory(Pass):
    name = "flat-memory"
    shared_alignment: int = CACHE_LINE

    def apply(self, module: Module) -> None:
        shared = [each for each in module.variables.values() if each.space == SHARED_SPACE]
        for variable in shared:
            variable.align = max(variable.alignment, self.shared_alignment)
        offsets, shared_bytes = shared_layout(shared)
        record_fact(the_kernel(module), "shared_bytes", shared_bytes)
        indices = {name: runtime_index(each) for name, each in module.variables.items()}
        for function in module.definitions():
            addresses: dict[str, Value] = {}
            with inserting(module, function, function.entry, 0) as builder:
                for name in sorted(function.symbols() & module.variables.keys()):
                    if name in offsets:
                        start = builder.call(SHARED_MEMORY, PTR)
                        addresses[name] = builder.offset(start, offsets[name])
                    elif (index := indices[name]) is not None:
                        addresses[name] = builder.call(VARIABLE, PTR, integer(I32, index))
                    elif module.variables[name].space:
                        addresses[name] = Symbol(name)
            replace_symbols(module, function, addresses)
            make_generic(module, function, lambda _: True)
        self._flatten_constants(
            module, [n for n in indices if n in offsets or indices[n] is not None]
        )

    def _flatten_constants(self, module: Module, replaced: list[str]) -> None:
        for name in replaced:
            del module.variables[name]
        # Initialisers keep their types if each moved address is cast back to where it was.
        moved = {
            name: Expression("addrspacecast", each.symbol.type, (Symbol(name),))
            for name, each in module.variables.items()
            if each.space
        }
        for variable in module.variables.values():
            variable.space = 0
            if variable.initializer and moved:
                variable.initializer = substitute_symbols(variable.initializer, moved)
