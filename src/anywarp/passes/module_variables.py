"""On a GPU each kernel is a module of its own, which the driver cannot link to any other.

So a kernel finds the runtime's variables through a table of addresses that is filled when it is
loaded. A __constant__ variable that it only reads gets a mirror in its constant bank instead.
native/runtime/devices/gpu/kernel.cpp is the other half.
"""

from __future__ import annotations

from dataclasses import dataclass

from anywarp.errors import UnsupportedError
from anywarp.ir.builder import inserting
from anywarp.ir.module import (
    CONSTANT_SPACE,
    GLOBAL_SPACE,
    SHARED_SPACE,
    Module,
    Variable,
    substitute_symbols,
    symbols_in,
)
from anywarp.ir.types import PTR, Array, Pointer
from anywarp.ir.values import Argument, Instruction, Value, undefined, zero
from anywarp.passes.base import Pass, record_fact, the_kernel
from anywarp.passes.generic_pointers import make_generic
from anywarp.passes.primitives import GRID_COUNTER, PREFIX
from anywarp.passes.shared_memory import DYNAMIC_SHARED
from anywarp.passes.utilities import replace_symbols
from anywarp.passes.variables import runtime_index

# What a kernel prints and allocates through, on a GPU whose driver does not see to that.
SERVICES = PREFIX + "services"
_TABLE, _MIRROR, _SERVICES_INDEX = "anywarp_addresses", "anywarp_mirror_", -1
_CONSTANT_BANK_BYTES = 64 << 10
_OWNED_SPACES = (GLOBAL_SPACE, CONSTANT_SPACE)
_OFFSETS = ("getelementptr", "addrspacecast", "phi", "select")


def _is_read(user: Instruction, position: int) -> bool:
    if user.op == "load":
        return not user.flags
    return position == 1 and user.callee_name.startswith(("llvm.memcpy.", "llvm.memmove."))


def _escaping(module: Module) -> set[str]:
    """The variables whose address serves for anything but reading."""
    escaping = {s.name for each in module.variables.values() for s in symbols_in(each.initializer)}
    for function in module.definitions():
        uses = [
            (user, *each) for user in function.instructions() for each in enumerate(user.operands)
        ]
        pending = [
            value for user, at, value in uses if user.op not in _OFFSETS and not _is_read(user, at)
        ]
        seen = set[Value]()
        while pending:
            value = pending.pop()
            if not isinstance(value, Instruction):
                escaping.update(symbol.name for symbol in symbols_in(value))
            elif value.op in _OFFSETS and value not in seen:
                seen.add(value)
                pending += value.operands
    return escaping


def _filled_by_runtime(name: str, like: Variable) -> Variable:
    qualifiers = ("externally_initialized",)
    content, align = like.content, like.alignment
    return Variable(name, content, zero(content), CONSTANT_SPACE, "", True, qualifiers, align)


@dataclass(frozen=True)
class BindVariables(Pass):
    name = "module-variables"
    # Whether the constant bank is faster than other memory.
    mirrors: bool = True

    def apply(self, module: Module) -> None:
        named = set[str]().union(*(each.symbols() for each in module.definitions()))
        indices = {
            name: index
            for name, each in module.variables.items()
            if (index := _SERVICES_INDEX if name == SERVICES else runtime_index(each)) is not None
        }
        for name in indices.keys() - named:
            del module.variables[name], indices[name]
        mirrored = self._mirror(module, indices) if self.mirrors and indices else []
        self._address(module, {name: at for name, at in indices.items() if name not in mirrored})
        for variable in module.variables.values():
            if variable.space == SHARED_SPACE and variable.name != DYNAMIC_SHARED:
                variable.linkage, variable.initializer = "", undefined(variable.content)

    def _mirror(self, module: Module, indices: dict[str, int]) -> list[str]:
        constants = [each for each in module.variables.values() if each.space == CONSTANT_SPACE]
        own = (each for each in constants if each.name not in indices)
        room = _CONSTANT_BANK_BYTES - sum(each.content.size + each.alignment for each in own)
        escaping, copies = _escaping(module), dict[str, Variable]()
        unmirrored = len(indices)
        for each in constants:
            # Alignment, and the table of the others, need room too.
            needs = each.content.size + each.alignment - 1 + PTR.size * (unmirrored - 1)
            if (
                each.name in indices
                and each.name not in escaping
                and each.content.size
                and needs <= room
            ):
                room, unmirrored = room - each.content.size - each.alignment + 1, unmirrored - 1
                copies[each.name] = _filled_by_runtime(f"{_MIRROR}{indices[each.name]}", each)
        symbols = {name: copy.symbol for name, copy in copies.items()}
        for function in module.definitions(*copies) if copies else []:
            for user in function.instructions():
                user.operands = [substitute_symbols(operand, symbols) for operand in user.operands]
        for name, copy in copies.items():
            del module.variables[name]
            module.variables[copy.name] = copy
        sizes = (f"{indices[name]} {copy.content.size}" for name, copy in copies.items())
        record_fact(the_kernel(module), "mirrors", " ".join(sizes))
        return list(copies)

    def _address(self, module: Module, indices: dict[str, int]) -> None:
        if not indices:
            return
        entry = Pointer(GLOBAL_SPACE)
        table = _filled_by_runtime(_TABLE, Variable("", Array(len(indices), entry)))
        for function in module.definitions():
            named, addresses = function.symbols(), dict[str, Value]()
            make_generic(module, function, _OWNED_SPACES.__contains__)
            with inserting(module, function, function.entry, 0) as builder:
                for place, name in enumerate(indices):
                    if name in named:
                        found = builder.load(entry, builder.offset(table.symbol, place * PTR.size))
                        addresses[name] = builder.cast("addrspacecast", found, PTR)
            replace_symbols(module, function, addresses)
        for name in indices:
            del module.variables[name]
        module.variables[_TABLE] = table
        record_fact(the_kernel(module), "addresses", " ".join(map(str, indices.values())))


@dataclass(frozen=True)
class PassGridCounter(Pass):
    """A kernel that synchronises its grid gets the counter for that as a last parameter."""

    name = "grid-counter"

    def apply(self, module: Module) -> None:
        for function in module.definitions():
            if not (calls := function.calls(GRID_COUNTER)):
                continue
            if not function.is_kernel:
                raise UnsupportedError("a grid group in a recursive function", advice="use cpu")
            function.arguments.append(Argument(PTR, "grid.counter"))
            function.replace_uses(dict.fromkeys(calls, function.arguments[-1]))
            for block in function.blocks:
                block.instructions = [each for each in block.instructions if each not in calls]
