"""Makes what LLVM believes about a kernel's parameters true."""

from __future__ import annotations

from dataclasses import dataclass

from anywarp.ir.builder import inserting
from anywarp.ir.module import Module
from anywarp.ir.types import I64, VOID
from anywarp.ir.values import FALSE, Argument, InlineAssembly, integer
from anywarp.passes.base import Pass
from anywarp.passes.primitives import BARRIERS, FENCES, SYNC_WARP


def argument_layout(arguments: list[Argument]) -> tuple[list[tuple[int, int]], int]:
    """Each argument's offset and size in a launch's buffer, and the buffer's size."""
    places, end = [], 0
    for argument in arguments:
        offset = end + -end % argument.alignment
        places.append((offset, (argument.by_value or argument.type).size))
        end = offset + places[-1][1]
    return places, end


@dataclass(frozen=True)
class CopyStructArguments(Pass):
    """All threads read one struct argument, and each may change its own copy. LLVM removes the
    copy again wherever it is only read."""

    name = "struct-arguments"

    def apply(self, module: Module) -> None:
        for kernel in module.kernels():
            for argument in kernel.arguments:
                if argument.by_value is None:
                    continue
                alignment = argument.alignment
                with inserting(module, kernel, kernel.entry, 0) as builder:
                    copy = builder.variable(argument.by_value, alignment)
                    kernel.replace_uses({argument: copy})
                    size = integer(I64, argument.by_value.size)
                    builder.call("llvm.memcpy.p0.p0.i64", VOID, copy, argument, size, FALSE)
                argument.attributes = ("noalias", "readonly", f"align {alignment}")


def _synchronises_in_ptx(module: Module) -> bool:
    callees = (each.callee for user in module.definitions(" asm ") for each in user.instructions())
    texts = (each.text for each in callees if isinstance(each, InlineAssembly))
    return any("bar" in text or "fence" in text for text in texts)


@dataclass(frozen=True)
class DistrustRestrict(Pass):
    """To LLVM, __restrict__ means that not even a barrier can change the memory. Threads that
    synchronise do change it, through their own copies of the same pointer."""

    name = "distrust-restrict"

    def apply(self, module: Module) -> None:
        if not module.uses(*BARRIERS, *FENCES, SYNC_WARP) and not _synchronises_in_ptx(module):
            return
        for function in module.definitions():
            for each in function.arguments:
                if each.by_value is None:
                    each.attributes = tuple(a for a in each.attributes if a != "noalias")
