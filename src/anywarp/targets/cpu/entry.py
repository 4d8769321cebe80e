"""Gives a kernel the signature that the runtime calls (native/runtime/devices/cpu/kernel_abi.h),
and hands the block's state down to every function and primitive."""

from __future__ import annotations

from dataclasses import dataclass, replace

from anywarp.ir.builder import inserting
from anywarp.ir.module import Function, Module
from anywarp.ir.types import I1, I8, PTR
from anywarp.ir.values import Argument, Value
from anywarp.passes.arguments import argument_layout
from anywarp.passes.base import Pass, record_fact, the_kernel
from anywarp.passes.primitives import PREFIX, SCRATCH, SHARED_MEMORY


def _frame_bytes(function: Function) -> int:
    slots = (each for each in function.instructions() if each.op == "alloca" and each.element)
    return sum(each.element.size + each.align for each in slots if each.element)


def _own_functions(module: Module) -> list[Function]:
    """The program's functions, without the helpers that passes have added."""
    return [each for each in module.definitions() if not each.attribute("anywarp-helper")]


@dataclass(frozen=True)
class BuildEntry(Pass):
    name = "entry"
    # Whether one call runs all the threads that touch the block's memory.
    whole_block: bool = False

    def apply(self, module: Module) -> None:
        kernel = the_kernel(module)
        record_fact(kernel, "recursive", len(_own_functions(module)) > 1)
        record_fact(kernel, "frame_bytes", sum(map(_frame_bytes, module.definitions())))
        self._unpack_arguments(module, kernel)
        takers = {name for name in module.functions if name.startswith(PREFIX)}
        takers |= {each.name for each in _own_functions(module)}
        for name in takers:
            function = module.functions[name]
            function.arguments.insert(0, Argument(PTR, "state", self._sole_access(module)))
            # What the function was known not to touch now includes the state.
            function.attributes = [a for a in function.attributes if a.startswith('"anywarp-')]
            for call in function.instructions():
                if call.callee_name in takers:
                    call.operands.insert(0, function.arguments[0])
                    attributes = ("", *call.site.argument_attributes)
                    call.site = replace(call.site, argument_attributes=attributes, suffix="")

    def _sole_access(self, module: Module) -> tuple[str, ...]:
        return ("noalias",) if self.whole_block and len(_own_functions(module)) == 1 else ()

    def _unpack_arguments(self, module: Module, kernel: Function) -> None:
        buffer = Argument(PTR, "arguments", ("noalias", "readonly"))
        memories = {
            SHARED_MEMORY: Argument(PTR, "shared", (*self._sole_access(module), "align 64")),
            SCRATCH: Argument(PTR, "scratch", ("noalias", "align 64")),
        }
        values: dict[Value, Value] = {
            call: memories[call.callee_name] for call in kernel.calls(*memories)
        }
        for block in kernel.blocks:
            block.instructions = [each for each in block.instructions if each not in values]
        places, _ = argument_layout(kernel.arguments)
        with inserting(module, kernel, kernel.entry, 0) as builder:
            for argument, (offset, _) in zip(kernel.arguments, places, strict=True):
                address = builder.offset(buffer, offset)
                if argument.by_value:
                    values[argument] = address
                elif argument.type == I1:
                    values[argument] = builder.resize(builder.load(I8, address), I1)
                else:
                    values[argument] = builder.load(argument.type, address, align=1)
        kernel.replace_uses(values)
        kernel.arguments = [buffer, *memories.values()]
