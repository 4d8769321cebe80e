"""The generic IR follows NVIDIA's conventions for stacks, parameters and barriers. AMD's differ."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial
from math import prod

from anywarp.ir.builder import DELETED, Builder, inserting, rewrite
from anywarp.ir.debug_info import strip_line_tables
from anywarp.ir.module import CONSTANT_SPACE, GLOBAL_SPACE, Function, Module, substitute_symbols
from anywarp.ir.types import PTR, VOID, Pointer
from anywarp.ir.values import Argument, Constant, Expression, Instruction, Value
from anywarp.passes.base import Pass, the_kernel
from anywarp.passes.primitives import BARRIER, MOST_THREADS, PREFIX, SYNC_WARP
from anywarp.passes.specialize import BlockShape

TRIPLE = "amdgcn-amd-amdhsa"
_PRIVATE = Pointer(5)
_FENCE_SCOPES = {
    PREFIX + "fence_block": 'syncscope("workgroup")',
    PREFIX + "fence_device": 'syncscope("agent")',
    PREFIX + "fence_system": "",
}
_BARRIER_SCOPES = {BARRIER: 'syncscope("workgroup")', SYNC_WARP: 'syncscope("wavefront")'}
# The version whose hidden arguments the device library reads, and that ROCm 6.0 loads.
_CODE_OBJECT_VERSION = 500


def _fence(builder: Builder, scope: str, ordering: str) -> None:
    builder.emit(Instruction("fence", VOID, ordering=f"{scope} {ordering}"))


def _adapt(slots: dict[Value, Value], builder: Builder, each: Instruction) -> Value | None:
    name = each.callee_name
    if each.op == "alloca":
        slot = builder.emit(replace(each.copy(), type=_PRIVATE))
        slots[each] = slot
        return builder.cast("addrspacecast", slot, PTR)
    if name.startswith("llvm.lifetime."):
        if each.operands[0] in slots:
            builder.call(name.removesuffix("p0") + "p5", VOID, slots[each.operands[0]])
        return DELETED
    if name in _FENCE_SCOPES:
        _fence(builder, _FENCE_SCOPES[name], "seq_cst")
        return DELETED
    if name in _BARRIER_SCOPES:
        _fence(builder, _BARRIER_SCOPES[name], "release")
        builder.emit(each.copy())
        _fence(builder, _BARRIER_SCOPES[name], "acquire")
        return DELETED
    if each.predicate in ("uinc_wrap", "udec_wrap"):
        each.ordering = "monotonic"
    return None


def _place_variables(module: Module) -> None:
    """A variable cannot lie in the generic space."""
    moved: dict[str, Constant] = {}
    for variable in module.variables.values():
        if not variable.space:
            variable.space = GLOBAL_SPACE
            moved[variable.name] = Expression("addrspacecast", PTR, (variable.symbol,))
    for variable in module.variables.values():
        if variable.initializer:
            variable.initializer = substitute_symbols(variable.initializer, moved)
        if "externally_initialized" in variable.qualifiers:
            variable.linkage = "protected"
    for function in module.definitions():
        for each in function.instructions():
            each.operands = [substitute_symbols(operand, moved) for operand in each.operands]


def _place_parameters(module: Module, kernel: Function) -> None:
    """A struct stays in the launch's own buffer, and pointers from the host are global."""
    for index, old in enumerate(kernel.arguments):
        if old.by_value:
            attributes = (f"byref({old.by_value})", f"align {old.alignment}")
            new = Argument(Pointer(CONSTANT_SPACE), old.name, attributes)
        elif old.type == PTR:
            new = Argument(Pointer(GLOBAL_SPACE), old.name, old.attributes)
        else:
            continue
        kernel.arguments[index] = new
        with inserting(module, kernel, kernel.entry, 0) as builder:
            kernel.replace_uses({old: builder.cast("addrspacecast", new, PTR)})


@dataclass(frozen=True)
class RetargetForAmd(Pass):
    name = "retarget-amd"
    block: BlockShape | None = None

    def apply(self, module: Module) -> None:
        strip_line_tables(module)
        kernel = the_kernel(module)
        bounds = (kernel.attribute("nvvm.maxntid") or str(MOST_THREADS)).split(",")
        threads = min(prod(self.block or map(int, bounds)), MOST_THREADS)
        _place_variables(module)
        _place_parameters(module, kernel)
        for function in module.definitions():
            rewrite(module, function, partial(_adapt, {}))
        for function in module.functions.values():
            foreign = ('"target-', '"nvvm.', '"uniform-work', '"frame-pointer')
            function.attributes = [a for a in function.attributes if not a.startswith(foreign)]
        kernel.attributes.append(f'"amdgpu-flat-work-group-size"="1,{threads}"')
        kernel.attributes.append('"uniform-work-group-size"="true"')
        kernel.is_kernel, kernel.linkage = False, "protected amdgpu_kernel"
        flag = f'!{{i32 1, !"amdhsa_code_object_version", i32 {_CODE_OBJECT_VERSION}}}'
        module.metadata["!llvm.module.flags"] = f"!{{{module.add_metadata(flag)}}}"
