"""LLVM writes every read-modify-write as a relaxed `atom`, whatever ordering it has."""

from __future__ import annotations

from dataclasses import dataclass

from anywarp.ir.builder import Builder, rewrite
from anywarp.ir.module import Module
from anywarp.ir.types import VOID
from anywarp.ir.values import Instruction, Value
from anywarp.passes.base import Pass

# Clang marks atomicInc and atomicDec as sequentially consistent, but CUDA has them relaxed.
_ALWAYS_RELAXED = ("uinc_wrap", "udec_wrap")
_FENCE_BEFORE = {"release": "acq_rel", "acq_rel": "acq_rel", "seq_cst": "seq_cst"}


def _fence(builder: Builder, update: Instruction) -> Value | None:
    scope, _, ordering = update.ordering.rpartition(" ")
    if update.op != "atomicrmw" or ordering == "monotonic" or update.predicate in _ALWAYS_RELAXED:
        return None
    if ordering in _FENCE_BEFORE:
        builder.emit(Instruction("fence", VOID, ordering=f"{scope} {_FENCE_BEFORE[ordering]}"))
    relaxed = builder.emit(update.copy())
    relaxed.ordering = f"{scope} monotonic"
    if ordering != "release":
        builder.emit(Instruction("fence", VOID, ordering=f"{scope} acq_rel"))
    return relaxed


@dataclass(frozen=True)
class FenceOrderedAtomics(Pass):
    name = "fence-atomics"

    def apply(self, module: Module) -> None:
        for function in module.definitions("atomicrmw"):
            rewrite(module, function, _fence)
