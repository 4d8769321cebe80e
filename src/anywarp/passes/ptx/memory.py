"""Loads, stores, atomics and fences. An address in the shared space is the low half of the
pointer; in the other spaces it is the pointer."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from anywarp.ir.types import I1, I32, I64, PTR, VOID, Int, Struct, Type, Vector
from anywarp.ir.values import Block, Instruction
from anywarp.passes.ptx.reals import Format
from anywarp.passes.ptx.step import DOUBLE_WORD, WORD, Kind, Step, lowers
from anywarp.passes.ptx.syntax import Compound
from anywarp.passes.ptx.terms import Term, joined, split

SHARED = ("shared", "shared::cta")
_SPACES = (*SHARED, "global", "local", "const")
_SCOPES = {"cta": "block", "gpu": "device", "gl": "device", "sys": "system"}
_CACHE_HINTS = r"L[12]::(evict_\w+|no_allocate|\d+B)|ca|cs|lu|nc|wb|wt|weak"
_UPDATES = {
    **{"add": "add", "and": "and", "or": "or", "xor": "xor", "exch": "xchg"},
    **{"min": "umin", "max": "umax", "inc": "uinc_wrap", "dec": "udec_wrap"},
}


def pointer(step: Step, index: int, space: str) -> Term:
    operand = step.operand(index)
    step.require(isinstance(operand, Compound) and operand.op == "[")
    address, *coordinates = step.elements(operand, "[") or [operand, operand]
    step.require(not coordinates)
    if space in SHARED:
        return step.own("shared_pointer", PTR, step.read(address, WORD))
    # Adding the offset to a pointer, not to an integer, keeps what LLVM knows of the base.
    base, *offsets = step.elements(address, "+")
    start = step.read(base, DOUBLE_WORD).as_pointer()
    for offset in offsets:
        start = start.like(step.builder.offset(start.value, step.read(offset, DOUBLE_WORD).value))
    return start


def _drop_cache_hints(step: Step) -> int:
    """Returns how many operands that leaves."""
    step.ignore(_CACHE_HINTS)
    if step.take("L2::cache_hint"):
        step.operand(-1)
        return step.count - 1
    return step.count


@contextmanager
def _ordered(step: Step) -> Iterator[bool]:
    """Fences the access that the body makes. Yields whether other threads may race with it."""
    order = step.take("relaxed", "acquire", "release", "acq_rel", "volatile")
    fence = "fence_" + _SCOPES[step.take(*_SCOPES) or "gpu"]
    bypasses_cache = step.take("cg", "cv", "mmio")
    _drop_cache_hints(step)
    if order in ("release", "acq_rel"):
        step.own(fence, VOID)
    yield bool(order or bypasses_cache)
    if order in ("acquire", "acq_rel"):
        step.own(fence, VOID)


def _access(step: Step, index: int) -> tuple[Kind, int, Type]:
    """The elements' type and number, and one type that moves them all in a single access."""
    kind, count = step.kind(), int(step.take("v2", "v4")[1:] or 1)
    bits = kind.bits * count
    step.require(8 <= bits <= 128 and (count == 1 or len(step.elements(index)) == count))
    return kind, count, Int(bits) if bits <= 64 else Vector(2, I64)


