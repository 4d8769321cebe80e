"""The order of the passes that make PTX."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from math import prod

from anywarp.errors import AnywarpError
from anywarp.ir import llvm
from anywarp.ir.debug_info import strip_line_tables
from anywarp.ir.module import Module
from anywarp.passes.base import Pass, Runner, facts_of, the_kernel
from anywarp.passes.module_variables import BindVariables, PassGridCounter
from anywarp.passes.reducible import MakeReducible
from anywarp.passes.specialize import BlockShape
from anywarp.targets.base import Capabilities, Compiled, Specialization, Target, common_passes
from anywarp.targets.gpu import finish
from anywarp.targets.nvidia.atomics import FenceOrderedAtomics
from anywarp.targets.nvidia.negation import NegateInHardware
from anywarp.targets.nvidia.pointer_masks import ExpandPointerMasks
from anywarp.targets.nvidia.ptx_text import corrected
from anywarp.targets.nvidia.unrolling import LeaveLoadingLoops
from anywarp.targets.nvidia.wide_copies import WidenCopies

# PTX 8.0 loads on every driver of CUDA 12 or later, which also compiles it for any later card.
_PTX_VERSION = "+ptx80"
_CARDS = (70, 72, 75, 80, 86, 87, 89, 90)
_DEFAULT_CARD = "sm_80"
# Hides the driver's malloc from LLVM, which assumes that one whose result is unused succeeds.
_DRIVER_PREFIX = "anywarp_driver_"


def _choose_card(name: str) -> str:
    found = re.fullmatch(r"sm_(\d+)", name or _DEFAULT_CARD)
    if not found or int(found[1]) < _CARDS[0]:
        raise AnywarpError(f"'{name}' is not an NVIDIA processor; name one like sm_70 or sm_90")
    return f"sm_{max(card for card in _CARDS if card <= int(found[1]))}"


def _identifier(name: str) -> str:
    return re.sub(r"[^\w$]", "$", name.removeprefix(_DRIVER_PREFIX), flags=re.ASCII)


@dataclass(frozen=True)
class PrepareForPtx(Pass):
    """Tells the driver the block's size, so that the registers it allots always fit."""

    name = "prepare-ptx"
    block: BlockShape | None = None

    def apply(self, module: Module) -> None:
        strip_line_tables(module)
        kernel = the_kernel(module)
        for function in module.functions.values():
            function.attributes = [a for a in function.attributes if not a.startswith('"target-')]
        if self.block and not kernel.attribute("nvvm.maxntid"):
            kernel.attributes.append(f'"nvvm.maxntid"="{prod(self.block)}"')


class NvidiaTarget(Target):
    capabilities = Capabilities(("nvidia_math", "common"), family="nvidia", runs_ptx=True)

    def __init__(self, processor: str = "") -> None:
        self.card = _choose_card(processor)
        self.machine = llvm.machine(llvm.GENERIC_TRIPLE, self.card, _PTX_VERSION)
        if int(self.card.removeprefix("sm_")) >= 80:
            libraries = ("nvidia_ampere", *self.capabilities.libraries)
            self.capabilities = replace(
                self.capabilities, libraries=libraries, keeps_inline_ptx=True
            )

    def compile(self, module: Module, variant: Specialization, runner: Runner) -> Compiled:
        passes = [
            *([NegateInHardware()] if self.capabilities.keeps_inline_ptx else []),
            *common_passes(variant, self.capabilities),
            # In a loop that threads enter at two places, NVIDIA's assembler (as of 13.0) may
            # keep one counter for a whole warp.
            MakeReducible(),
            PassGridCounter(),
            BindVariables(),
            FenceOrderedAtomics(),
            ExpandPointerMasks(),
            WidenCopies(),
            LeaveLoadingLoops(),
            PrepareForPtx(variant.block),
        ]
        runner.run(module, passes)
        kernel = the_kernel(module)
        native = finish(module, kernel.name, self.machine, "nvidia")
        for symbol in (*native.functions, *native.global_variables):
            if not symbol.name.startswith("llvm."):
                symbol.name = _identifier(symbol.name)
        ptx = corrected(self.machine.emit_assembly(native))
        facts = {"entry": _identifier(kernel.name), "summary": f"is PTX for {self.card}"}
        return Compiled(ptx.encode(), facts_of(kernel) | facts)

    def listing(self, module: Module, variant: Specialization, runner: Runner) -> bytes:
        return self.compile(module, variant, runner).code
