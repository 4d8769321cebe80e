"""The video instructions, which work on bytes and half words picked out of their operands."""

from __future__ import annotations

import re
from collections.abc import Callable

from anywarp.passes.ptx.step import WORD, Kind, Step, lowers
from anywarp.passes.ptx.syntax import Name, Operand
from anywarp.passes.ptx.terms import Term, joined, split

_OPERATIONS: dict[str, Callable[[Term, Term], Term]] = {
    "add": Term.__add__,
    "sub": Term.__sub__,
    "absdiff": lambda a, b: abs(a - b),
    "min": Term.min,
    "max": Term.max,
    "avrg": lambda a, b: (a + b + (a + b > -1).to(a.bits)) >> 1,
}


def _selected(step: Step, index: int, default: str = "") -> tuple[Operand, int, list[int]]:
    """An operand without its selector, the width that this selects, and which parts, low first."""
    operand, selector = step.operand(index), default
    if isinstance(operand, Name) and re.fullmatch(r"b[0-7]+|h[0-3]+", operand.selector):
        operand, selector = Name(operand.text), operand.selector
    bits = {"b": 8, "h": 16, "": 32}[selector[:1]]
    return operand, bits, [int(digit) for digit in reversed(selector[1:] or "0")]


def _operation(step: Step, name: str) -> Callable[[Term, Term], Term]:
    if name == "set":
        predicate = step.need("eq", "ne", "lt", "le", "gt", "ge")
        return lambda a, b: a.like(a.compare(predicate, b).to(a.bits))
    if name in ("shl", "shr"):
        wraps = step.need("wrap", "clamp") == "wrap"
        shift = Term.__lshift__ if name == "shl" else Term.__rshift__
        # The result is kept to 34 bits.
        return lambda a, b: shift(a, b & 31 if wraps else b.min(32)) << 30 >> 30
    return _OPERATIONS[name]


def _part(step: Step, index: int, kind: Kind) -> Term:
    operand, bits, parts = _selected(step, index)
    step.require(len(parts) == 1 and parts[0] * bits < 32)
    return step.read(operand, WORD).field(parts[0] * bits, bits, kind.signed).to(64).with_sign(True)


@lowers("vadd vsub vabsdiff vmin vmax vshl vshr vset")
def _scalar(step: Step) -> Term:
    result_kind = WORD if step.opcode == "vset" else step.kind()
    a, b = _part(step, 1, step.kind()), _part(step, 2, step.kind())
    result = _operation(step, step.opcode[1:])(a, b)
    if step.take("sat"):
        result = result.saturated(32, result_kind.signed)
    if second := step.take("add", "min", "max"):
        result = _OPERATIONS[second](result, step.read(3, result_kind).to(64))
    return result.to(32)


@lowers("vmad")
def _multiply_add(step: Step) -> Term:
    _, left, right = step.kind(), step.kind(), step.kind()
    # Even the unsigned form extends the addend's sign.
    total = _part(step, 1, left) * _part(step, 2, right) + step.read(3, Kind("s", 32)).to(64)
    total += bool(step.take("po"))
    return (total >> int(step.take("shr7", "shr15")[3:] or 0)).to(32)


@lowers(" ".join(f"v{name}{lanes}" for name in (*_OPERATIONS, "set") for lanes in (2, 4)))
def _packed(step: Step) -> None:
    lanes = int(step.opcode[-1])
    defaults = ("b3210", "b3210", "b7654") if lanes == 4 else ("h10", "h10", "h32")
    operands, widths, (written, *picks) = zip(
        *(_selected(step, index, default) for index, default in enumerate(defaults)), strict=True
    )
    step.require(set(widths) == {32 // lanes} and all(len(each) == lanes for each in picks))
    result_kind = WORD if "set" in step.opcode else step.kind()
    parts = [part for each in operands[1:] for part in split(step.read(each, WORD), lanes)]
    a, b = (
        [parts[index].with_sign(kind.signed).to(32).with_sign(True) for index in pick]
        for pick, kind in zip(picks, (step.kind(), step.kind()), strict=True)
    )
    results = list(map(_operation(step, step.opcode[1:-1]), a, b))
    if step.take("sat"):
        results = [each.saturated(32 // lanes, result_kind.signed) for each in results]
    other = step.read(3, WORD)
    if step.take("add"):
        step.write(operands[0], sum((r for i, r in enumerate(results) if i in written), other))
        return
    kept = split(other, lanes)
    merged = [results[i].to(32 // lanes) if i in written else kept[i] for i in range(lanes)]
    step.write(operands[0], joined(merged))
