"""What lets plain gdb follow a kernel that was built with -G.

Its variables stay in memory. threadIdx and its kin, shared variables and the runtime's variables
have no fixed address, so each function gets locals of those names.
"""

from __future__ import annotations

import re
from dataclasses import dataclass

from anywarp.ir.builder import Builder, inserting
from anywarp.ir.debug_info import field_of, is_users
from anywarp.ir.module import SHARED_SPACE, Function, Module, Variable
from anywarp.ir.types import I32, PTR, VOID, Array
from anywarp.ir.values import CallSite, Expression, Instruction, Value
from anywarp.passes.base import Pass
from anywarp.passes.builtin_variables import BUILTIN_VARIABLES
from anywarp.passes.primitives import PREFIX
from anywarp.passes.variables import runtime_index

# LLVM leaves a variable in memory for as long as this call can see its address.
_KEEP = PREFIX + "keep"


class _Notes:
    def __init__(self, module: Module) -> None:
        self.module = module
        self._last = max(int(key[1:]) for key in module.metadata if key[1:].isdecimal())
        word = self.add('!DIBasicType(name: "unsigned int", size: 32, encoding: DW_ATE_unsigned)')
        members = ", ".join(
            self.add(
                f'!DIDerivedType(tag: DW_TAG_member, name: "{axis}", baseType: {word}, '
                f"size: 32, offset: {32 * number})"
            )
            for number, axis in enumerate("xyz")
        )
        self.index_type = self.add(
            f"!DICompositeType(tag: DW_TAG_structure_type, size: 96, elements: !{{{members}}})"
        )

    def add(self, node: str) -> str:
        self._last += 1
        self.module.metadata[f"!{self._last}"] = node
        return f"!{self._last}"

    def declare(self, builder: Builder, slot: Value, name: str, type_: str, steps: str) -> None:
        scope = builder.function.metadata["!dbg"]
        variable = self.add(f"!DILocalVariable(name: {name}, scope: {scope}, type: {type_})")
        location = self.add(f"!DILocation(line: 0, scope: {scope})")
        site = CallSite(suffix=f", {variable}, !DIExpression({steps}), {location}")
        builder.emit(Instruction("#dbg", VOID, [slot], predicate="#dbg_declare", site=site))


def _is_placed_at_run_time(variable: Variable) -> bool:
    return variable.space == SHARED_SPACE or runtime_index(variable) is not None


@dataclass(frozen=True)
class ShowVariables(Pass):
    name = "show-variables"

    def apply(self, module: Module) -> None:
        notes = _Notes(module)
        placed = {
            name: each.metadata.pop("!dbg")
            for name, each in module.variables.items()
            if "!dbg" in each.metadata and _is_placed_at_run_time(each)
        }
        for function in module.definitions():
            if is_users(module, function):
                self._add_locals(notes, function, placed)
                self._keep_locals(module, function)
        # Left in their unit's list, they would show as optimised out.
        gone = set(placed.values())
        for key, node in module.metadata.items():
            if node.startswith("!{") and gone.intersection(members := re.findall(r"!\d+", node)):
                module.metadata[key] = f"!{{{', '.join(m for m in members if m not in gone)}}}"

    def _add_locals(self, notes: _Notes, function: Function, placed: dict[str, str]) -> None:
        module, used = notes.module, sorted(function.symbols() & placed.keys())
        with inserting(module, function, function.entry, 0) as builder:
            for name, primitives in BUILTIN_VARIABLES.items():
                slot = builder.variable(Array(3, I32))
                for axis, primitive in enumerate(primitives):
                    builder.store(builder.call(primitive, I32), builder.offset(slot, 4 * axis))
                notes.declare(builder, slot, f'"{name}"', notes.index_type, "")
            for name in used:
                described = module.metadata[field_of(module.metadata[placed[name]], "var") or ""]
                spelling, type_ = field_of(described, "name"), field_of(described, "type")
                variable, slot = module.variables[name], builder.variable(PTR)
                cast = Expression("addrspacecast", PTR, (variable.symbol,))
                builder.store(cast if variable.space else variable.symbol, slot)
                if spelling and type_:
                    notes.declare(builder, slot, spelling, type_, "DW_OP_deref")

    def _keep_locals(self, module: Module, function: Function) -> None:
        declared = {each.operands[0] for each in function.instructions() if each.op == "#dbg"}
        slots = [each for each in function.entry.instructions if each in declared]
        with inserting(module, function, function.entry, -1) as builder:
            for slot in slots:
                builder.call(_KEEP, VOID, slot)


@dataclass(frozen=True)
class ReleaseVariables(Pass):
    """Runs once LLVM has had its last chance to take the variables out of memory."""

    name = "release-variables"

    def apply(self, module: Module) -> None:
        for function in module.definitions():
            for block in function.blocks:
                block.instructions = [
                    each
                    for each in block.instructions
                    if not each.callee_name.startswith((_KEEP, "llvm.lifetime."))
                ]
        module.functions.pop(_KEEP, None)