@lowers("ld ldu")
def _load(step: Step) -> None:
    kind, count, type_ = _access(step, 0)
    address = pointer(step, 1, step.take(*_SPACES))
    with _ordered(step) as races:
        load = step.builder.load(type_, address.value, type_.size)
        load.flags = ("volatile",) * races
    words = [step.builder.extract(load, i) for i in range(len(type_.members))] or [load]
    terms = [Term(step.builder, each) for each in words]
    terms = terms if count >= len(terms) else [joined(terms)]
    parts = [part for each in terms for part in split(each, count // len(terms), kind.signed)]
    for destination, part in zip(step.elements(0) if count > 1 else [0], parts, strict=True):
        step.write(destination, part)


@lowers("st")
def _store(step: Step) -> None:
    kind, count, type_ = _access(step, 1)
    address = pointer(step, 0, step.take(*_SPACES))
    parts = [step.read(each, kind) for each in (step.elements(1) if count > 1 else [1])]
    if type_.members:
        parts = parts if count > 1 else split(parts[0], 2)
        halves = parts[: len(parts) // 2], parts[len(parts) // 2 :]
        value = step.builder.assemble(type_, [joined(each).value for each in halves])
    else:
        value = joined(parts).value
    step.take("cg")
    with _ordered(step) as races:
        step.builder.store(value, address.value, type_.size).flags = ("volatile",) * races


def _swap_if_equal(step: Step, address: Term, expected: Term, wanted: Term) -> Term:
    type_, operands = expected.value.type, [address.value, expected.value, wanted.value]
    swap = Instruction("cmpxchg", Struct((type_, I1)), operands, ordering="monotonic monotonic")
    swap.align = type_.size
    return expected.like(step.builder.extract(step.builder.emit(swap), 0))


def _add_narrow(format_: Format, address: Term, addend: Term) -> Term:
    builder, again, done = format_.step.builder, Block("again"), Block("done")
    first, before = builder.load(addend.value.type, address.value), builder.block
    builder.jump(again)
    builder.place(again)
    phi = builder.phi(first.type)
    old = addend.like(phi)
    sums = map(Term.__add__, format_.unpack(old), format_.unpack(addend))
    found = _swap_if_equal(format_.step, address, old, format_.pack(list(sums)))
    phi.set_incoming([(first, before), (found.value, again)])
    builder.branch(found.equals(old).value, done, again)
    builder.place(done)
    return found


@lowers("atom red")
def _atomic(step: Step) -> Term | None:
    first, kind, op = int(step.opcode == "atom"), step.kind(), step.need("cas", *_UPDATES)
    step.require(16 <= kind.bits <= 64 and (op == "add" or not kind.is_real))
    address, operand = pointer(step, first, step.take(*_SPACES)), step.read(first + 1, kind)
    with _ordered(step):
        if op == "cas":
            old = _swap_if_equal(step, address, operand, step.read(first + 2, kind))
        elif kind.is_narrow:
            step.need("noftz")
            old = _add_narrow(Format(step, kind), address, operand)
        else:
            update = Instruction("atomicrmw", kind.type, [address.value, operand.value])
            keeps_name = kind.signed and op in ("min", "max")
            update.predicate = "fadd" if kind.is_real else op if keeps_name else _UPDATES[op]
            update.ordering, update.align = "monotonic", kind.type.size
            old = operand.like(step.builder.emit(update))
    return old if first else None


@lowers("membar fence")
def _fence(step: Step) -> None:
    step.take("sc", "acq_rel", "acquire", "release")
    step.own("fence_" + _SCOPES[step.need(*_SCOPES)], VOID)


@lowers("cvta")
def _convert_address(step: Step) -> Term:
    narrows, space, kind = step.take("to"), step.need(*_SPACES), step.kind()
    if space not in SHARED:
        step.require(kind.bits == 64)
        return step.read(1, kind)
    return step.read(1, WORD) if narrows else step.own("shared_pointer", PTR, step.read(1, WORD))


@lowers("isspacep")
def _is_in_space(step: Step) -> Term:
    address, space = step.read(1, DOUBLE_WORD).as_pointer(), step.need(*SHARED, "global", "local")
    shared, local = (step.own(f"is_{each}", I32, address) > 0 for each in ("shared", "private"))
    return {"global": ~(shared | local), "local": local}.get(space, shared)


@lowers("prefetch prefetchu discard applypriority createpolicy")
def _cache_hint(step: Step) -> Term | None:
    """These only advise a cache, whose policies are opaque."""
    step.modifiers.clear()
    for index in range(step.count):
        step.operand(index)
    return step.constant(0, 64) if step.opcode == "createpolicy" else None


@lowers("cp")
def _copy(step: Step) -> None:
    """The copy is made at once, which leaves nothing to commit or to wait for."""
    step.need("async")
    if waiting := step.take("commit_group", "wait_group", "wait_all"):
        if waiting == "wait_group":
            step.operand(0)
    elif step.take("mbarrier"):
        step.need("arrive"), step.need("b64")
        barrier = pointer(step, 0, step.take(*SHARED))
        if step.take("noinc"):
            step.own("mbarrier_arrive", I64, barrier, 1, 0)
    else:
        step.need("ca", "cg")
        to, source = pointer(step, 0, step.need(*SHARED)), pointer(step, 1, step.need("global"))
        size = present = step.read(2, WORD)
        if _drop_cache_hints(step) > 3:
            present = step.read(3, WORD)
            if step.is_predicate(3):
                present = present.equals(0).pick(size, 0)
        step.own("copy_and_pad", VOID, to, source, size, present)
