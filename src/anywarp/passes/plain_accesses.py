"""Leaves only the loads, stores and atomics that a simple target has.

Each is aligned to its size. Atomics are relaxed, on 32 or 64 bits, and never on private memory;
volatile accesses become atomic. A memory that is an array of words is only accessed by words.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from anywarp.errors import ELSEWHERE, UnsupportedError
from anywarp.ir.builder import DELETED, Builder, rewrite
from anywarp.ir.debug_info import source_location
from anywarp.ir.module import SHARED_SPACE, Module
from anywarp.ir.types import F32, F64, I32, I64, VOID, Int, Pointer, Type, bit_width
from anywarp.ir.values import ATOMIC_OPS, Instruction, Value, integer
from anywarp.passes.address_spaces import ACCESSES, is_private
from anywarp.passes.addresses import access_in_pieces
from anywarp.passes.atomic_updates import update_plainly, updated
from anywarp.passes.base import Pass, the_kernel
from anywarp.passes.plain_intrinsics import bits_of
from anywarp.passes.primitives import PREFIX

NATIVE_UPDATES = frozenset("xchg add sub and or xor min max umin umax".split())
_WORD = 4


def _retry(
    builder: Builder, address: Value, type_: Type, change: Callable[[Value], Value]
) -> Value:
    """Changes an integer atomically, and returns what it was."""

    def attempt(guess: Value) -> tuple[Value, list[Value]]:
        found, is_done = builder.swap_if(address, guess, change(guess))
        return builder.negation(is_done), [found]

    return builder.repeat(attempt, _relaxed(builder.load(type_, address, type_.size)))[0]


def _relaxed(access: Instruction) -> Instruction:
    access.flags, access.ordering = ("atomic",), "monotonic"
    return access


@dataclass(frozen=True)
class ExpandAtomics(Pass):
    """Runs before pointers are placed, and before narrow floats are widened."""

    name = "plain-atomics"
    adds_floats: bool = False
    adds_doubles: bool = False

    def apply(self, module: Module) -> None:
        rewrite(module, the_kernel(module), self._order)
        rewrite(module, the_kernel(module), self._expand)

    def _order(self, builder: Builder, each: Instruction) -> Value | None:
        is_strong = partial(_mentions, each.ordering)
        if each.op == "fence":
            builder.call(PREFIX + "fence_device", VOID)
            return DELETED
        if not is_strong("release", "acquire", "acq_rel", "seq_cst"):
            return None
        if is_strong("release", "acq_rel", "seq_cst"):
            builder.call(PREFIX + "fence_device", VOID)
        copy = builder.emit(each.copy())
        copy.ordering = "monotonic monotonic" if each.op == "cmpxchg" else "monotonic"
        if is_strong("acquire", "acq_rel", "seq_cst"):
            builder.call(PREFIX + "fence_device", VOID)
        return copy

    def _expand(self, builder: Builder, each: Instruction) -> Value | None:
        if each.op != "atomicrmw" or isinstance(each.type, Pointer):
            return None
        operation, type_, given = each.predicate, each.type, each.operands[1]
        adds = {F32: self.adds_floats, F64: self.adds_doubles}
        if operation == "fadd" and adds.get(type_):  # type: ignore[call-overload]
            return None
        if operation in NATIVE_UPDATES and type_.size >= _WORD:
            old = builder.atomic(operation, each.address, bits_of(builder, given))
            return builder.cast("bitcast", old, type_)

        def change(old: Value) -> Value:
            return bits_of(
                builder, updated(builder, operation, builder.cast("bitcast", old, type_), given)
            )

        return builder.cast(
            "bitcast", _retry(builder, each.address, Int(bit_width(type_)), change), type_
        )


def _mentions(ordering: str, *words: str) -> bool:
    return any(word in ordering.split() for word in words)


def _without_atomicity(builder: Builder, each: Instruction) -> Value | None:
    if each.op not in ACCESSES or not is_private(each.address):
        return None
    if each.op not in ATOMIC_OPS:
        each.flags, each.ordering = (), ""
        return None
    return update_plainly(builder, each, *each.operands)


class _Field:
    """Where something smaller than a word lies in its word."""

    def __init__(self, builder: Builder, access: Instruction) -> None:
        self.builder, self.type = builder, access.accessed_type
        within = builder.binary("and", builder.cast("ptrtoint", access.address, I64), _WORD - 1)
        self.word = builder.offset(access.address, builder.binary("sub", integer(I64, 0), within))
        self.shift = builder.binary("shl", builder.resize(within, I32), 3)
        mask = builder.binary("shl", integer(I32, (1 << bit_width(self.type)) - 1), self.shift)
        self.others = builder.binary("xor", mask, -1)

    def read(self, word: Value) -> Value:
        bits = self.builder.resize(
            self.builder.binary("lshr", word, self.shift), Int(bit_width(self.type))
        )
        return self.builder.cast("bitcast", bits, self.type)

    def placed(self, value: Value) -> Value:
        return self.builder.binary(
            "shl", self.builder.resize(bits_of(self.builder, value), I32), self.shift
        )

    def replaced(self, word: Value, value: Value) -> Value:
        return self.builder.binary(
            "or", self.builder.binary("and", word, self.others), self.placed(value)
        )


@dataclass(frozen=True)
class SimplifyAccesses(Pass):
    """Needs `address-spaces` first."""

    name = "plain-accesses"
    shared_is_words: bool = False
    private_is_words: bool = False

    def apply(self, module: Module) -> None:
        for rule in (_without_atomicity, self._split, self._within_word):
            rewrite(module, the_kernel(module), rule)

    def _is_words(self, address: Value) -> bool:
        is_shared = address.type == Pointer(SHARED_SPACE)
        return self.shared_is_words if is_shared else self.private_is_words and is_private(address)

    def _split(self, builder: Builder, each: Instruction) -> Value | None:
        if each.op not in ACCESSES:
            return None
        size = each.accessed_type.size
        unit = min(each.align or size, _WORD if self._is_words(each.address) else size, size)
        if unit == size:
            return None
        if each.op in ATOMIC_OPS:
            raise UnsupportedError(
                "on this device, an atomic operation on 64 bits of shared memory",
                source_location(builder.module, each),
                ELSEWHERE,
            )
        return access_in_pieces(builder, each, size, unit)

    def _within_word(self, builder: Builder, each: Instruction) -> Value | None:
        if each.op not in ACCESSES:
            return None
        is_atomic = bool(each.flags) or each.op in ATOMIC_OPS
        if each.accessed_type.size >= _WORD or not (is_atomic or self._is_words(each.address)):
            return None
        field = _Field(builder, each)
        if each.op == "load":
            word = builder.load(I32, field.word, _WORD)
            return field.read(_relaxed(word) if is_atomic else word)
        if each.op == "cmpxchg":
            _, expected, value = each.operands

            def swap(word: Value) -> Value:
                is_expected = builder.compare("eq", field.read(word), expected)
                return builder.select(is_expected, field.replaced(word, value), word)

            old = field.read(_retry(builder, field.word, I32, swap))
            return builder.assemble(each.type, [old, builder.compare("eq", old, expected)])
        if is_private(each.address):
            builder.store(
                field.replaced(builder.load(I32, field.word), each.operands[0]), field.word
            )
        else:
            _retry(builder, field.word, I32, lambda word: field.replaced(word, each.operands[0]))
        return DELETED
