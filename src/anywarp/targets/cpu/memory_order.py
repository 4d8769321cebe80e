"""A GPU does not speculate: what a thread reads after seeing a flag or winning a lock is no older
than that flag. Much CUDA code relies on it, and fences only on the writer's side. x86 keeps that
order by itself, but Arm and RISC-V must be told."""

from __future__ import annotations

from anywarp.ir.builder import DELETED, Builder, rewrite
from anywarp.ir.module import Function, Module
from anywarp.ir.types import I64, VOID, Int, Vector
from anywarp.ir.values import ATOMIC_OPS, Argument, Instruction, Value
from anywarp.passes.scalarize import is_wide_signal
from anywarp.passes.utilities import origins

# The entry's arguments for memory that no other core touches.
_OWN_MEMORY = ("shared", "scratch")


def _stays_on_core(pointer: Value) -> bool:
    def is_own(origin: Value) -> bool:
        if isinstance(origin, Argument):
            return origin.name in _OWN_MEMORY and "align 64" in origin.attributes
        return isinstance(origin, Instruction) and origin.op == "alloca"

    return all(map(is_own, origins(pointer)))


def keep_signals_whole(module: Module, function: Function, architecture: str) -> None:
    """Moves 16 volatile bytes in a way that no other core sees half done. RISC-V has none."""
    is_vector = architecture == "x86_64"
    type_ = Vector(2, I64) if is_vector else Int(128)

    def rule(builder: Builder, each: Instruction) -> Value | None:
        if not is_wide_signal(each):
            return None
        if each.op == "load":
            whole = builder.load(type_, each.address, 16)
        else:
            whole = builder.store(
                builder.cast("bitcast", each.operands[0], type_), each.address, 16
            )
        whole.flags = ("volatile",)
        if not is_vector:
            whole.flags, whole.ordering = ("atomic", "volatile"), "monotonic"
        return builder.cast("bitcast", whole, each.type) if each.op == "load" else DELETED

    if architecture != "riscv64" and any(map(is_wide_signal, function.instructions())):
        rewrite(module, function, rule)


def order_accesses(function: Function) -> None:
    """Orders whatever can signal between blocks. An atomic that only accumulates stays relaxed."""
    used = {operand for each in function.instructions() for operand in each.operands}
    for block in function.blocks:
        ordered = []
        for each in block.instructions:
            ordered.append(each)
            polls = each.op == "load" and ("volatile" in each.flags or each.ordering)
            if not (polls or each.op in ATOMIC_OPS) or _stays_on_core(each.address):
                continue
            if polls and each.ordering in ("", "unordered", "monotonic"):
                ordered.append(Instruction("fence", VOID, ordering="acquire"))
            elif each.op == "cmpxchg" and "seq_cst" not in each.ordering:
                each.ordering = "acq_rel acquire"
            elif each.op == "atomicrmw" and (each in used or each.predicate == "xchg"):
                each.ordering = "seq_cst" if each.ordering == "seq_cst" else "acq_rel"
        block.instructions = ordered
