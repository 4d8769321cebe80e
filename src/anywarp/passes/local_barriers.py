"""A barrier that must order global memory costs a GPU more than one for shared memory alone. Only
the first barrier after a global access must: it orders that access before all that follows."""

from __future__ import annotations

from anywarp.ir.module import GLOBAL_SPACE, Function
from anywarp.ir.types import Pointer
from anywarp.ir.values import Instruction
from anywarp.passes.address_spaces import ACCESSES
from anywarp.passes.primitives import BARRIER, FENCES


def local_barriers(kernel: Function) -> set[Instruction]:
    """Needs `address-spaces` first."""
    local = set(kernel.calls(BARRIER))
    pending = [(block, False) for block in kernel.blocks]
    seen = set(pending)
    while pending:
        block, is_unordered = pending.pop()
        for each in block.instructions:
            if each.callee_name == BARRIER:
                local -= {each} if is_unordered else set()
                is_unordered = False
            elif each.op in ACCESSES:
                is_unordered |= each.address.type == Pointer(GLOBAL_SPACE)
            is_unordered |= each.callee_name in FENCES
        onward = {(to, is_unordered) for to in block.successors} - seen
        seen |= onward
        pending += onward
    return local
