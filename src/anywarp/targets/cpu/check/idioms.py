"""Says what kind of access an instruction is, allowing for the idioms of correct programs."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable
from functools import cached_property

from anywarp.ir.cfg import Dominators
from anywarp.ir.module import Function
from anywarp.ir.values import ATOMIC_OPS, PURE_OPS, Instruction, Integer, Value
from anywarp.passes.primitives import BARRIERS, BLOCK_CONSTANTS, THREAD_CONSTANTS
from anywarp.passes.utilities import lowest_bit
from anywarp.targets.cpu.check.table import Action, Site, Strength

_WIDEST_ACCESS = 16
_DEEPEST_ADDRESS = 8


def needed_alignment(stated: int, size: int) -> int:
    """Clang may know of more alignment than the access itself needs."""
    return min(stated, lowest_bit(size), _WIDEST_ACCESS)


def _spelling(value: Value, depth: int = _DEEPEST_ADDRESS) -> Hashable:
    """Equal for two values that the source computes in the same way."""
    if not isinstance(value, Instruction) or not depth:
        return value
    is_index = value.callee_name in BLOCK_CONSTANTS or value.callee_name in THREAD_CONSTANTS
    if value.op not in PURE_OPS and value.op != "load" and not is_index:
        return value
    return (value.op, value.callee_name, *(_spelling(each, depth - 1) for each in value.operands))


def _releases(access: Instruction) -> bool:
    """Many locks are opened by an exchange with no fence before it."""
    if access.op == "cmpxchg" and isinstance(new := access.operands[2], Integer) and not new.value:
        return True
    orders = ("release", "acq_rel", "seq_cst")
    return access.predicate == "xchg" or any(order in access.ordering for order in orders)


class Idioms:
    def __init__(self, function: Function) -> None:
        self._function = function
        self.users = function.users()
        self._peeks = self._find_peeks()

    @cached_property
    def _dominators(self) -> Dominators:
        return Dominators(self._function.entry)

    def _find_peeks(self) -> set[Instruction]:
        """The plain reads that only guess what an atomic will find, as before a CAS loop."""
        everything = list(self._function.instructions())
        atomics: defaultdict[Hashable, list[Instruction]] = defaultdict(list)
        for each in everything:
            if each.op in ATOMIC_OPS and each.predicate not in ("add", "sub", "fadd"):
                atomics[_spelling(each.address)].append(each)
        if not atomics:
            return set()
        owners, order = self._function.owners(), {each: at for at, each in enumerate(everything)}

        def leads_to(load: Instruction, atomic: Instruction) -> bool:
            between = everything[order[load] : order[atomic]]
            return (
                order[load] < order[atomic]
                and self._dominators.dominates(owners[load], owners[atomic])
                and not any(each.callee_name in BARRIERS for each in between)
            )

        return {
            load
            for load in everything
            if load.op == "load"
            and any(leads_to(load, each) for each in atomics.get(_spelling(load.address), ()))
        }

    def _sets_bit_field(self, load: Instruction) -> bool:
        """Writing a bit-field reads its neighbours, which may not be set yet."""
        step = load
        if [user.op for user in self.users[load]] != ["and"]:
            return False
        while len(self.users[step]) == 1 and self.users[step][0].op in ("and", "or"):
            step = self.users[step][0]
        is_cleared = isinstance(self.users[load][0].operands[1], Integer)
        stores = [user for user in self.users[step] if user.op == "store"]
        return is_cleared and any(store.address == load.address for store in stores)

    def site(self, access: Instruction) -> Site:
        size = access.accessed_type.size
        alignment = needed_alignment(access.align or access.accessed_type.alignment, size)
        if access.op in ATOMIC_OPS or access.ordering or access in self._peeks:
            strength = Strength.ATOMIC
        else:
            strength = Strength.VOLATILE if "volatile" in access.flags else Strength.PLAIN
        if access.op == "load":
            needs_value = not self._sets_bit_field(access)
            return Site(Action.READ, strength, False, needs_value, size, alignment)
        action = Action.WRITE if access.op == "store" else Action.UPDATE
        needs_value = action is Action.UPDATE and access.predicate != "xchg"
        return Site(action, strength, _releases(access), needs_value, size, alignment)
