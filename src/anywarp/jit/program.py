"""The linked device code of a program, from which kernels are cut one at a time."""

from __future__ import annotations

from collections.abc import Sequence

from anywarp.bundle import Bundle
from anywarp.errors import AnywarpError
from anywarp.ir import llvm
from anywarp.ir.debug_info import is_debuggable
from anywarp.ir.module import Module
from anywarp.jit.description import describe
from anywarp.passes.base import Runner
from anywarp.passes.function_ids import NumberFunctions
from anywarp.passes.libraries import link_libraries
from anywarp.passes.library_calls import CallLibrary
from anywarp.passes.ptx import LowerInlinePtx, holds_assembly
from anywarp.passes.specialize import define_target
from anywarp.passes.variables import ExternalizeVariables
from anywarp.passes.variadics import PackVariadics
from anywarp.targets.base import Capabilities


def _link(bundles: Sequence[Bundle]) -> llvm.NativeModule:
    linked = None
    for number, bundle in enumerate(bundles):
        unit = llvm.from_bitcode(bundle.bitcode, beside=linked)
        # The runtime asks for a file's private kernels and variables by these names.
        for symbol in (*unit.functions, *unit.global_variables) if len(bundles) > 1 else ():
            if symbol.linkage.name == "internal":
                symbol.name += f".unit{number}"
        if linked is None:
            linked = unit
            continue
        try:
            linked.link_in(unit)
        except RuntimeError as error:
            raise AnywarpError(f"the device code does not link: {error}") from None
    return linked


class Program:
    def __init__(self, bundles: Sequence[Bundle], runner: Runner) -> None:
        module = llvm.lift(_link(bundles))
        runner.run(module, [PackVariadics(), NumberFunctions(), CallLibrary()])
        self.kernel_names = [kernel.name for kernel in module.kernels()]
        self._is_debuggable = is_debuggable(module)
        self.description = describe(module)
        runner.run(module, [ExternalizeVariables()])
        for kernel in module.kernels():
            kernel.linkage = ""
        has_assembly = any(map(holds_assembly, module.definitions()))
        as_written = llvm.lower(module).as_bitcode() if has_assembly else None
        runner.run(module, [LowerInlinePtx()])
        self._bitcode = llvm.lower(module).as_bitcode()
        self._bitcode_as_written = as_written or self._bitcode

    def cut(self, kernel: str, capabilities: Capabilities) -> Module:
        """One kernel and all that it reaches, with nothing folded yet."""
        bitcode = self._bitcode_as_written if capabilities.keeps_inline_ptx else self._bitcode
        native, machine = llvm.from_bitcode(bitcode), llvm.generic_machine()
        llvm.keep_only(native, machine, {kernel})
        link_libraries(native, capabilities.libraries)
        define_target(native, capabilities.family)
        llvm.keep_only(native, machine, {kernel})
        if not (capabilities.keeps_variables or self._is_debuggable):
            llvm.run(native, machine, "sroa")
        return llvm.lift(native)
