"""Kernels are compiled one at a time, yet must all see one copy of each global variable.

The runtime owns that copy. Here it becomes a declaration, so that LLVM cannot delete a store
which only another kernel reads.
"""

from __future__ import annotations

from dataclasses import dataclass

from anywarp.ir.module import LOCAL_LINKAGES, SHARED_SPACE, Module, Variable, symbols_in
from anywarp.passes.base import Pass

MANAGED_SECTION = "anywarp_managed"
_INDEX_SECTION = "anywarp.variable."
_RETENTION_LISTS = ("llvm.used", "llvm.compiler.used")


def _names_in(variable: Variable) -> set[str]:
    return {symbol.name for symbol in symbols_in(variable.initializer)}


def _can_change(variable: Variable) -> bool:
    return not variable.is_constant or "externally_initialized" in variable.qualifiers


def _host_may_name(variable: Variable) -> bool:
    # A `__device__ const` variable is internal, yet has a symbol unless a function holds it.
    is_at_file_scope = variable.linkage == "internal" and not variable.name.startswith("_ZZ")
    return bool(variable.space) and (is_at_file_scope or variable.linkage not in LOCAL_LINKAGES)


def runtime_variables(module: Module) -> list[Variable]:
    """Those that can change or that the host can name, and all that are linked to them."""
    lists = (module.variables[name] for name in _RETENTION_LISTS if name in module.variables)
    retained = set[str]().union(*map(_names_in, lists))
    candidates = {
        name: variable
        for name, variable in module.variables.items()
        if variable.initializer and variable.space != SHARED_SPACE and not name.startswith("llvm.")
    }
    owned = {
        name
        for name, each in candidates.items()
        if _can_change(each) or name in retained or _host_may_name(each)
    }
    links = {name: _names_in(each) for name, each in candidates.items()}
    while True:
        linked = {to for name in owned for to in links[name]} & candidates.keys()
        linked |= {name for name, targets in links.items() if targets & owned}
        if linked <= owned:
            return [variable for name, variable in candidates.items() if name in owned]
        owned |= linked


def runtime_index(variable: Variable) -> int | None:
    """A variable's place in the runtime's table, if it has one."""
    if variable.section.startswith(_INDEX_SECTION):
        return int(variable.section.removeprefix(_INDEX_SECTION))
    return None


@dataclass(frozen=True)
class ExternalizeVariables(Pass):
    name = "external-variables"

    def apply(self, module: Module) -> None:
        for index, variable in enumerate(runtime_variables(module)):
            variable.section = f"{_INDEX_SECTION}{index}"
            if _can_change(variable) or _names_in(variable):
                variable.linkage, variable.initializer, variable.qualifiers = "", None, ()
            else:
                variable.linkage = "available_externally"
        for name in [name for name in module.variables if name.startswith("llvm.")]:
            del module.variables[name]
