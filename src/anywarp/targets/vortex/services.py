"""Gives a meaning to the primitives that need no instruction of their own, or refuses them."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

from anywarp.ir.builder import DELETED, Builder, rewrite
from anywarp.ir.debug_info import source_location
from anywarp.ir.module import Module
from anywarp.ir.types import F64, scalar_of
from anywarp.ir.values import Instruction, Value
from anywarp.passes.base import Pass, record_fact, the_kernel
from anywarp.passes.primitives import (
    CLOCK,
    GRID_COUNTER,
    MULTIPROCESSOR,
    MULTIPROCESSORS,
    NANOSECONDS,
    PREFIX,
)
from anywarp.passes.refuse import refuse_calls
from anywarp.passes.shared_memory import DYNAMIC_SHARED
from anywarp.targets.vortex.instructions import Register, read_register

_REGISTERS = {
    CLOCK: Register.CYCLES,
    NANOSECONDS: Register.CYCLES,
    MULTIPROCESSOR: Register.CORE,
    MULTIPROCESSORS: Register.CORES,
}


def _serve(builder: Builder, call: Instruction) -> Value | None:
    if call.callee_name in _REGISTERS:
        return builder.resize(read_register(builder, _REGISTERS[call.callee_name]), call.type)
    return DELETED if call.callee_name == PREFIX + "sleep" else None


@dataclass(frozen=True)
class SettleServices(Pass):
    name = "vortex-services"

    def apply(self, module: Module) -> None:
        kernel, where = the_kernel(module), partial(source_location, module)
        for function in module.definitions():
            rewrite(module, function, _serve)
        refuse_calls(module, "vortex", {GRID_COUNTER: "a barrier across the grid"})
        record_fact(kernel, "dynamic_shared", DYNAMIC_SHARED in module.variables)
        for each in (each for user in module.definitions() for each in user.instructions()):
            if any(scalar_of(value.type) == F64 for value in (each, *each.operands)):
                record_fact(kernel, "needs_doubles", where(each) or "device code")
                break
