"""The C++ library's maths reaches us as LLVM intrinsics, which back ends turn into calls to the
host's libm. The device library has its own versions, which vectorise and meet CUDA's bounds."""

from __future__ import annotations

from dataclasses import dataclass

from anywarp.ir.builder import Builder, rewrite
from anywarp.ir.module import Module
from anywarp.ir.types import F32, F64
from anywarp.ir.values import Instruction, Value
from anywarp.passes.base import Pass

_FUNCTIONS = frozenset(
    "sin cos tan asin acos atan atan2 sinh cosh tanh exp exp2 exp10 log log2 log10 "
    "pow ldexp".split()
)
_SUFFIXES = {F32: "f", F64: ""}


def _library_call(builder: Builder, instruction: Instruction) -> Value | None:
    parts = instruction.callee_name.split(".")
    if instruction.op == "frem":
        name = "fmod"
    elif parts[0] == "llvm" and parts[1] in _FUNCTIONS:
        name = parts[1]
    else:
        return None
    suffix = next((text for type_, text in _SUFFIXES.items() if type_ == instruction.type), None)
    if suffix is None:
        return None
    return builder.call(name + suffix, instruction.type, *instruction.operands)


@dataclass(frozen=True)
class CallLibrary(Pass):
    name = "library-calls"

    def apply(self, module: Module) -> None:
        for function in module.definitions("frem ", *(f"@llvm.{name}." for name in _FUNCTIONS)):
            rewrite(module, function, _library_call)
