"""CUDA's pointers are generic. Some targets need to know what memory each one points into.

A pointer that can only be global, shared, or into one private array gets that address space. Any
other becomes a 64-bit number whose top byte tells, and each access through it branches on that.
Shared memory and each private array are one variable, and a pointer into them converts to and from
its offset. Pointers are stored as numbers.
"""

from __future__ import annotations

from dataclasses import dataclass

from anywarp.ir.builder import DELETED, Builder, inserting, rewrite
from anywarp.ir.cfg import reverse_postorder
from anywarp.ir.data import address_terms
from anywarp.ir.module import GLOBAL_SPACE, SHARED_SPACE, Function, Module, Variable
from anywarp.ir.types import I1, I8, I64, PTR, VOID, Array, Pointer, Struct, Type, align_up
from anywarp.ir.values import ATOMIC_OPS, Instruction, Value, integer, is_undefined, undefined
from anywarp.passes.base import Pass, the_kernel
from anywarp.passes.primitives import PREFIX, SHARED_MEMORY, SPACE_TESTS
from anywarp.passes.utilities import expand_expressions, remove_dead_code, remove_unreachable_blocks

FIRST_PRIVATE_SPACE = 16
SHARED = Variable("anywarp.shared", Array(0, I8), space=SHARED_SPACE, align=16)
_SHARED_TAG, _PRIVATE_TAG = 0x71, 0x72
_DERIVING = ("getelementptr", "phi", "select", "freeze")
ACCESSES = ("load", "store", *ATOMIC_OPS)

# What a pointer may point into: an address space, or an alloca.
_Root = int | Instruction


def is_private(pointer: Value) -> bool:
    return isinstance(pointer.type, Pointer) and pointer.type.space >= FIRST_PRIVATE_SPACE


def _tag(space: int) -> int:
    return _SHARED_TAG if space == SHARED_SPACE else _PRIVATE_TAG


def _start_of(space: int) -> int:
    """An offset may be negative for a while, and must not borrow from the tag."""
    return _tag(space) << 56 | 1 << 55 | space << 32


def _given_away(each: Instruction) -> list[Value]:
    if each.op in ATOMIC_OPS:
        return each.operands[1:]
    return each.operands[:1] if each.op in ("store", "ptrtoint") else []


def _find_roots(kernel: Function) -> dict[Value, set[_Root]]:
    pointers = [each for each in kernel.instructions() if each.type == PTR]
    leaving = [v for each in kernel.instructions() for v in _given_away(each) if v.type == PTR]
    roots: dict[Value, set[_Root]] = {each: set() for each in pointers}

    def of(value: Value) -> set[_Root]:
        return roots.get(value, set() if is_undefined(value) else {GLOBAL_SPACE})

    changed = True
    while changed:
        changed, escaped = False, set[_Root]({GLOBAL_SPACE}).union(*map(of, leaving))
        for each in pointers:
            found = escaped
            if each.op in _DERIVING:
                found = set[_Root]().union(*(of(v) for v in each.operands if v.type == PTR))
            elif each.op == "alloca":
                found = {each}
            elif each.op in ("call", "addrspacecast"):
                found = {SHARED_SPACE if each.callee_name == SHARED_MEMORY else GLOBAL_SPACE}
            if not found <= roots[each]:
                roots[each], changed = roots[each] | found, True
    return roots


