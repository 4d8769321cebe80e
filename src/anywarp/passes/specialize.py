"""What is known at the launch, and was not at build time, becomes constants."""

from __future__ import annotations

import re
from dataclasses import dataclass

from anywarp.errors import AnywarpError
from anywarp.ir import llvm
from anywarp.ir.builder import Builder, rewrite
from anywarp.ir.module import Module
from anywarp.ir.types import I8, I32, Array, Int, Pointer
from anywarp.ir.values import Argument, Instruction, Literal, Value, escape, integer, wrap_signed
from anywarp.passes.base import Pass, the_kernel
from anywarp.passes.primitives import (
    BLOCK,
    BLOCK_SIZE,
    GRID_SIZE,
    MOST_THREADS,
    PREFIX,
    THREAD,
    set_range,
)
from anywarp.passes.variables import runtime_index

BlockShape = tuple[int, int, int]
# The bytes of variables, by their place in the runtime's table.
ConstantValues = tuple[tuple[int, bytes], ...]

# These two follow native/include/anywarp/specialize.h.
CONSTANT_SECTION = "anywarp_constant"
_FAMILIES = ("cpu", "nvidia", "amd", "opencl", "vulkan", "vortex")
_ASSUMPTION = re.compile(r"(\d+)(?:=(-?\d+)|%(2|4|8|16|32|64|128|256))")


def parse_block_shape(text: str) -> BlockShape:
    """Reads `256`, `16x16` or `8x8x4`."""
    parts = text.split("x")
    if len(parts) <= 3 and all(part.isdecimal() for part in parts):
        x, y, z = (*map(int, parts), 1, 1)[:3]
        if 1 <= x * y * z <= MOST_THREADS:
            return x, y, z
    raise AnywarpError(f"'{text}' is not a block shape of 1 to {MOST_THREADS} threads, like 16x16")


@dataclass(frozen=True)
class SpecializeBlock(Pass):
    name = "specialize-block"
    block: BlockShape | None = None

    def apply(self, module: Module) -> None:
        if self.block is None:
            return
        # The runtime keeps this promise: a thread's index along x fits an int.
        most_blocks = (2**31 - 1) // self.block[0]
        set_range(module, BLOCK[0], 0, most_blocks)
        set_range(module, GRID_SIZE[0], 1, wrap_signed(most_blocks + 1, 32))
        known = dict(zip(BLOCK_SIZE, self.block, strict=True))
        for primitive, size in zip(THREAD, self.block, strict=True):
            set_range(module, primitive, 0, size)
            if size == 1:
                known[primitive] = 0

        def fold(_: Builder, call: Instruction) -> Value | None:
            return integer(I32, known[call.callee_name]) if call.callee_name in known else None

        for function in module.definitions(*known):
            rewrite(module, function, fold)


def argument_kind(argument: Argument) -> str:
    """Floats are left out: folding them would change where products are fused and rounded."""
    if isinstance(argument.type, Int) and argument.type.bits <= 64:
        return "integer"
    return "pointer" if isinstance(argument.type, Pointer) and not argument.by_value else ""


@dataclass(frozen=True)
class SpecializeArguments(Pass):
    """`0=512,2%16` says that parameter 0 is 512, and parameter 2 is aligned to 16 bytes."""

    name = "specialize-arguments"
    assume: str = ""

    def apply(self, module: Module) -> None:
        if not self.assume:
            return
        kernel, values = the_kernel(module), dict[Value, Value]()
        for text in self.assume.split(","):
            if not (found := _ASSUMPTION.fullmatch(text)):
                raise AnywarpError(f"'{text}' is not like 0=512 (a value) or 2%16 (an alignment)")
            index, kind = int(found[1]), "integer" if found[2] else "pointer"
            if index >= len(kernel.arguments) or argument_kind(kernel.arguments[index]) != kind:
                raise AnywarpError(f"'{text}' needs a kernel whose parameter {index} is {kind}")
            argument = kernel.arguments[index]
            if found[2]:
                values[argument] = integer(argument.type, int(found[2]))
            elif not any(each.startswith("align ") for each in argument.attributes):
                argument.attributes += (f"align {found[3]}",)
        kernel.replace_uses(values)


@dataclass(frozen=True)
class SpecializeConstants(Pass):
    """Gives the kernel its own copy of each ANYWARP_CONSTANT, which LLVM then folds."""

    name = "specialize-constants"
    values: ConstantValues = ()

    def apply(self, module: Module) -> None:
        values: dict[int | None, bytes] = dict(self.values)
        for variable in module.variables.values():
            if data := values.get(runtime_index(variable)):
                variable.align, variable.content = variable.alignment, Array(len(data), I8)
                variable.initializer = Literal(variable.content, f'c"{escape(data)}"')
                variable.linkage, variable.is_constant, variable.section = "private", True, ""


def define_target(native: llvm.NativeModule, family: str) -> None:
    """Defines the function behind anywarp::target_is."""
    body = f"ret i32 {_FAMILIES.index(family)}"
    answer = llvm.from_text(f"define linkonce_odr i32 @{PREFIX}target() {{ {body} }}", native)
    answer.triple, answer.data_layout = native.triple, native.data_layout
    native.link_in(answer)
