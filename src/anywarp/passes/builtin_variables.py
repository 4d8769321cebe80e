"""threadIdx and its kin are variables in the source, so that their types are exactly CUDA's.

No memory holds them. Reads become primitives, and any other use gets a private copy.
"""

from __future__ import annotations

from dataclasses import dataclass

from anywarp.ir.builder import Builder, inserting, rewrite
from anywarp.ir.data import split_address
from anywarp.ir.module import Module
from anywarp.ir.types import I32, Array
from anywarp.ir.values import Instruction, Value
from anywarp.passes.base import Pass
from anywarp.passes.primitives import BLOCK, BLOCK_SIZE, GRID_SIZE, THREAD
from anywarp.passes.utilities import replace_symbols

BUILTIN_VARIABLES = {
    "threadIdx": THREAD,
    "blockIdx": BLOCK,
    "blockDim": BLOCK_SIZE,
    "gridDim": GRID_SIZE,
}
_MENTIONS = tuple(f"@{name}" for name in BUILTIN_VARIABLES)


def _read(builder: Builder, load: Instruction) -> Value | None:
    if load.op != "load" or load.type != I32:
        return None
    symbol, offset = split_address(load.address) or ("", 0)
    if symbol in BUILTIN_VARIABLES and offset in (0, 4, 8):
        return builder.call(BUILTIN_VARIABLES[symbol][offset // 4], I32)
    return None


@dataclass(frozen=True)
class ReadBuiltinVariables(Pass):
    name = "builtin-reads"

    def apply(self, module: Module) -> None:
        for function in module.definitions(*_MENTIONS):
            rewrite(module, function, _read)


@dataclass(frozen=True)
class CopyBuiltinVariables(Pass):
    """Runs after inlining, so that no reference outlives the function that holds the copy."""

    name = "builtin-copies"

    def apply(self, module: Module) -> None:
        present = [name for name in BUILTIN_VARIABLES if name in module.variables]
        for function in module.definitions(*_MENTIONS) if present else []:
            with inserting(module, function, function.entry, 0) as builder:
                copies: dict[str, Value] = {}
                for name in present:
                    copies[name] = builder.variable(Array(3, I32))
                    for index, primitive in enumerate(BUILTIN_VARIABLES[name]):
                        field = builder.offset(copies[name], 4 * index)
                        builder.store(builder.call(primitive, I32), field)
            replace_symbols(module, function, copies)
        for name in present:
            del module.variables[name]
