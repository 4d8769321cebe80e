"""RISC-V's back end turns some plain operations into branches, which nothing would manage, and
others into calls of a library that is not there. These passes spell them out."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

from anywarp.ir.builder import Builder, rewrite
from anywarp.ir.module import Module
from anywarp.ir.types import F32, I32, I64, Float
from anywarp.ir.values import Instruction, Value, real
from anywarp.passes.base import Pass, the_kernel
from anywarp.passes.intrinsics import stem_of
from anywarp.passes.plain_intrinsics import bits_of
from anywarp.targets.vortex.instructions import pure_assembly

_ROUNDINGS = {"floor": "rdn", "ceil": "rup", "trunc": "rtz", "rint": "rne"}
# Multiplying by this sums the bytes of a word into its top one.
_SPREAD = 0x01010101


def _round(mode: str, builder: Builder, value: Value) -> Value:
    letter, fraction_bits = ("s", 23) if value.type == F32 else ("d", 52)
    whole = pure_assembly(builder, f"fcvt.l.{letter} $0, $1, {mode}", I64, "=r,f", value)
    rounded = builder.intrinsic("copysign", builder.cast("sitofp", whole, value.type), value)
    size, limit = builder.intrinsic("fabs", value), real(value.type, 2**fraction_bits)
    return builder.select(builder.compare("olt", size, limit, op="fcmp"), rounded, value)


def _population(builder: Builder, word: Value) -> Value:
    for width, mask in ((1, 0x55555555), (2, 0x33333333), (4, 0x0F0F0F0F)):
        upper = builder.binary("and", builder.binary("lshr", word, width), mask)
        word = builder.add(builder.binary("and", word, mask), upper)
    return builder.binary("lshr", builder.mul(word, _SPREAD), 24)


def _leading_zeros(builder: Builder, word: Value, _: Value) -> Value:
    for width in (1, 2, 4, 8, 16):
        word = builder.binary("or", word, builder.binary("lshr", word, width))
    return _population(builder, builder.binary("xor", word, -1))


_RULES = {
    **{stem: partial(_round, mode) for stem, mode in _ROUNDINGS.items()},
    "ctpop": partial(_population),
    "ctlz": partial(_leading_zeros),
}


@dataclass(frozen=True)
class ExpandBranchingIntrinsics(Pass):
    """Needs `plain-intrinsics` first."""

    name = "vortex-intrinsics"

    def apply(self, module: Module) -> None:
        def rule(builder: Builder, call: Instruction) -> Value | None:
            expand = _RULES.get(stem_of(call.callee_name))
            return expand(builder, *call.operands) if expand else None

        rewrite(module, the_kernel(module), rule)


def _without_branch(builder: Builder, each: Instruction) -> Value | None:
    if each.op == "select" and isinstance(each.type, Float):
        condition, *arms = each.operands
        chosen = builder.select(condition, *(bits_of(builder, arm) for arm in arms))
        return builder.cast("bitcast", chosen, each.type)
    if each.op in ("sitofp", "uitofp"):
        # Hidden, or a truth value's conversion would become a select of floats again.
        (value,), is_signed = each.operands, each.op == "sitofp"
        wide = builder.resize(value, I32 if value.type.size <= I32.size else I64, is_signed)
        each.operands, each.flags = [pure_assembly(builder, "", wide.type, "=r,0", wide)], ()
    return None


@dataclass(frozen=True)
class SelectIntegers(Pass):
    """Zicond has conditional moves for integers only."""

    name = "vortex-selects"

    def apply(self, module: Module) -> None:
        rewrite(module, the_kernel(module), _without_branch)
