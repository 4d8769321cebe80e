"""Matrices that a warp holds between its lanes."""

from __future__ import annotations

from anywarp.ir.types import F32, I32, VOID, Array, Type
from anywarp.passes.ptx.memory import SHARED, pointer
from anywarp.passes.ptx.reals import Format
from anywarp.passes.ptx.step import WORD, Kind, Step, lowers
from anywarp.passes.ptx.terms import Term

_HALF_PAIR = Kind("f", 16, 2)
# The bits along k that the device library's product covers, for each of its 16 rows.
_ROW_BITS = 256


def _array(step: Step, terms: list[Term], count: int) -> Term:
    """Private memory that holds the terms, and then zeros."""
    type_: Type = terms[0].value.type
    start = step.builder.variable(Array(count, type_))
    for index, term in enumerate(terms + [terms[0].like(0)] * (count - len(terms))):
        step.builder.store(term.value, step.builder.offset(start, index * type_.size))
    return Term(step.builder, start)


def _vector(step: Step, index: int, kind: Kind, count: int) -> list[Term]:
    step.require(len(step.elements(index)) == count)
    return [step.read(each, kind) for each in step.elements(index)]


def _write_vector(step: Step, terms: list[Term]) -> None:
    step.require(len(step.elements(0)) == len(terms))
    for destination, term in zip(step.elements(0), terms, strict=True):
        step.write(destination, term)


def _product_name(step: Step, a: Kind, b: Kind, total: Kind) -> str:
    if a.is_real:
        step.require(a == b and total.is_real and (a.bits == 64) == (total.bits == 64))
        step.require(a.type != F32)
        return f"{a.family}{a.bits}"
    step.require(a.bits == b.bits and a.bits in (1, 4, 8) and total == Kind("s", 32))
    if a.bits == 1:
        step.need("popc")
        return step.need("xor", "and")
    return f"{a.family}{b.family}{a.bits}"


@lowers("mma")
def _multiply_accumulate(step: Step) -> None:
    """Smaller shapes are padded with zeros to the largest, whose layout extends theirs."""
    step.need("sync"), step.need("aligned"), step.need("row"), step.need("col")
    result, a, b, total = step.kind(), step.kind(), step.kind(), step.kind()
    name = _product_name(step, a, b, total)
    step.require(result == total or {result.bits, total.bits} == {16, 32})
    shapes = {f"m{m}n8k{k // a.bits}": (m, k) for m in (8, 16) for k in (_ROW_BITS // 2, _ROW_BITS)}
    rows, row_bits = shapes[step.need(*shapes)]
    word = a if a.bits == 64 else WORD
    words, count = row_bits // word.bits // 4, rows // 4
    step.require(rows == 8 if a.bits == 64 else rows == 16 or words == 1)
    left, right = _vector(step, 1, word, words * rows // 8), _vector(step, 2, word, words)
    halves = Format(step, _HALF_PAIR)
    if total.is_narrow:
        pairs = _vector(step, 3, _HALF_PAIR, count // 2)
        before = [x for pair in pairs for x in halves.unpack(pair)]
    else:
        before = _vector(step, 3, total, count)
    saturates = not total.is_real and step.take("satfinite")
    sums = _array(step, [before[0].like(0)] if saturates else before, 4)
    step.own(f"mma_{name}", VOID, sums, _array(step, left, 4), _array(step, right, 2))
    type_ = before[0].value.type
    places = (step.builder.offset(sums.value, index * type_.size) for index in range(count))
    after = [before[0].like(step.builder.load(type_, place)) for place in places]
    if saturates:
        after = [x.intrinsic("sadd.sat", y) for x, y in zip(before, after, strict=True)]
    if result.is_narrow:
        after = [halves.pack(after[index : index + 2]) for index in range(0, count, 2)]
    _write_vector(step, after)


@lowers("ldmatrix movmatrix")
def _move_matrices(step: Step) -> None:
    step.need("sync"), step.need("aligned"), step.need("m8n8"), step.need("b16")
    if step.opcode == "movmatrix":
        matrices = [step.read(1, WORD)]
    else:
        row, count = pointer(step, 1, step.take(*SHARED)), int(step.need("x1", "x2", "x4")[1])
        matrices = [step.own("load_matrix", I32, row, index) for index in range(count)]
    if step.take("trans"):
        matrices = [step.own("transpose_matrix", I32, each) for each in matrices]
    _write_vector(step, matrices)
