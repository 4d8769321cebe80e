"""The bridge to LLVM itself, through llvmlite. LLVM aborts the process on many errors."""

from __future__ import annotations

from functools import cache
from typing import TypeAlias

import llvmlite.binding as binding

from anywarp.errors import InternalError
from anywarp.ir.module import Module
from anywarp.ir.parser import parse
from anywarp.ir.printer import to_text

GENERIC_TRIPLE = "nvptx64-nvidia-cuda"

NativeModule: TypeAlias = binding.ModuleRef
Machine: TypeAlias = binding.TargetMachine


@cache
def machine(triple: str, cpu: str, features: str = "", abi: str = "") -> Machine:
    binding.initialize_all_targets()
    binding.initialize_all_asmprinters()
    target = binding.Target.from_triple(triple)
    return target.create_target_machine(
        cpu, features, opt=2, reloc="pic", codemodel="default", abiname=abi
    )


def generic_machine() -> Machine:
    """Optimising for it never threads or unswitches a branch on which threads may differ."""
    return machine(GENERIC_TRIPLE, "sm_80", "+ptx80")


def host() -> tuple[str, str, str]:
    """This machine's triple, processor and features."""
    try:
        features = binding.get_host_cpu_features().flatten()
    except RuntimeError:
        features = ""
    return binding.get_process_triple(), binding.get_host_cpu_name(), features


def set_option(option: str) -> None:
    """Sets one of LLVM's command-line options, for the whole process, until it is set again."""
    binding.set_option("anywarp", option)


def from_bitcode(bitcode: bytes, beside: NativeModule | None = None) -> NativeModule:
    """Modules that will be linked must share a context: pass the other as `beside`."""
    return binding.parse_bitcode(bitcode, beside._context if beside else binding.create_context())


def from_text(text: str, beside: NativeModule | None = None) -> NativeModule:
    try:
        module = binding.parse_assembly(
            text, beside._context if beside else binding.create_context()
        )
        module.verify()
    except RuntimeError as error:
        raise InternalError(f"LLVM rejects the IR: {str(error).strip()[:2000]}") from None
    return module


def lower(module: Module, beside: NativeModule | None = None) -> NativeModule:
    return from_text(to_text(module), beside)


def lift(module: NativeModule) -> Module:
    return parse(str(module))


def run(module: NativeModule, target: Machine, *passes: str) -> None:
    """Runs LLVM passes by their llvmlite names, such as `sroa`."""
    manager = binding.create_new_module_pass_manager()
    for name in passes:
        getattr(manager, f"add_{name}_pass")()
    manager.run(module, binding.create_pass_builder(target, binding.PipelineTuningOptions()))


def optimize(module: NativeModule, target: Machine, level: int = 2, unroll: bool = True) -> None:
    # Otherwise each `#pragma unroll` that cannot be followed prints a warning while a program runs.
    set_option("-opt-disable=transform-warning")
    options = binding.PipelineTuningOptions(level)
    options.loop_vectorization = options.slp_vectorization = options.loop_interleaving = False
    options.loop_unrolling = unroll
    builder = binding.create_pass_builder(target, options)
    builder.getModulePassManager().run(module, builder)


def keep_only(module: NativeModule, target: Machine, roots: set[str]) -> None:
    """Drops every function that `roots` cannot reach, and makes the others internal."""
    for function in module.functions:
        if not function.is_declaration:
            function.linkage = "external" if function.name in roots else "internal"
    run(module, target, "global_dead_code_eliminate")
