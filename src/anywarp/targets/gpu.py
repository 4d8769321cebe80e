"""The last optimisation, which the targets with a back end in LLVM for a real GPU share."""

from __future__ import annotations

from anywarp.ir import llvm
from anywarp.ir.module import SHARED_SPACE, Module
from anywarp.passes.libraries import link_libraries

# A GPU runs a thread's instructions in order, so only unrolling overlaps one iteration's loads
# with another's.
_UNROLLING = (
    "-unroll-runtime=true",
    "-unroll-allow-partial=true",
    "-unroll-threshold-aggressive=1000",
    "-unroll-max-count=8",
)
_WITHOUT_LIBRARY_CALLS = ("-expand-div-rem-bits=64", "-expand-fp-convert-bits=64")


def finish(module: Module, entry: str, machine: llvm.Machine, library: str) -> llvm.NativeModule:
    """Gives the primitives the meanings that `library` has for them, and optimises."""
    native = llvm.lower(module)
    link_libraries(native, (library,))
    llvm.keep_only(native, machine, {entry})
    for option in (*_UNROLLING, *_WITHOUT_LIBRARY_CALLS):
        llvm.set_option(option)
    llvm.optimize(native, machine, 3)
    # Only now, or LLVM would reason about shared memory as if one thread owned it.
    shared = {name for name, each in module.variables.items() if each.space == SHARED_SPACE}
    for variable in native.global_variables:
        if variable.name in shared and not variable.is_declaration:
            variable.linkage = "internal"
    return native
