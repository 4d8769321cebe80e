"""Which branches all the threads of a block take alike."""

from __future__ import annotations

from anywarp.ir.module import GLOBAL_SPACE, Function, Module
from anywarp.ir.types import VOID, Pointer
from anywarp.ir.values import ATOMIC_OPS, Instruction, Value
from anywarp.passes.divergence import Control
from anywarp.passes.primitives import BARRIER_COUNT, THREAD_CONSTANTS
from anywarp.passes.utilities import is_pure, origins


def block_control(module: Module, function: Function) -> Control:
    """The function must have passed `normal-control` and `address-spaces`."""
    control = Control(function)
    writes = (each for each in function.instructions() if each.op in ("store", *ATOMIC_OPS))
    written = {origin for each in writes for origin in origins(each.address)}
    varying: set[Value] = set()

    def varies(each: Instruction) -> bool:
        if each.callee_name in (*THREAD_CONSTANTS, BARRIER_COUNT):
            return each.callee_name != BARRIER_COUNT
        if each.op == "load":
            # Threads that read what others are writing need not agree, and programs do that.
            is_global = each.address.type == Pointer(GLOBAL_SPACE)
            if each.flags or not is_global or not written.isdisjoint(origins(each.address)):
                return True
        elif each.op != "phi" and not is_pure(module, each):
            return True
        return not varying.isdisjoint(each.operands)

    changed = True
    while changed:
        known, changed = len(varying), False
        for block in control.loops.order:
            is_join = block in control.joins
            for each in block.instructions:
                if each.type is VOID or each in varying:
                    continue
                if (is_join and each.op == "phi") or varies(each):
                    varying.add(each)
            if len(block.successors) > 1 and block.terminator.operands[0] in varying:
                changed |= control.diverge_at(block)
        changed |= len(varying) > known
    return control
