"""A thread that reads a struct or a run of elements makes several accesses, and across the lanes
each of them is strided or scattered. As one wide access they cost about what one of them does."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import reduce

from anywarp.ir.builder import DELETED, Builder, rewrite
from anywarp.ir.module import Module
from anywarp.ir.types import F32, F64, I8, I16, I32, I64, PTR, Int, Type, Vector
from anywarp.ir.values import Argument, Block, Instruction, Value
from anywarp.passes.addresses import Place, locate
from anywarp.passes.base import the_kernel
from anywarp.passes.divergence import Control
from anywarp.passes.plain_intrinsics import bits_of
from anywarp.passes.primitives import SCRATCH, SHARED_MEMORY
from anywarp.passes.shapes import Shapes
from anywarp.passes.utilities import is_pure, origins
from anywarp.targets.cpu.vector.layout import Layout
from anywarp.targets.cpu.vector.memory import MOST_SPREAD

_FIELD_TYPES = (I8, I16, I32, I64, F32, F64, PTR)
_WIDEST = 16


def _memory_of(pointer: Value) -> Value | str | None:
    """Accesses that differ in this cannot overlap, unless it is None for one."""
    first, *others = origins(pointer)
    if others:
        return None
    if isinstance(first, Argument):
        return first if "noalias" in first.attributes else "global"
    is_own = isinstance(first, Instruction) and first.callee_name in (SHARED_MEMORY, SCRATCH)
    return first.callee_name if isinstance(first, Instruction) and is_own else None


@dataclass
class _Run:
    """Loads that could all be where the first is, or stores where the last is, by their offsets."""

    memory: Value | str | None
    accesses: list[tuple[int, Instruction]] = field(default_factory=list)
    # The bytes at the same place that accesses of the other kind have touched meanwhile.
    crossed: set[int] = field(default_factory=set)
    held: set[int] = field(default_factory=set)


def _runs(module: Module, block: Block) -> Iterator[_Run]:
    open_runs: dict[tuple[str, Place], _Run] = {}
    for each in block.instructions:
        if each.op == "phi" or is_pure(module, each):
            continue
        if each.op not in ("load", "store") or each.flags or each.accessed_type not in _FIELD_TYPES:
            yield from open_runs.values()
            open_runs = {}
            continue
        (place, offset), memory = locate(each.address), _memory_of(each.address)
        span = set(range(offset, offset + each.accessed_type.size))
        for (op, where), run in list(open_runs.items()):
            if where != place:
                may_overlap = memory == run.memory or None in (memory, run.memory)
                must_end = may_overlap and "store" in (op, each.op)
            elif op == "load" and each.op == "store":
                run.crossed |= span
                must_end = False
            else:
                must_end = not span.isdisjoint(run.crossed if op == "load" else run.held)
            if must_end:
                yield open_runs.pop((op, where))
        if (each.op, place) not in open_runs:
            # Stores that are still open may yet move past this.
            waiting = open_runs.get(("store", place), _Run(memory)).held
            open_runs[each.op, place] = _Run(memory, crossed=set(waiting))
        run = open_runs[each.op, place]
        run.accesses.append((offset, each))
        run.held |= span
    yield from open_runs.values()


@dataclass
class _Chunk:
    start: int
    size: int
    # In the program's order.
    accesses: list[tuple[int, Instruction]]
    loaded: list[Value] = field(default_factory=list)

    @property
    def word(self) -> Type:
        if self.size < _WIDEST:
            return Int(8 * self.size)
        return I64 if any(each.accessed_type.size == 8 for _, each in self.accesses) else I32


def _chunk_at(start: int, size: int, left: list[tuple[int, Instruction]]) -> _Chunk | None:
    inside = [(at, each) for at, each in left if start <= at < start + size]
    sizes = [each.accessed_type.size for _, each in inside]
    if len(inside) < 2 or any(
        (at - start) % own for (at, _), own in zip(inside, sizes, strict=True)
    ):
        return None
    end = max(at + own for (at, _), own in zip(inside, sizes, strict=True))
    if inside[0][1].op == "store":
        is_possible = sum(sizes) == size == end - start
    else:
        # Bytes that were not asked for may be read if they lie on a page that is read anyway.
        is_aligned = any(at == start and each.align >= size for at, each in inside)
        is_possible = end - start == size or (is_aligned and end - start > size // 2)
    return _Chunk(start, size, inside) if is_possible and end <= start + size else None


def _chunks(run: _Run, stride: int | None) -> Iterator[_Chunk]:
    left = run.accesses
    while len(left) > 1:
        start, first = min(left, key=lambda pair: pair[0])
        own = first.accessed_type.size
        is_near = stride is not None and abs(stride) <= MOST_SPREAD * own
        found = (
            _chunk_at(start, size, left)
            for size in (_WIDEST, 8, 4, 2)
            if size == _WIDEST or not is_near or (stride or 0) % size == 0
        )
        chunk = next(filter(None, found), None)
        taken = chunk.accesses if chunk else [(start, first)]
        left = [pair for pair in left if pair not in taken]
        yield from filter(None, [chunk])


def _merge(builder: Builder, each: Instruction, chunk: _Chunk) -> Value:
    word, count = chunk.word, chunk.size // chunk.word.size
    offset = next(at for at, access in chunk.accesses if access is each) - chunk.start
    whole_type = Vector(count, word) if count > 1 else word
    if each.op == "load":
        if not chunk.loaded:
            whole = builder.load(whole_type, builder.offset(each.address, -offset), 1)
            chunk.loaded = [builder.extract(whole, i) if count > 1 else whole for i in range(count)]
        index, within = divmod(offset, word.size)
        bits = builder.binary("lshr", chunk.loaded[index], 8 * within)
        number = builder.resize(bits, Int(8 * each.type.size))
        return builder.reinterpret(number, each.type)
    if each is chunk.accesses[-1][1]:
        parts: list[list[Value]] = [[] for _ in range(count)]
        for at, store in chunk.accesses:
            index, within = divmod(at - chunk.start, word.size)
            number = builder.resize(bits_of(builder, store.operands[0]), word)
            parts[index].append(builder.binary("shl", number, 8 * within))
        words = [reduce(lambda a, b: builder.binary("or", a, b), own) for own in parts]
        stored = builder.assemble(whole_type, words) if count > 1 else words[0]
        builder.store(stored, builder.offset(each.address, -offset), 1)
    return DELETED


@dataclass(frozen=True)
class MergeAccesses(Layout):
    """Expects `private-memory`."""

    name = "merge-accesses"

    def apply(self, module: Module) -> None:
        kernel = the_kernel(module)
        runs = [
            run
            for block in kernel.blocks
            for run in _runs(module, block)
            if len(run.accesses) > 1 and any(_chunks(run, None))
        ]
        if not runs or self.width < 4:
            return
        shapes = Shapes(module, kernel, Control(kernel), self.rows, self.columns)
        chunks: dict[Instruction, _Chunk] = {}
        for run in runs:
            first = run.accesses[0][1]
            stride = shapes[first.address].stride
            if stride is None or abs(stride) > max(
                each.accessed_type.size for _, each in run.accesses
            ):
                chunks |= {
                    each: chunk for chunk in _chunks(run, stride) for _, each in chunk.accesses
                }
        rewrite(
            module,
            kernel,
            lambda builder, each: _merge(builder, each, chunks[each]) if each in chunks else None,
        )
