"""What a SPIR-V device lacks: it is refused by name, or where that does no harm, imitated."""

from __future__ import annotations

from dataclasses import dataclass

from anywarp.errors import ELSEWHERE, UnsupportedError
from anywarp.ir.builder import DELETED, Builder, inserting, rewrite
from anywarp.ir.debug_info import source_location
from anywarp.ir.module import Module
from anywarp.ir.types import I64
from anywarp.ir.values import Instruction, Value, integer
from anywarp.passes.base import Pass, record_fact, the_kernel
from anywarp.passes.optimize import restore_ssa
from anywarp.passes.primitives import CLOCK, CLOCKS, GRID_COUNTER, PREFIX
from anywarp.passes.refuse import refuse_calls
from anywarp.passes.scalarize import is_wide_signal
from anywarp.passes.shared_memory import DYNAMIC_SHARED
from anywarp.symbols import demangle

_TICKS_A_READING = 1 << 10


@dataclass(frozen=True)
class SettleServices(Pass):
    name = "spirv-services"
    family: str = "vulkan"
    has_clock: bool = False

    def apply(self, module: Module) -> None:
        kernel = the_kernel(module)
        refuse_calls(module, self.family, {GRID_COUNTER: "a barrier across the grid"})
        for each in kernel.instructions():
            if is_wide_signal(each):
                construct = f"on {self.family}, a volatile access of 16 bytes at once"
                raise UnsupportedError(construct, source_location(module, each), ELSEWHERE)
            if each.callee_name and module.functions[each.callee_name].is_defined:
                construct = f"on {self.family}, the recursion in {demangle(each.callee_name)}"
                raise UnsupportedError(construct, source_location(module, each), ELSEWHERE)
        record_fact(kernel, "dynamic_shared", DYNAMIC_SHARED in module.variables)
        rewrite(
            module,
            kernel,
            lambda _, each: DELETED if each.callee_name == PREFIX + "sleep" else None,
        )
        if readings := kernel.calls(*(CLOCKS - {CLOCK} if self.has_clock else CLOCKS)):
            self._count(module, readings)

    def _count(self, module: Module, readings: list[Instruction]) -> None:
        kernel, where = the_kernel(module), source_location(module, readings[0])
        doubt = (
            f"{where}: this {self.family} device has no such clock, so it only counts its readings"
        )
        record_fact(kernel, "warning", doubt)
        with inserting(module, kernel, kernel.entry, 0) as builder:
            ticks = builder.variable(I64)
            builder.store(integer(I64, 0), ticks)

        def read(builder: Builder, call: Instruction) -> Value | None:
            if call not in readings:
                return None
            builder.store(now := builder.add(builder.load(I64, ticks), _TICKS_A_READING), ticks)
            return now

        rewrite(module, kernel, read)
        restore_ssa(module)
