"""Finds the loops that may be waiting for another thread."""

from __future__ import annotations

from anywarp.ir.cfg import Loop, Loops
from anywarp.ir.module import Module
from anywarp.ir.values import Instruction, Integer, Value
from anywarp.passes.primitives import BARRIERS, FENCES
from anywarp.passes.utilities import origins

_COUNTING = ("add", "sub", "uinc_wrap", "udec_wrap")


def _feeding(values: list[Value], inside: set[Instruction]) -> set[Instruction]:
    """The loop's instructions that these values are computed from."""
    found: set[Instruction] = set()
    while values:
        value = values.pop()
        if isinstance(value, Instruction) and value in inside and value not in found:
            found.add(value)
            values += value.operands
    return found


def _steps(value: Value, loop: Loop, inside: set[Instruction]) -> bool:
    """Whether a value is computed from what the previous iteration left."""
    return not _feeding([value], inside).isdisjoint(loop.header.phis)


def _polls(access: Instruction, loop: Loop, inside: set[Instruction], fenced: bool) -> bool:
    """Whether repeating an access gets nowhere unless another thread writes."""
    if access.op == "load":
        return bool(access.flags) or (fenced and not _steps(access.address, loop, inside))
    if access.op == "cmpxchg":
        return not any(_steps(each, loop, inside) for each in access.operands[:2])
    if access.op != "atomicrmw":
        return False
    amount = access.operands[1]
    counts = access.predicate in _COUNTING and isinstance(amount, Integer) and amount.value != 0
    undone = sum(each.op == "atomicrmw" and each.address == access.address for each in inside) > 1
    return undone or not counts


def polling_access(
    module: Module, loops: Loops, loop: Loop, unoptimized: bool = False
) -> Instruction | None:
    """A read that decides whether the loop goes on, and that another thread may have to change."""
    body = [each for block in loops.order if block in loop.blocks for each in block.instructions]
    inside = set(body)
    own = [block for block in loop.blocks if loops.innermost[block] is loop]
    exiting = list(dict.fromkeys(source for source, _ in loops.exits(loop)))
    deciding = _feeding([c for block in exiting for c in block.terminator.operands[:1]], inside)
    if _is_counted(loops, loop, inside):
        return None
    # A phi that merges constants passes on the decision of some branch before it.
    if any(each.op == "phi" for each in deciding) or len(own) > 1:
        deciding |= _feeding(
            [c for block in loop.blocks for c in block.terminator.operands[:1]], inside
        )
    # One thread may poll for its whole block, and tell the others through memory.
    if any(each.op == "load" for each in deciding) and waits_at_barrier(loops, loop):
        stores = [each for each in body if each.op == "store"]
        read = {o for each in deciding if each.op == "load" for o in origins(each.address)}
        told = [each.operands[0] for each in stores if origins(each.address) & read]
        deciding |= _feeding(told, inside)
    # A decision may then pass through any private variable.
    if unoptimized:
        deciding = inside
    fenced = any(each.callee_name in FENCES or each.op == "fence" for each in body)
    for each in body:
        callee = module.functions.get(each.callee_name)
        hides_access = callee and callee.is_defined and _may_poll_inside(module, each.callee_name)
        if each in deciding and (hides_access or _polls(each, loop, inside, fenced)):
            return each
    return None


def _may_poll_inside(module: Module, name: str) -> bool:
    return any(
        each.op in ("cmpxchg", "atomicrmw") or (each.op == "load" and each.flags)
        for each in module.functions[name].instructions()
    )


def _is_counted(loops: Loops, loop: Loop, inside: set[Instruction]) -> bool:
    """Whether every iteration passes an exit that plain arithmetic on a counter decides."""
    for source, _ in loops.exits(loop):
        if all(loops.dominators.dominates(source, latch) for latch in loop.latches):
            deciding = _feeding(source.terminator.operands[:1], inside)
            phis = [each for each in deciding if each.op == "phi"]
            plain = all(
                each.op not in ("load", "call", "cmpxchg", "atomicrmw") for each in deciding
            )
            if phis and plain and all(phi in loop.header.phis for phi in phis):
                return True
    return False


def waits_at_barrier(loops: Loops, loop: Loop) -> bool:
    """Whether every iteration passes a barrier, which lets the rest of the block run."""
    return any(
        each.callee_name in BARRIERS
        for block in loop.blocks
        if all(loops.dominators.dominates(block, latch) for latch in loop.latches)
        for each in block.instructions
    )
