"""One access at a computed place keeps a whole private array in memory. For a small array it is
cheaper to choose among all the places that the access could have, which frees it into registers."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import gcd

from anywarp.ir.builder import DELETED, Builder, rewrite
from anywarp.ir.cfg import Loops
from anywarp.ir.data import address_terms
from anywarp.ir.module import Function, Module
from anywarp.ir.types import I32, Array, Struct, bit_width
from anywarp.ir.values import FALSE, Block, Instruction, Integer, Value, integer, zero
from anywarp.passes.addresses import locate
from anywarp.passes.base import Pass, the_kernel
from anywarp.passes.block_moves import expand_move
from anywarp.passes.inductions import byte_offset
from anywarp.passes.optimize import Optimize
from anywarp.passes.primitives import THREAD_CONSTANTS
from anywarp.passes.utilities import is_private_origin, is_pure, origins, remove_dead_code

_MOST_BYTES, _LONGEST_COPY = 128, 32
# In arithmetic instructions: an access at a fixed place, at one that threads share, at one where
# they differ, and one more place to choose from.
_FIXED, _UNIFORM, _SCATTERED, _CHOICE = 2, 4, 32, 2
_TRIPS_ASSUMED = 8
# Positions of arrays lie this far apart, so that pointers just outside one still compare right.
_SPACING = 1 << 16
_DERIVING = ("getelementptr", "phi", "select")

Reach = dict[Instruction, tuple[int, int]]
"""For each array that a pointer may lead into: an offset, and a step by which it may differ."""


def _bases(pointer: Instruction) -> list[Value]:
    if pointer.op == "getelementptr":
        return pointer.operands[:1]
    return pointer.operands[pointer.op == "select" :]


def _reach_of(pointer: Instruction, known: dict[Value, Reach]) -> Reach:
    reach: Reach = {}
    for base in _bases(pointer):
        for array, (offset, step) in known.get(base, {}).items():
            first, earlier = reach.get(array, (offset, 0))
            reach[array] = first, gcd(earlier, step, offset - first)
    if pointer.element is None:
        return reach
    moved, terms = address_terms(pointer.element, pointer.operands[1:])
    scale = gcd(*(scale for _, scale in terms))
    return {array: (offset + moved, gcd(step, scale)) for array, (offset, step) in reach.items()}


def _reaches(loops: Loops) -> dict[Value, Reach]:
    every = [each for block in loops.order for each in block.instructions]
    known: dict[Value, Reach] = {each: {each: (0, 0)} for each in every if each.op == "alloca"}
    changed = True
    while changed:
        changed = False
        for each in every:
            if each.op in _DERIVING and (reach := _reach_of(each, known)):
                reach = {a: (at % step if step else at, step) for a, (at, step) in reach.items()}
                changed |= reach != known.get(each)
                known[each] = reach
    return known


def _is_fixed(pointer: Value) -> bool:
    place, _ = locate(pointer)
    return not place.terms and is_private_origin(place.root)


def _is_understood(user: Instruction, pointer: Value, reaches: dict[Value, Reach]) -> bool:
    if user.op in _DERIVING:
        return all(base in reaches for base in _bases(user))
    if user.op == "icmp":
        return all(operand in reaches for operand in user.operands)
    if user.op in ("load", "store"):
        type_ = user.accessed_type
        is_plain = not isinstance(type_, Array | Struct) and bit_width(type_) == 8 * type_.size
        escapes = user.op == "store" and user.operands[0] is pointer
        return not (user.flags or escapes) and (is_plain or _is_fixed(pointer))
    if user.callee_name.startswith(("llvm.memcpy.", "llvm.memset.")):
        return _is_fixed(pointer) and isinstance(user.operands[2], Integer)
    return user.callee_name.startswith("llvm.lifetime.")


def _places(access: Instruction, reach: Reach) -> Iterator[tuple[Instruction, int]]:
    for array, (offset, step) in reach.items():
        assert array.element is not None
        last = array.element.size - access.accessed_type.size
        alignment = min(access.align, array.align) or 1
        for at in range(offset, last + 1, step) if step else [offset]:
            if 0 <= at <= last and at % alignment == 0:
                yield array, at


def _size(arrays: Iterable[Instruction]) -> int:
    return sum(array.element.size for array in arrays if array.element)


def _split_copies(module: Module, kernel: Function) -> None:
    """A struct that is copied to or from a computed place must go word by word."""
    if not any(each.callee_name.startswith("llvm.mem") for each in kernel.instructions()):
        return
    reaches = _reaches(Loops(kernel))

    def split(builder: Builder, call: Instruction) -> Value | None:
        if not call.callee_name.startswith("llvm.mem") or not isinstance(call.operands[2], Integer):
            return None
        computed = (reaches[p] for p in call.operands[:2] if p in reaches and not _is_fixed(p))
        is_wanted = call.operands[2].value <= _LONGEST_COPY and call.operands[-1] == FALSE
        if is_wanted and any(_size(reach) <= _MOST_BYTES for reach in computed):
            return expand_move(False, builder, call)
        return None

    rewrite(module, kernel, split)


class _Promoter:
    def __init__(self, module: Module, kernel: Function) -> None:
        self.module, self.loops = module, Loops(kernel)
        self.reaches, self.owners = _reaches(self.loops), kernel.owners()
        self.users = kernel.users()
        self.positions: dict[Value, Value] = {}

    def families(self) -> list[list[Value]]:
        """The pointers into arrays that must be freed together, or not at all."""
        family_of: dict[Value, frozenset[Value]] = {}
        for pointer, reach in self.reaches.items():
            compared = (v for e in self.users[pointer] if e.op == "icmp" for v in e.operands)
            arrays = {*reach, *(array for v in compared for array in self.reaches.get(v, ()))}
            joined = frozenset[Value]().union(*(family_of.get(each, {each}) for each in arrays))
            family_of.update(dict.fromkeys(joined, joined))
        families: dict[frozenset[Value], list[Value]] = {}
        for pointer, reach in self.reaches.items():
            families.setdefault(family_of[next(iter(reach))], []).append(pointer)
        return list(families.values())

    def is_worthwhile(self, family: list[Value]) -> bool:
        arrays = {array for pointer in family for array in self.reaches[pointer]}
        if any(array.operands for array in arrays) or all(map(_is_fixed, family)):
            return False
        if _size(arrays) > _MOST_BYTES:
            return False
        uses = [(user, pointer) for pointer in family for user in self.users[pointer]]
        if not all(_is_understood(*use, self.reaches) for use in uses):
            return False
        return sum(self._gain(user) for user, _ in uses if user.op in ("load", "store")) > 0

    def _gain(self, access: Instruction) -> int:
        weight: int = _TRIPS_ASSUMED ** len(self.loops.nest(self.owners[access]))
        if _is_fixed(access.address):
            return weight * _FIXED
        choices = len(list(_places(access, self.reaches[access.address])))
        now = _SCATTERED if self._may_differ(access.address) else _UNIFORM
        return weight * (now - _CHOICE * choices)

    def _may_differ(self, pointer: Value) -> bool:
        """Between threads. A wrong guess costs only speed."""
        pending, seen = [pointer], set[Value]()
        while pending:
            value = pending.pop()
            if not isinstance(value, Instruction) or value in seen or value.op == "alloca":
                continue
            seen.add(value)
            if value.op == "phi":
                pending += self._deciders(self.owners[value])
            elif value.op == "load":
                if any(map(is_private_origin, origins(value.address))):
                    return True
            elif value.callee_name in THREAD_CONSTANTS or not is_pure(self.module, value):
                return True
            pending += value.operands
        return False

    def _deciders(self, join: Block) -> list[Value]:
        if self.loops.headed_by(join):
            return []
        branches = [self.loops.dominators.parent.get(join, join), *self.loops.predecessors[join]]
        return [condition for each in branches for condition in each.terminator.operands[:1]]

    def promote(self, kernel: Function, pointers: list[Value]) -> None:
        """Each pointer gets a twin that is a number: its position."""
        stand_ins: dict[Value, Value] = {}
        for number, pointer in enumerate(filter(is_private_origin, pointers), 1):
            self.positions[pointer] = integer(I32, number * _SPACING)
        for pointer in pointers:
            self.positions.setdefault(pointer, Instruction("freeze", I32))

        def step(builder: Builder, each: Instruction) -> Value | None:
            if each in self.positions and each.op != "alloca":
                stand_ins[self.positions[each]] = self._position(builder, each)
            elif each.op == "icmp" and each.operands[0] in self.positions:
                left, right = (self.positions[operand] for operand in each.operands)
                return builder.compare(each.predicate, left, right)
            elif each.callee_name.startswith("llvm.lifetime."):
                return DELETED if each.operands[-1] in self.positions else None
            elif each.op in ("load", "store") and each.address in self.positions:
                return None if _is_fixed(each.address) else self._choose(builder, each)
            return None

        rewrite(self.module, kernel, step)
        kernel.replace_uses(stand_ins)
        remove_dead_code(self.module, kernel)

    def _position(self, builder: Builder, pointer: Instruction) -> Value:
        bases = [self.positions[base] for base in _bases(pointer)]
        if pointer.op == "phi":
            return builder.phi(I32, list(zip(bases, pointer.blocks, strict=True)))
        if pointer.op == "select":
            return builder.select(pointer.operands[0], bases[0], bases[1])
        return builder.add(bases[0], builder.resize(byte_offset(builder, pointer), I32))

    def _choose(self, builder: Builder, access: Instruction) -> Value:
        """An access outside the array reads any element, and writes none."""
        result: Value | None = None
        for array, at in _places(access, self.reaches[access.address]):
            place, wanted = builder.offset(array, at), builder.add(self.positions[array], at)
            is_here = builder.compare("eq", self.positions[access.address], wanted)
            held = builder.load(access.accessed_type, place, 1)
            if access.op == "store":
                builder.store(builder.select(is_here, access.operands[0], held), place, 1)
            else:
                result = builder.select(is_here, held, result) if result else held
        return DELETED if access.op == "store" else result or zero(access.type)


@dataclass(frozen=True)
class PromotePrivateArrays(Pass):
    """Follows `optimize`, and repeats it if there is anything to gain."""

    name = "private-registers"

    def apply(self, module: Module) -> None:
        kernel = the_kernel(module)
        if not any(each.op == "alloca" for each in kernel.instructions()):
            return
        _split_copies(module, kernel)
        promoter = _Promoter(module, kernel)
        chosen = filter(promoter.is_worthwhile, promoter.families())
        if pointers := [pointer for family in chosen for pointer in family]:
            promoter.promote(kernel, pointers)
            Optimize().apply(module)
