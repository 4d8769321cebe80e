"""Some targets give a module no data whose address is an ordinary pointer.

A kernel's own constants, and the addresses of the runtime's variables, then go in one image that
the runtime places in device memory.
"""

from __future__ import annotations

from dataclasses import dataclass

from anywarp.ir.builder import Builder, inserting, rewrite
from anywarp.ir.data import Image, image_of
from anywarp.ir.module import Module
from anywarp.ir.types import I64, PTR, align_up
from anywarp.ir.values import Instruction, Integer, Value
from anywarp.passes.base import Pass, record_fact, the_kernel
from anywarp.passes.launch_words import Header, global_pointer, read_launch
from anywarp.passes.primitives import VARIABLE
from anywarp.passes.utilities import closure, reference_graph, replace_symbols


def _index(call: Instruction) -> int:
    assert isinstance(call.operands[0], Integer)
    return call.operands[0].value


@dataclass(frozen=True)
class GatherConstants(Pass):
    name = "constant-image"

    def apply(self, module: Module) -> None:
        kernel = the_kernel(module)
        table = sorted(set(map(_index, kernel.calls(VARIABLE))))
        reached = closure([kernel.name], reference_graph(module))
        constants = [each for name, each in module.variables.items() if name in reached]
        offsets, end = {}, len(table) * PTR.size
        for each in constants:
            offsets[each.name] = align_up(end, each.alignment)
            end = offsets[each.name] + max(each.content.size, 1)
        whole, relocations = Image(bytearray(end)), []
        for each in constants:
            assert each.initializer is not None
            own, start = image_of(each.initializer), offsets[each.name]
            whole.write(start, bytes(own.data))
            relocations += [
                f"{start + at.offset} {offsets[at.symbol] + at.addend}" for at in own.relocations
            ]
        record_fact(kernel, "constants", whole.data.hex())
        record_fact(kernel, "relocations", " ".join(relocations))
        record_fact(kernel, "addresses", " ".join(map(str, table)))
        if end:
            self._address(module, offsets, table)
        module.variables.clear()

    def _address(self, module: Module, offsets: dict[str, int], table: list[int]) -> None:
        kernel = the_kernel(module)
        with inserting(module, kernel, kernel.entry, 0) as builder:
            image = read_launch(builder, Header.CONSTANTS, PTR)
            addresses = {name: builder.offset(image, at) for name, at in offsets.items()}
        replace_symbols(module, kernel, addresses)

        def look_up(builder: Builder, call: Instruction) -> Value | None:
            if call.callee_name != VARIABLE:
                return None
            entry = builder.offset(image, table.index(_index(call)) * PTR.size)
            return global_pointer(builder, builder.load(I64, entry))

        rewrite(module, kernel, look_up)
