"""Integer arithmetic."""

from __future__ import annotations

from anywarp.ir.types import I8
from anywarp.passes.ptx.step import WORD, Kind, Step, lowers
from anywarp.passes.ptx.terms import Term, split
from anywarp.passes.thread_state import thread_variable


def _sum(step: Step, a: Term, b: Term, subtracts: bool = False) -> Term:
    """Finishes any addition, with its saturation or its carries."""
    if step.take("sat"):
        step.require(a.signed and a.bits == 32)
        return (
            (a.to(64) - b.to(64) if subtracts else a.to(64) + b.to(64)).saturated(32, True).to(32)
        )
    takes_carry, gives_carry = step.opcode.endswith("c"), step.take("cc")
    if not takes_carry and not gives_carry:
        return a - b if subtracts else a + b
    # A subtraction adds the complement, so its flag is set when nothing was borrowed.
    flag = thread_variable(step.builder.module, "carry", I8)
    carry = a.like(subtracts)
    if takes_carry:
        carry = Term(step.builder, step.builder.load(I8, flag)).to(a.bits)
    partial = a + (~b if subtracts else b)
    total = partial + carry
    if gives_carry:
        overflowed = partial.compare("ult", a) | total.compare("ult", partial)
        step.builder.store(overflowed.to(8).value, flag)
    return total


@lowers("add addc sub subc")
def _add(step: Step) -> Term:
    kind = step.kind()
    a, b = step.sources(kind, kind)
    return _sum(step, a, b, step.opcode.startswith("sub"))


@lowers("mul mad madc mul24 mad24")
def _multiply(step: Step) -> Term:
    part, kind = step.need("lo", "hi", "wide"), step.kind()
    a, b = step.sources(kind, kind)
    dropped = kind.bits
    if step.opcode.endswith("24"):
        a, b, dropped = a << 8 >> 8, b << 8 >> 8, 16
    product = a * b if part == "lo" else a.to(2 * kind.bits) * b.to(2 * kind.bits)
    if part == "hi":
        product = product.field(dropped, kind.bits, kind.signed)
    if step.opcode.startswith("mul"):
        return product
    return _sum(step, product, step.read(3, Kind(kind.family, product.bits)))


@lowers("div rem")
def _divide(step: Step) -> Term:
    kind = step.kind()
    a, b = step.sources(kind, kind)
    return a.apply("us"[kind.signed] + step.opcode, b)


@lowers("min max")
def _extreme(step: Step) -> Term:
    kind = step.kind()
    a, b = step.sources(kind, kind)
    return a.min(b) if step.opcode == "min" else a.max(b)


@lowers("abs neg")
def _sign(step: Step) -> Term:
    value = step.read(1, step.kind())
    return abs(value) if step.opcode == "abs" else -value


@lowers("sad")
def _add_distance(step: Step) -> Term:
    kind = step.kind()
    a, b, c = step.sources(kind, kind, kind)
    return a.max(b) - a.min(b) + c


@lowers("dp4a dp2a")
def _dot_product(step: Step) -> Term:
    a, b, total = step.sources(step.kind(), step.kind(), WORD)
    left, right = split(a, 4 if step.opcode == "dp4a" else 2, a.signed), split(b, 4, b.signed)
    if step.opcode == "dp2a":
        right = right[:2] if step.need("lo", "hi") == "lo" else right[2:]
    for x, y in zip(left, right, strict=True):
        total += x.to(32) * y.to(32)
    return total
