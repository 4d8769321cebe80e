"""Some targets pass a kernel only a few 64-bit words.

A launch is one buffer: a header, then the arguments. The kernel reads words of it, and the runtime
passes just those. Arguments that do not fit, or that are indexed, are spilled to device memory.
native/runtime/devices/batched/kernel_abi.h is the other half.
"""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum

from anywarp.ir.builder import Builder, inserting, rewrite
from anywarp.ir.data import address_terms
from anywarp.ir.module import GLOBAL_SPACE, Function, Module
from anywarp.ir.types import I32, I64, PTR, Int, Pointer, Type, bit_width
from anywarp.ir.values import Argument, Instruction, Value, integer
from anywarp.passes.arguments import argument_layout
from anywarp.passes.base import Pass, record_fact, the_kernel
from anywarp.passes.primitives import LAUNCH_WORD
from anywarp.passes.utilities import origins, remove_dead_code

WORD_BYTES = 8


class Header(IntEnum):
    CONSTANTS = 0
    MAILBOX = 8
    SPILLED = 16
    GRID_SIZE = 24  # Three of 32 bits.
    FIRST_BLOCK = 36  # A grid that is too wide for the driver starts in parts.
    BLOCK_SIZE = 40  # Three of 16 bits.
    DYNAMIC_SHARED_BYTES = 46  # In 16 bits.
    ARGUMENTS = 48


def _words_of(offset: int, size: int) -> range:
    return range(offset - offset % WORD_BYTES, offset + size, WORD_BYTES)


def read_launch(builder: Builder, offset: int, type_: Type) -> Value:
    """A number or a pointer from the launch's buffer."""
    bits = Int(bit_width(type_))
    total: Value | None = None
    for start in _words_of(offset, (bits.bits + 7) // 8):
        word: Value = builder.call(LAUNCH_WORD, I64, integer(I32, start))
        word = builder.resize(builder.binary("lshr", word, 8 * max(offset - start, 0)), bits)
        word = builder.binary("shl", word, 8 * max(start - offset, 0))
        total = builder.binary("or", total, word) if total else word
    assert total is not None
    if isinstance(type_, Pointer):
        return global_pointer(builder, total)
    return builder.cast("bitcast", total, type_)


def global_pointer(builder: Builder, address: Value) -> Value:
    """A generic pointer that is known to be neither shared nor private."""
    placed = builder.cast("inttoptr", address, Pointer(GLOBAL_SPACE))
    return builder.cast("addrspacecast", placed, PTR)


def _fixed_reads(kernel: Function, places: dict[Argument, int]) -> dict[Instruction, int] | None:
    """Where each load from a struct argument reads, if nothing else is done with them."""
    users, reads = kernel.users(), {}
    pending: list[tuple[Value, int]] = [(each, at) for each, at in places.items() if each.by_value]
    while pending:
        pointer, offset = pending.pop()
        for user in users[pointer]:
            if user.op == "load":
                reads[user] = offset
                continue
            if user.op != "getelementptr" or user.element is None:
                return None
            constant, variable = address_terms(user.element, user.operands[1:])
            if variable:
                return None
            pending.append((user, offset + constant))
    return reads


def _follows_pointers(kernel: Function) -> bool:
    """Whether it may reach an allocation that neither an argument nor a variable names."""
    return any(
        isinstance(each.type, Pointer)
        and (
            each.op == "inttoptr"
            or (each.op in ("load", "atomicrmw", "extractvalue") and not _reads_argument(each))
        )
        for each in kernel.instructions()
    )


def _reads_argument(access: Instruction) -> bool:
    return all(isinstance(each, Argument) and each.by_value for each in origins(access.address))


@dataclass(frozen=True)
class PackArguments(Pass):
    name = "launch-words"
    most_words: int = 16

    def apply(self, module: Module) -> None:
        kernel = the_kernel(module)
        record_fact(kernel, "follows_pointers", _follows_pointers(kernel))
        layout, _ = argument_layout(kernel.arguments)
        users = kernel.users()
        places = {a: at for a, (at, _) in zip(kernel.arguments, layout, strict=True) if users[a]}
        reads = _fixed_reads(kernel, places)
        direct = {each: at for each, at in places.items() if not each.by_value}
        words = {
            word
            for each, at in (direct | (reads or {})).items()
            for word in _words_of(at, each.type.size)
        }
        # The header takes all its words at most, and without a spill one fewer.
        if reads is None or len(words) + Header.ARGUMENTS // WORD_BYTES - 1 > self.most_words:
            self._spill(module, kernel, places)
        else:
            self._pass_directly(module, kernel, direct, reads)
        remove_dead_code(module, kernel)
        kernel.arguments = []

    def _pass_directly(
        self,
        module: Module,
        kernel: Function,
        arguments: dict[Argument, int],
        reads: dict[Instruction, int],
    ) -> None:
        def read(builder: Builder, each: Instruction) -> Value | None:
            at = reads.get(each)
            return None if at is None else read_launch(builder, Header.ARGUMENTS + at, each.type)

        rewrite(module, kernel, read)
        with inserting(module, kernel, kernel.entry, 0) as builder:
            values: dict[Value, Value] = {
                each: read_launch(builder, Header.ARGUMENTS + at, each.type)
                for each, at in arguments.items()
            }
        kernel.replace_uses(values)

    def _spill(self, module: Module, kernel: Function, places: dict[Argument, int]) -> None:
        values: dict[Value, Value] = {}
        with inserting(module, kernel, kernel.entry, 0) as builder:
            start = read_launch(builder, Header.SPILLED, PTR)
            for each, at in places.items():
                values[each] = address = builder.offset(start, at)
                if isinstance(each.type, Pointer) and not each.by_value:
                    values[each] = global_pointer(builder, builder.load(I64, address))
                elif not each.by_value:
                    values[each] = builder.load(each.type, address)
        kernel.replace_uses(values)
