"""LLVM's own passes, as steps of our pipelines."""

from __future__ import annotations

from dataclasses import dataclass

from anywarp.ir import llvm
from anywarp.ir.module import Module
from anywarp.passes.base import Pass

_AGAINST_INLINING = ("noinline", "optnone", "inlinehint")


def _force_inlining(module: Module) -> None:
    for function in module.definitions():
        kept = [each for each in function.attributes if each not in _AGAINST_INLINING]
        function.attributes = kept if function.is_kernel else [*kept, "alwaysinline"]


@dataclass(frozen=True)
class Inline(Pass):
    """Inlines all but recursion and drops branches on constants, but moves no access."""

    name = "inline"

    def apply(self, module: Module) -> None:
        _force_inlining(module)
        steps = ("sroa", "always_inliner", "sroa", "sccp", "simplify_cfg")
        run_llvm_passes(module, *steps, "global_dead_code_eliminate")


@dataclass(frozen=True)
class Optimize(Pass):
    """Inlines all but recursion, then optimises the code as one GPU thread's."""

    name = "optimize"

    def apply(self, module: Module) -> None:
        _force_inlining(module)
        # Whole unrolling frees private arrays from memory; the partial kinds only add divergence.
        llvm.set_option("-unroll-runtime=false")
        llvm.set_option("-unroll-allow-partial=false")
        native = llvm.lower(module)
        llvm.optimize(native, llvm.generic_machine())
        module.become(llvm.lift(native))


def run_llvm_passes(module: Module, *passes: str) -> None:
    native = llvm.lower(module)
    llvm.run(native, llvm.generic_machine(), *passes)
    module.become(llvm.lift(native))


def restore_ssa(module: Module) -> None:
    """Undoes `demote`."""
    run_llvm_passes(module, "sroa")
