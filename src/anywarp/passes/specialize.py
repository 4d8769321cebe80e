"""What is known at the launch, and was not at build time, becomes constants."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from anywarp.errors import AnywarpError
from anywarp.ir import llvm
from anywarp.ir.builder import Builder, rewrite
from anywarp.ir.module import Module
from anywarp.ir.types import I8, I32, Array, Int, Pointer, Type
from anywarp.ir.values import (
    Argument,
    Instruction,
    Literal,
    Value,
    escape,
    integer,
    wrap_signed,
)
from anywarp.passes.addresses import Place, locate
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
_MEMBER = re.compile(r"(\d+)\+(\d+)=(-?\d+)")
_MOST_MEMBERS, _LONGEST_ARRAY = 64, 4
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
            if _MEMBER.fullmatch(text):
                continue
            if not (found := _ASSUMPTION.fullmatch(text)):
                raise AnywarpError(f"'{text}' is not like 0=512 (a value) or 2%16 (an alignment)")
            index, kind = int(found[1]), "integer" if found[2] else "pointer"
            if index >= len(kernel.arguments) or argument_kind(kernel.arguments[index]) != kind:
                article = "an" if kind == "integer" else "a"
                raise AnywarpError(
                    f"'{text}' needs a kernel whose parameter {index} is {article} {kind}"
                )
            argument = kernel.arguments[index]
            if found[2]:
                values[argument] = integer(argument.type, int(found[2]))
            elif not any(each.startswith("align ") for each in argument.attributes):
                argument.attributes += (f"align {found[3]}",)
        kernel.replace_uses(values)


def _integers_in(type_: Type, start: int) -> Iterator[tuple[int, int]]:
    # Single bytes are left out, since Clang spells padding as those.
    if isinstance(type_, Int) and type_.bits in (16, 32, 64):
        yield start, type_.size
    elif not isinstance(type_, Array) or type_.count <= _LONGEST_ARRAY:
        for index, member in enumerate(type_.members):
            yield from _integers_in(member, start + type_.offset_of(index))


def integer_members(argument: Argument) -> dict[int, int]:
    """The sizes of a struct parameter's integers, by their offsets."""
    members = _integers_in(argument.by_value, 0) if argument.by_value else iter(())
    return dict(islice(members, _MOST_MEMBERS))


@dataclass(frozen=True)
class SpecializeMembers(Pass):
    """`0+8=512` says that the integer 8 bytes into parameter 0 is 512. It is how a lambda's
    captures become constants. This follows optimisation, which shows what reads the parameter."""

    name = "specialize-members"
    assume: str = ""

    @property
    def is_needed(self) -> bool:
        return bool(_MEMBER.search(self.assume))

    def apply(self, module: Module) -> None:
        kernel, known = the_kernel(module), dict[tuple[Place, int], int]()
        for found in _MEMBER.finditer(self.assume):
            index, offset, value = map(int, found.groups())
            members = integer_members(kernel.arguments[index]) if kernel.arguments[index:] else {}
            if offset not in members:
                raise AnywarpError(
                    f"'{found[0]}' needs a struct as parameter {index}, with an integer at {offset}"
                )
            for byte in range(members[offset]):
                known[Place(kernel.arguments[index]), offset + byte] = value >> 8 * byte & 0xFF

        def fold(builder: Builder, load: Instruction) -> Value | None:
            if load.op != "load" or not isinstance(load.type, Int) or load.type.bits % 8:
                return None
            # One load may cover several members, of which only some are known.
            (place, start), mask, bits = locate(load.address), 0, 0
            for byte in range(load.type.bits // 8):
                if (value := known.get((place, start + byte))) is not None:
                    mask, bits = mask | 0xFF << 8 * byte, bits | value << 8 * byte
            if not mask:
                return None
            return builder.binary(
                "or", builder.binary("and", builder.emit(load.copy()), ~mask), bits
            )

        rewrite(module, kernel, fold)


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
