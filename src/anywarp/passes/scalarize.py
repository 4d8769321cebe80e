"""Later passes want one number per value. Structs, arrays and short vectors are split into their
members, and put together again only for a call that takes or returns one."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from anywarp.ir.builder import DELETED, Builder, rewrite
from anywarp.ir.cfg import reverse_postorder
from anywarp.ir.module import Function, Module
from anywarp.ir.types import Int, Sequence, Struct, Type, Vector, bit_width, scalar_of
from anywarp.ir.values import (
    ARITHMETIC_OPS,
    Constant,
    Instruction,
    Integer,
    Value,
    integer,
    member_of,
    undefined,
)
from anywarp.passes.base import Pass, the_kernel
from anywarp.passes.intrinsics import call_like, is_elementwise
from anywarp.passes.utilities import alignment_at, remove_dead_code, remove_unreachable_blocks


def is_composite(type_: Type) -> bool:
    return isinstance(type_, Sequence | Struct)


def _leaves(type_: Type, offset: int = 0) -> list[tuple[Type, int]]:
    """The numbers inside a type, with their offsets in memory."""
    if not is_composite(type_):
        return [(type_, offset)]
    members = enumerate(type_.members)
    return [leaf for i, member in members for leaf in _leaves(member, offset + type_.offset_of(i))]


def _span(type_: Type, indices: tuple[int, ...]) -> slice:
    start = 0
    for index in indices:
        start += sum(len(_leaves(member)) for member in type_.members[:index])
        type_ = type_.members[index]
    return slice(start, start + len(_leaves(type_)))


def _reinterpret(builder: Builder, parts: list[Value], type_: Type) -> list[Value]:
    """The same bits, cut into the members of another type."""
    have, want = bit_width(parts[0].type), bit_width(scalar_of(type_))
    words = [builder.cast("bitcast", part, Int(have)) for part in parts]
    results = []
    for start in range(0, bit_width(type_), want):
        total = None
        for index in range(start // have, (start + want - 1) // have + 1):
            word, place = words[index], index * have - start
            if place < 0:
                word = builder.binary("lshr", word, -place)
            word = builder.binary("shl", builder.resize(word, Int(want)), max(place, 0))
            total = builder.binary("or", total, word) if total else word
        assert total is not None
        results.append(builder.cast("bitcast", total, scalar_of(type_)))
    return results


class _Splitter:
    def __init__(self) -> None:
        self.known: dict[Value, list[Value]] = {}
        self.phis: list[tuple[Instruction, list[Instruction]]] = []

    def parts(self, builder: Builder, value: Value) -> list[Value]:
        if not is_composite(value.type):
            return [value]
        if value in self.known:
            return self.known[value]
        members = (
            member_of(value, index)
            if isinstance(value, Constant)
            else builder.extract(value, index)
            for index in range(len(value.type.members))
        )
        return [part for member in members for part in self.parts(builder, member)]

    def whole(self, builder: Builder, type_: Type, parts: Iterator[Value]) -> Value:
        if not is_composite(type_):
            return next(parts)
        return builder.assemble(type_, [self.whole(builder, each, parts) for each in type_.members])

    def rule(self, builder: Builder, each: Instruction) -> Value | None:
        if not any(is_composite(value.type) for value in (each, *each.operands)):
            return None
        results = self._split(builder, each)
        if is_composite(each.type):
            self.known[each] = results
            return DELETED
        return results[0] if results else DELETED

    def _split(self, builder: Builder, each: Instruction) -> list[Value]:
        if each.op == "phi":
            phis = [Instruction("phi", type_) for type_, _ in _leaves(each.type)]
            self.phis.append((each, phis))
            return [builder.emit(phi) for phi in phis]
        operands = [self.parts(builder, operand) for operand in each.operands]
        if each.op in ("load", "store"):
            return self._access(builder, each, operands[0])
        if each.op == "bitcast":
            return _reinterpret(builder, operands[0], each.type)
        if each.op == "extractvalue":
            return operands[0][_span(each.operands[0].type, each.indices)]
        if each.op == "insertvalue":
            results = list(operands[0])
            results[_span(each.type, each.indices)] = operands[1]
            return results
        if each.op in ("extractelement", "insertelement", "shufflevector"):
            return _rearrange(builder, each, operands)
        is_map = is_elementwise(each.callee_name) and isinstance(each.type, Vector)
        if is_map or each.op in ARITHMETIC_OPS or each.op == "getelementptr":
            return [
                _one_member(builder, each, type_, [parts[i % len(parts)] for parts in operands])
                for i, (type_, _) in enumerate(_leaves(each.type))
            ]
        wholes = zip(each.operands, operands, strict=True)
        copy = each.copy([self.whole(builder, old.type, iter(parts)) for old, parts in wholes])
        return self.parts(builder, builder.emit(copy))

    def _access(self, builder: Builder, access: Instruction, stored: list[Value]) -> list[Value]:
        if is_wide_signal(access):
            return _as_one_number(builder, access, stored)
        results: list[Value] = []
        for index, (type_, offset) in enumerate(_leaves(access.accessed_type)):
            address = builder.offset(access.address, offset)
            align = alignment_at(access.align or access.accessed_type.alignment, offset)
            if access.op == "load":
                results.append(piece := builder.load(type_, address, align))
            else:
                piece = builder.store(stored[index], address, align)
            piece.flags, piece.ordering = access.flags, access.ordering
        return results


def is_wide_signal(access: Instruction) -> bool:
    """A GPU moves 16 aligned bytes at once, and CUB publishes a value with its status that way."""
    if access.op not in ("load", "store") or "volatile" not in access.flags or access.align < 16:
        return False
    return isinstance(access.accessed_type, Int | Vector) and bit_width(access.accessed_type) == 128


def _as_one_number(builder: Builder, access: Instruction, stored: list[Value]) -> list[Value]:
    if access.op == "load":
        whole = builder.load(Int(128), access.address, access.align)
    else:
        (number,) = _reinterpret(builder, stored, Int(128))
        whole = builder.store(number, access.address, access.align)
    whole.flags = access.flags
    return _reinterpret(builder, [whole], access.type) if access.op == "load" else []


def _one_member(builder: Builder, each: Instruction, type_: Type, operands: list[Value]) -> Value:
    if each.op == "call":
        return call_like(builder, each, operands, None)
    copy = each.copy(operands)
    copy.type = type_
    return builder.emit(copy)


def _rearrange(builder: Builder, each: Instruction, operands: list[list[Value]]) -> list[Value]:
    members, position = operands[0], operands[-1][0]
    if each.op == "shufflevector":
        members, absent = members + operands[1], undefined(members[0].type)
        return [members[i.value] if isinstance(i, Integer) else absent for i in operands[2]]

    def is_at(index: int) -> Value:
        if isinstance(position, Integer):
            return integer(Int(1), position.value == index)
        return builder.compare("eq", position, index)

    if each.op == "insertelement":
        return [builder.select(is_at(i), operands[1][0], old) for i, old in enumerate(members)]
    chosen = members[0]
    for index, member in enumerate(members[1:], 1):
        chosen = builder.select(is_at(index), member, chosen)
    return [chosen]


def _scalarize(module: Module, function: Function) -> None:
    remove_unreachable_blocks(function)
    function.blocks = reverse_postorder(function.entry)
    splitter, builder = _Splitter(), Builder(module, function)
    first = builder.block.instructions
    for argument in function.arguments:
        splitter.known[argument] = splitter.parts(builder, argument)
    replaced: dict[Value, Value] = {}

    def rule(builder: Builder, each: Instruction) -> Value | None:
        result = splitter.rule(builder, each)
        if result is not None and result is not DELETED:
            replaced[each] = result
        return result

    rewrite(module, function, rule)
    function.entry.instructions[:0] = first
    for old, phis in splitter.phis:
        columns = [splitter.parts(builder, operand) for operand in old.operands]
        for index, phi in enumerate(phis):
            phi.operands, phi.blocks = [column[index] for column in columns], list(old.blocks)
    function.replace_uses(replaced)
    remove_dead_code(module, function)


@dataclass(frozen=True)
class Scalarize(Pass):
    name = "scalarize"

    def apply(self, module: Module) -> None:
        kernel = the_kernel(module)
        values = (value for each in kernel.instructions() for value in (each, *each.operands))
        if any(is_composite(value.type) for value in values):
            _scalarize(module, kernel)
