"""From finished IR to a shared object."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import chain, repeat

from anywarp.ir import llvm
from anywarp.ir.builder import Builder, rewrite
from anywarp.ir.debug_info import strip_metadata
from anywarp.ir.module import Module
from anywarp.ir.parser import parse
from anywarp.ir.types import I32, PTR, Vector
from anywarp.ir.values import Instruction, Value
from anywarp.passes.base import Pass, Runner, record_fact, the_kernel
from anywarp.passes.libraries import link_libraries
from anywarp.targets.cpu.byte_masks import MasksAsBytes
from anywarp.targets.cpu.linking import shared_object as shared_object
from anywarp.targets.cpu.memory_order import keep_signals_whole, order_accesses
from anywarp.targets.cpu.processor import Processor, choose_processor
from anywarp.targets.cpu.x86_faults import HideMasksOfStores, HideShiftsOfProducts

# Above this, an access would be an aligned vector move, which faults where a GPU's would not.
_TRUSTED_ALIGNMENT = 8
_AGAINST_OPTNONE = ("alwaysinline", "optsize", "minsize")


def _access_lone_pointer(builder: Builder, access: Instruction) -> Value | None:
    """From a vector of one pointer in memory, SROA makes a cast on which LLVM 22 aborts."""
    if access.op not in ("load", "store") or access.accessed_type != Vector(1, PTR):
        return None
    if access.op == "store":
        return builder.store(builder.extract(access.operands[0], 0), access.address, access.align)
    return builder.splat(builder.load(PTR, access.address, access.align), 1)


@dataclass(frozen=True)
class Retarget(Pass):
    """Removes all that is NVIDIA's, which would abort another back end."""

    name = "retarget"
    processor: Processor | None = None
    for_debugger: bool = False

    def apply(self, module: Module) -> None:
        processor = self.processor or choose_processor()
        kernel = the_kernel(module)
        record_fact(kernel, "entry", kernel.name)
        if not self.for_debugger:
            strip_metadata(module)
        module.triple, module.layout = processor.triple, str(processor.machine.target_data)
        module.attribute_groups.clear()
        bits = 8 * processor.vector_bytes
        for function in module.definitions():
            function.is_kernel = False
            function.attributes += [
                "nounwind",
                "null_pointer_is_valid",
                '"probe-stack"="inline-asm"',
            ]
            function.attributes += [
                f'"prefer-vector-width"="{bits}"',
                f'"min-legal-vector-width"="{bits}"',
            ]
            if self.for_debugger:
                kept = [each for each in function.attributes if each not in _AGAINST_OPTNONE]
                function.attributes = [*kept, "noinline", "optnone", '"frame-pointer"="all"']
            keep_signals_whole(module, function, processor.architecture)
            rewrite(module, function, _access_lone_pointer)
            for each in function.instructions():
                if each.op != "#dbg":
                    each.site = replace(each.site, suffix="")
                each.ordering = each.ordering.rpartition(") ")[2]
                if each.op in ("load", "store") and not each.ordering:
                    each.align = min(each.align or each.accessed_type.alignment, _TRUSTED_ALIGNMENT)
            if processor.reorders_loads:
                order_accesses(function)


def _extend_arguments(native: llvm.NativeModule) -> llvm.NativeModule:
    """RISC-V callees count on sign-extended 32-bit arguments, which generic IR never promises.
    The only indirect calls left by now are those to the runtime."""
    module = llvm.lift(native)
    for function in module.definitions():
        for call in function.instructions():
            if call.op == "call" and not call.callee_name:
                pairs = zip(
                    call.operands, chain(call.site.argument_attributes, repeat("")), strict=False
                )
                attributes = ("signext" if value.type == I32 else old for value, old in pairs)
                call.site = replace(call.site, argument_attributes=tuple(attributes))
    return llvm.lower(module)


def _for_back_end(native: llvm.NativeModule, processor: Processor) -> llvm.NativeModule:
    """Avoids what it gets wrong, or makes slow."""
    steps: list[HideShiftsOfProducts | HideMasksOfStores | MasksAsBytes] = []
    if processor.architecture == "x86_64":
        steps.append(HideShiftsOfProducts())
    if processor.has("avx512f"):
        steps.append(HideMasksOfStores())
    if processor.architecture != "riscv64" and not processor.has("avx512bw"):
        steps.append(MasksAsBytes(processor.vector_bytes))
    text = str(native)
    if not (needed := [step for step in steps if step.is_needed(text)]):
        return native
    module = parse(text)
    Runner().run(module, needed)
    return llvm.lower(module)


def optimized(module: Module, processor: Processor, entry: str, level: int) -> llvm.NativeModule:
    native = llvm.lower(module)
    link_libraries(native, ("cpu",))
    llvm.keep_only(native, processor.machine, {entry})
    if processor.architecture == "riscv64":
        native = _extend_arguments(native)
    if level:
        llvm.optimize(native, processor.machine, level, unroll=False)
    return _for_back_end(native, processor)
