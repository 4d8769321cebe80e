"""Comparisons and selections."""

from __future__ import annotations

from anywarp.passes.ptx.reals import Format
from anywarp.passes.ptx.step import PREDICATE, Step, lowers
from anywarp.passes.ptx.terms import Term, joined

_ORDERED = {name: name for name in ("eq", "ne", "lt", "le", "gt", "ge")}
_FOR_INTEGERS = _ORDERED | {"lo": "ult", "ls": "ule", "hi": "ugt", "hs": "uge"}
_FOR_REALS = _ORDERED | {f"{name}u": f"u{name}" for name in _ORDERED} | {"num": "ord", "nan": "uno"}
_ONES = {("f", 16): 0x3C00, ("bf", 16): 0x3F80, ("f", 32): 0x3F800000}


def _compare(step: Step) -> list[Term]:
    """The outcome for each lane of the operands."""
    format_ = Format.of(step)
    predicates = _FOR_REALS if format_.kind.is_real else _FOR_INTEGERS
    predicate = predicates[step.need(*predicates)]
    return [a.compare(predicate, b) for a, b in zip(format_.read(1), format_.read(2), strict=True)]


def _combine(step: Step, outcomes: list[Term]) -> list[Term]:
    op = step.take("and", "or", "xor")
    return [each.apply(op, step.read(3, PREDICATE)) for each in outcomes] if op else outcomes


@lowers("setp")
def _set_predicates(step: Step) -> None:
    outcomes = _compare(step)
    step.write_pair(
        *_combine(step, outcomes if len(outcomes) == 2 else [outcomes[0], ~outcomes[0]])
    )


@lowers("set")
def _set(step: Step) -> Term:
    kind = step.kind()
    outcomes = _combine(step, _compare(step))
    truth = step.constant(_ONES.get((kind.family, kind.lane_bits), -1), kind.bits // len(outcomes))
    return joined([each.pick(truth, 0) for each in outcomes])


@lowers("selp")
def _select(step: Step) -> Term:
    kind = step.kind()
    a, b, condition = step.sources(kind, kind, PREDICATE)
    return condition.pick(a, b)


@lowers("slct")
def _select_by_sign(step: Step) -> Term:
    kind = step.kind()
    a, b = step.sources(kind, kind)
    return Format.of(step).read(3)[0].compare("ge", 0).pick(a, b)
