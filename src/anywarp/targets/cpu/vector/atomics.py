"""Atomics for a gang. A block never leaves its core, so those on shared memory are plain updates;
and lanes that all update one address do so together."""

from __future__ import annotations

from anywarp.ir.types import I1, VOID, Int, Struct, bit_width, intrinsic_suffix
from anywarp.ir.values import Block, Instruction, Value, integer
from anywarp.passes.atomic_updates import update_plainly
from anywarp.passes.utilities import is_shared_origin, origins
from anywarp.targets.cpu.vector.lanes import Lanes

_KNOWN = set(
    "add sub and or xor fadd fsub max min umax umin fmax fmin xchg uinc_wrap udec_wrap".split()
)
# For operations in which order does not matter: how operands combine, and one that does nothing.
_REDUCTIONS = {"add": ("add", 0), "sub": ("add", 0), "or": ("or", 0), "xor": ("xor", 0)}
_REDUCTIONS |= {"and": ("and", -1), "umax": ("umax", 0), "umin": ("umin", -1)}


def _update_together(lanes: Lanes, atomic: Instruction) -> Value:
    """Applies every lane's update, in order, to a copy; then swaps that in if nobody came first."""
    builder, type_, address = lanes.builder, atomic.type, lanes.scalar(atomic.address)
    word, copy = Int(bit_width(type_)), builder.variable(type_)
    lanes.vector(atomic.operands[1])
    again, done = Block("update"), Block("updated")
    builder.jump(again)
    builder.place(again)
    before = builder.load(word, address, word.size)
    before.flags, before.ordering = ("atomic",), "monotonic"
    builder.store(before, copy)
    olds = lanes.one_by_one(
        atomic.operands[1:], type_, lambda values: update_plainly(builder, atomic, copy, *values)
    )
    operands = [address, before, builder.load(word, copy)]
    swap = Instruction("cmpxchg", Struct((word, I1)), operands, align=word.size)
    swap.ordering = f"{atomic.ordering} monotonic"
    builder.branch(builder.extract(builder.emit(swap), 1), done, again)
    builder.place(done)
    return olds


def _reduction(atomic: Instruction) -> tuple[str, int] | None:
    lowest = 1 << bit_width(atomic.accessed_type) - 1
    signed = {"max": ("smax", lowest), "min": ("smin", lowest - 1)}
    return (_REDUCTIONS | signed).get(atomic.predicate)


def emit_atomic(lanes: Lanes, atomic: Instruction, is_used: bool) -> Value:
    builder, type_ = lanes.builder, atomic.accessed_type
    if atomic.op == "atomicrmw" and atomic.predicate not in _KNOWN:
        return lanes.repeated(atomic)
    is_shared = all(map(is_shared_origin, origins(atomic.address)))

    def update(operands: list[Value]) -> Value:
        if is_shared:
            return update_plainly(builder, atomic, *operands)
        return lanes.again(atomic, operands)

    if atomic.op == "atomicrmw" and lanes.shapes[atomic.address].is_uniform and lanes.width > 1:
        if not is_used and (reduction := _reduction(atomic)):
            values = lanes.or_else(lanes.vector(atomic.operands[1]), integer(type_, reduction[1]))
            name = f"llvm.vector.reduce.{reduction[0]}.{intrinsic_suffix(values.type)}"
            return update([lanes.scalar(atomic.address), builder.call(name, type_, values)])
        if not is_shared and atomic.predicate != "xchg":
            return _update_together(lanes, atomic)
    return lanes.one_by_one(atomic.operands, atomic.type if is_used else VOID, update)
