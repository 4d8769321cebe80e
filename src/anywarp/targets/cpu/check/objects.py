"""The variables whose bounds are known at compile time, and the gaps that keep them apart."""

from __future__ import annotations

from collections.abc import Iterator

from anywarp.ir.module import SHARED_SPACE, Function, Module
from anywarp.ir.types import I8, Array, Pointer
from anywarp.ir.values import Instruction, Symbol, Value
from anywarp.passes.shared_memory import DYNAMIC_SHARED, shared_layout
from anywarp.passes.utilities import is_private_origin, origins
from anywarp.passes.variables import runtime_index
from anywarp.symbols import demangle
from anywarp.targets.cpu.check.marks import ACCESS, ACCESS_OPS, SPANS
from anywarp.targets.cpu.check.table import Kind, Object, Table

_GAP = 256


def _source_name(symbol: str) -> str:
    if symbol.startswith((".", "__const", "anywarp")):
        return ""
    return demangle(symbol.partition(".")[0]).rpartition(")::")[2].rpartition(" const::")[2]


def _loose_pointers(each: Instruction) -> Iterator[Value]:
    """The operands through which an access could come without our knowing its object."""
    if each.op in ACCESS_OPS or each.callee_name in (ACCESS, *SPANS):
        address = each.address if each.op in ACCESS_OPS else each.operands[0]
        if len(origins(address)) > 1:
            yield address
        if each.op in ACCESS_OPS:
            yield from each.operands[:1] if each.op == "store" else each.operands[1:]
    elif each.op not in ("getelementptr", "addrspacecast", "phi", "select", "icmp", "#dbg"):
        yield from () if each.callee_name.startswith("llvm.mem") else each.operands


class Objects:
    def __init__(self, module: Module, table: Table) -> None:
        self._module, self._table = module, table
        self._known: dict[Value, Object] = {}
        shared = [each for each in module.variables.values() if each.space == SHARED_SPACE]
        sizes = {each.name: each.content.size for each in shared}
        for each in shared:
            each.align = max(each.alignment, _GAP)
            if each.name != DYNAMIC_SHARED:
                each.content = Array(each.content.size + _GAP, I8)
        offsets, _ = shared_layout(shared)
        for each in shared:
            kind = Kind.DYNAMIC_SHARED if each.name == DYNAMIC_SHARED else Kind.SHARED
            self._known[each.symbol] = table.add_object(
                kind, sizes[each.name], offsets[each.name], _source_name(each.name)
            )

    def at(self, origin: Value) -> Object | None:
        if origin in self._known:
            return self._known[origin]
        if isinstance(origin, Instruction) and origin.op == "alloca" and origin.element:
            found = self._table.add_object(Kind.PRIVATE, origin.element.size)
        elif isinstance(origin, Symbol) and (variable := self._module.variables.get(origin.name)):
            index = runtime_index(variable)
            kind = Kind.CONSTANT if index is None else Kind.VARIABLE
            name = _source_name(variable.name)
            found = self._table.add_object(kind, variable.content.size, index or 0, name)
        else:
            return None
        self._known[origin] = found
        return found

    def expose(self, function: Function) -> list[Instruction]:
        """The private variables that must be found by address. Each gets a gap after it."""
        loose = {
            origin
            for each in function.instructions()
            for pointer in _loose_pointers(each)
            if isinstance(pointer.type, Pointer)
            for origin in origins(pointer)
            if is_private_origin(origin)
        }
        slots = [each for each in function.instructions() if each in loose]
        for slot in slots:
            found = self.at(slot)
            assert slot.element and found
            slot.align = slot.align or slot.element.alignment
            slot.element = Array(found.size + _GAP, I8)
        return slots