class _Placer:
    def __init__(self, module: Module, kernel: Function) -> None:
        self.module, roots = module, _find_roots(kernel)
        slots = [each for each in kernel.instructions() if each.op == "alloca"]
        mixed = {root for own in roots.values() if len(own) > 1 for root in own}
        groups = [
            [each for each in slots if each in mixed],
            *([s] for s in slots if s not in mixed),
        ]
        self.slots: dict[_Root, tuple[Variable, int]] = {}
        for number, group in enumerate(filter(None, groups)):
            self._reserve(number, group)
        self.spaces = {
            value: sorted({r if isinstance(r, int) else self.slots[r][0].space for r in own})
            for value, own in roots.items()
        }
        self.placed: dict[Value, Value] = {}
        self.phis: list[tuple[Instruction, Instruction]] = []

    def _reserve(self, number: int, group: list[Instruction]) -> None:
        variable = Variable(f"anywarp.private.{number}", I8, space=FIRST_PRIVATE_SPACE + number)
        end = 0
        for slot in group:
            assert slot.element is not None
            start = align_up(end, max(slot.align, slot.element.alignment))
            self.slots[slot], end = (variable, start), start + max(slot.element.size, 1)
        variable.content = Array(align_up(end, 8), I8)
        self.module.variables[variable.name] = variable

    def type_of(self, value: Value) -> Type:
        spaces = self.spaces.get(value) or [GLOBAL_SPACE]
        return value.type if value.type != PTR else Pointer(spaces[0]) if len(spaces) == 1 else I64

    def converted(self, builder: Builder, value: Value, type_: Type) -> Value:
        """An old operand, as a number or as a pointer into the space that it is known to be in."""
        if value.type != PTR:
            return value
        if is_undefined(value) or not self.spaces.get(value, True):
            return undefined(type_)
        return _convert(builder, self.placed.get(value, integer(I64, 0)), type_)

    def rule(self, builder: Builder, each: Instruction) -> Value | None:
        if each.op == "extractvalue" and each.operands[0] in self.placed:
            result: Value = builder.extract(self.placed[each.operands[0]], each.indices[0])
        elif any(value.type == PTR for value in (each, *each.operands)):
            result = self._place(builder, each)
        else:
            return None
        self.placed[each] = (
            _convert(builder, result, self.type_of(each)) if each.type == PTR else result
        )
        return self.placed[each]

    def _place(self, builder: Builder, each: Instruction) -> Value:
        op, operands, type_ = each.op, each.operands, self.type_of(each)
        if op == "alloca":
            return builder.offset(self.slots[each][0].symbol, self.slots[each][1])
        if each.callee_name == SHARED_MEMORY:
            return self.module.variables.setdefault(SHARED.name, SHARED).symbol
        if op in ("addrspacecast", "inttoptr"):
            return operands[0] if op == "addrspacecast" else builder.resize(operands[0], I64)
        if op == "phi":
            self.phis.append(
                (
                    each,
                    Instruction(
                        "phi", type_, [undefined(type_)] * len(operands), list(each.blocks)
                    ),
                )
            )
            return builder.emit(self.phis[-1][1])
        if op in ACCESSES:
            return self._access(builder, each, self.spaces.get(each.address) or [GLOBAL_SPACE])
        if op == "icmp":
            types = set(map(self.type_of, operands))
            type_ = types.pop() if len(types) == 1 else I64
            left, right = (self.converted(builder, value, type_) for value in operands)
            if type_ != I64 and type_ != Pointer(GLOBAL_SPACE):
                each.predicate = each.predicate.replace("u", "s")
            left, right = (builder.cast("ptrtoint", value, I64) for value in (left, right))
            return builder.compare(each.predicate, left, right)
        if op in ("ptrtoint", "ptrtoaddr"):
            return builder.resize(self.converted(builder, operands[0], I64), each.type)
        if each.callee_name in SPACE_TESTS:
            tag = _SHARED_TAG if each.callee_name == PREFIX + "is_shared" else _PRIVATE_TAG
            return builder.resize(
                _has_tag(builder, self.converted(builder, operands[0], I64), tag), each.type
            )
        copy = each.copy([self.converted(builder, value, type_) for value in operands])
        if op == "getelementptr" and type_ == I64:
            return _advance(builder, copy)
        copy.type = type_
        return builder.emit(copy)

    def _access(self, builder: Builder, access: Instruction, spaces: list[int]) -> Value:
        if len(spaces) > 1:
            number = self.converted(builder, access.address, I64)
            return builder.choose(
                _has_tag(builder, number, _tag(spaces[-1])),
                lambda: self._access(builder, access, spaces[-1:]),
                lambda: self._access(builder, access, spaces[:-1]),
            )
        types: list[Type] = [I64] * len(access.operands)
        types[access.op == "store"] = Pointer(spaces[0])
        copy = access.copy(
            [self.converted(builder, *pair) for pair in zip(access.operands, types, strict=True)]
        )
        if access.accessed_type == PTR and access.type is not VOID:
            copy.type = Struct((I64, I1)) if access.op == "cmpxchg" else I64
        return DELETED if builder.emit(copy).type is VOID else copy


def _has_tag(builder: Builder, number: Value, tag: int) -> Value:
    return builder.compare("eq", builder.binary("lshr", number, 56), tag)


def _convert(builder: Builder, value: Value, type_: Type) -> Value:
    if value.type == type_:
        return value
    pointer = type_ if isinstance(type_, Pointer) else value.type
    assert isinstance(pointer, Pointer)
    start = 0 if pointer.space == GLOBAL_SPACE else _start_of(pointer.space)
    if type_ == I64:
        return builder.add(builder.cast("ptrtoint", value, I64), start)
    return builder.cast("inttoptr", builder.add(value, -start), type_)


def _advance(builder: Builder, step: Instruction) -> Value:
    assert step.element is not None
    constant, terms = address_terms(step.element, step.operands[1:])
    number = builder.add(step.operands[0], constant)
    for index, scale in terms:
        number = builder.add(number, builder.mul(builder.resize(index, I64, True), scale))
    return number


@dataclass(frozen=True)
class PlacePointers(Pass):
    """Needs `flat-memory`, `launch-words` and `constant-image` first."""

    name = "address-spaces"

    def apply(self, module: Module) -> None:
        kernel = the_kernel(module)
        expand_expressions(module, kernel)
        remove_unreachable_blocks(kernel)
        kernel.blocks = reverse_postorder(kernel.entry)
        placer = _Placer(module, kernel)
        rewrite(module, kernel, placer.rule)
        for old, phi in placer.phis:
            for index, (value, source) in enumerate(zip(old.operands, phi.blocks, strict=True)):
                with inserting(module, kernel, source, -1) as builder:
                    phi.operands[index] = placer.converted(builder, value, phi.type)
        kernel.replace_uses(
            {old: new for old, new in placer.placed.items() if old.type is not VOID}
        )
        remove_dead_code(module, kernel)
