"""Names what is left in a kernel that no later pass can give a meaning."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from anywarp.errors import ELSEWHERE, AnywarpError, UnsupportedError
from anywarp.ir.debug_info import source_location
from anywarp.ir.module import SHARED_SPACE, Module, symbols_in
from anywarp.ir.types import Float
from anywarp.ir.values import Instruction
from anywarp.passes.base import Pass
from anywarp.passes.primitives import PREFIX
from anywarp.passes.variables import runtime_index
from anywarp.symbols import demangle

_REFUSAL = "anywarp-refused"
# What only cpu and nvidia provide.
_RARE_SERVICES = {
    PREFIX + "malloc": "malloc or new in device code",
    PREFIX + "free": "free or delete in device code",
    PREFIX + "multiprocessor": "the PTX register %smid",
    PREFIX + "multiprocessors": "the PTX register %nsmid",
}


def refusal(construct: str) -> str:
    """The attribute of a declared function that stands for something unsupported."""
    return f'"{_REFUSAL}"="{construct.encode().hex()}"'


def refuse_calls(module: Module, family: str, others: Mapping[str, str] | None = None) -> None:
    """Refuses the rare services, and `others`, which names constructs by their primitives."""
    absent = {**_RARE_SERVICES, **(others or {})}
    for function in module.definitions(*absent):
        for call in function.calls(*absent):
            construct = f"on {family}, {absent[call.callee_name]}"
            raise UnsupportedError(construct, source_location(module, call), ELSEWHERE)


def _unsupported(module: Module, instruction: Instruction, runs_ptx: bool) -> str | None:
    name = instruction.callee_name
    if name and (construct := module.functions[name].attribute(_REFUSAL)):
        return bytes.fromhex(construct).decode()
    if name == PREFIX + "only_on_vortex":
        return "on this device, an instruction or a control register of Vortex's"
    if name.startswith("llvm.nvvm.") and not runs_ptx:
        return f"the built-in {name.removeprefix('llvm.')}"
    if instruction.op == "alloca" and instruction.operands:
        return "a private array whose size is not a constant"
    types = (instruction.type, *(operand.type for operand in instruction.operands))
    if any(isinstance(type_, Float) and type_.bits > 64 for type_ in types):
        return "long double in device code"
    return None


def _undefined(module: Module, instruction: Instruction) -> str | None:
    name = instruction.callee_name
    if name and not name.startswith((PREFIX, "llvm.")) and not module.functions[name].is_defined:
        return name
    for symbol in (each for operand in instruction.operands for each in symbols_in(operand)):
        variable = module.variables.get(symbol.name)
        is_declared = variable and not variable.initializer and variable.space != SHARED_SPACE
        if variable and is_declared and runtime_index(variable) is None:
            return variable.name
    return None


@dataclass(frozen=True)
class RefuseUnsupported(Pass):
    """Runs after optimisation, so that code which cannot be reached does not count."""

    name = "refuse"
    runs_ptx: bool = False

    def apply(self, module: Module) -> None:
        for function in module.definitions():
            for instruction in function.instructions():
                missing = _undefined(module, instruction)
                construct = _unsupported(module, instruction, self.runs_ptx)
                if not construct and not missing:
                    continue
                location = source_location(module, instruction)
                if construct:
                    raise UnsupportedError(construct, location)
                raise AnywarpError(
                    f"{location or function.name}: {demangle(missing or '')} has no definition in "
                    "device code; if another file defines it, compile both with -rdc=true"
                )
