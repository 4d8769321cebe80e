"""Spells out LLVM's intrinsics, for targets that know only a few of them.

What remains is `ctpop` and `ctlz` on 32 bits, and for floats `fma`, `fabs`, `sqrt`, `floor`,
`ceil`, `trunc`, `rint`, `minnum` and `maxnum`.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial, reduce

from anywarp.ir.builder import DELETED, Builder, rewrite
from anywarp.ir.module import Module
from anywarp.ir.types import F32, I32, I64, VOID, Int, bit_width
from anywarp.ir.values import FALSE, Instruction, Integer, Value, integer, real
from anywarp.passes.base import Pass, the_kernel
from anywarp.passes.intrinsics import stem_of
from anywarp.passes.utilities import HINT_INTRINSICS

SYNONYMS = {"fmuladd": "fma", "minimumnum": "minnum", "maximumnum": "maxnum"}


def _pick(predicate: str, builder: Builder, left: Value, right: Value) -> Value:
    return builder.select(builder.compare(predicate, left, right), left, right)


def _absolute(builder: Builder, value: Value, _: Value) -> Value:
    negated = builder.binary("sub", integer(value.type, 0), value)
    return builder.select(builder.compare("slt", value, 0), negated, value)


def _three_way(sign: str, builder: Builder, call: Instruction) -> Value:
    left, right = call.operands
    above, below = (builder.compare(sign + each, left, right) for each in ("gt", "lt"))
    # NVIDIA's Vulkan compiler would turn a difference back into the intrinsic, and then fail on it.
    return builder.binary(
        "xor", builder.resize(above, call.type), builder.resize(below, call.type, signed=True)
    )


def _overflowing(kind: str, builder: Builder, left: Value, right: Value) -> tuple[Value, Value]:
    is_signed, op = kind[0] == "s", kind[1:]
    result = builder.binary(op, left, right)
    if not is_signed and op != "mul":
        pair = (result, left) if op == "add" else (left, right)
        return result, builder.compare("ult", *pair)
    wide = Int(2 * bit_width(left.type))
    exact = builder.binary(
        op, builder.resize(left, wide, is_signed), builder.resize(right, wide, is_signed)
    )
    return result, builder.compare("ne", exact, builder.resize(result, wide, is_signed))


def _saturating(kind: str, builder: Builder, left: Value, right: Value) -> Value:
    result, overflows = _overflowing(kind, builder, left, right)
    bound: Value = integer(left.type, -1 if kind == "uadd" else 0)
    if kind[0] == "s":
        top = bit_width(left.type) - 1
        bound = builder.binary("xor", builder.binary("ashr", left, top), (1 << top) - 1)
    return builder.select(overflows, bound, result)


def _funnel(to_left: bool, builder: Builder, high: Value, low: Value, amount: Value) -> Value:
    bits = bit_width(high.type)
    if isinstance(amount, Integer):
        if not (by := amount.unsigned % bits):
            return high if to_left else low
        up = by if to_left else bits - by
        parts = builder.binary("shl", high, up), builder.binary("lshr", low, bits - up)
        return builder.binary("or", *parts)
    amount = builder.binary("urem", amount, bits)
    rest = builder.binary("sub", integer(high.type, bits - 1), amount)
    if to_left:
        low = builder.binary("lshr", builder.binary("lshr", low, 1), rest)
        return builder.binary("or", builder.binary("shl", high, amount), low)
    high = builder.binary("shl", builder.binary("shl", high, 1), rest)
    return builder.binary("or", high, builder.binary("lshr", low, amount))


def _reversed(unit: int, builder: Builder, value: Value) -> Value:
    """Reverses the order of pieces of `unit` bits."""
    own = bit_width(value.type)
    bits = max(1 << (own - 1).bit_length(), 8)
    result = builder.resize(value, Int(bits))
    while unit < bits:
        mask = sum(((1 << unit) - 1) << at for at in range(0, bits, 2 * unit))
        up = builder.binary("shl", builder.binary("and", result, mask), unit)
        down = builder.binary("and", builder.binary("lshr", result, unit), mask)
        result, unit = builder.binary("or", up, down), 2 * unit
    return builder.resize(builder.binary("lshr", result, bits - own), value.type)


def _words(builder: Builder, value: Value) -> list[Value]:
    starts = range(0, bit_width(value.type), 32)
    return [builder.resize(builder.binary("lshr", value, start), I32) for start in starts]


def _population(builder: Builder, value: Value) -> Value:
    counts: list[Value] = [builder.intrinsic("ctpop", word) for word in _words(builder, value)]
    return builder.resize(reduce(builder.add, counts), value.type)


def _leading_zeros(builder: Builder, value: Value, _: Value) -> Value:
    count: Value | None = None
    for word in (words := _words(builder, value)):
        own = builder.intrinsic("ctlz", word, FALSE)
        count = (
            builder.select(builder.compare("eq", word, 0), builder.add(count, 32), own)
            if count
            else own
        )
    assert count is not None
    return builder.resize(builder.add(count, bit_width(value.type) - 32 * len(words)), value.type)


def _trailing_zeros(builder: Builder, value: Value, _: Value) -> Value:
    below = builder.binary("and", builder.binary("xor", value, -1), builder.add(value, -1))
    return _population(builder, below)


def bits_of(builder: Builder, value: Value) -> Value:
    return builder.reinterpret(value, Int(bit_width(value.type)))


def _copy_sign(builder: Builder, magnitude: Value, sign: Value) -> Value:
    top = 1 << bit_width(sign.type) - 1
    kept = builder.binary("and", bits_of(builder, magnitude), top - 1)
    joined = builder.binary("or", kept, builder.binary("and", bits_of(builder, sign), top))
    return builder.cast("bitcast", joined, sign.type)


def _round(builder: Builder, value: Value) -> Value:
    under_half = real(value.type, 0.5 - (2**-25 if value.type == F32 else 2**-54))
    return builder.intrinsic(
        "trunc", builder.binary("fadd", value, _copy_sign(builder, under_half, value))
    )


def _round_to_even(builder: Builder, value: Value) -> Value:
    """Lavapipe's own is wrong for doubles."""
    if value.type == F32:
        return builder.intrinsic("rint", value)
    size, whole = builder.intrinsic("fabs", value), real(value.type, 2**52)
    rounded = builder.binary("fsub", builder.binary("fadd", size, whole), whole)
    has_fraction = builder.compare("olt", size, whole, op="fcmp")
    return builder.select(has_fraction, _copy_sign(builder, rounded, value), value)


def _propagating(stem: str, builder: Builder, left: Value, right: Value) -> Value:
    has_nan = builder.compare("uno", left, right, op="fcmp")
    return builder.select(
        has_nan, real(left.type, float("nan")), builder.intrinsic(stem, left, right)
    )


def _is_class(builder: Builder, value: Value, classes: Value) -> Value:
    assert isinstance(classes, Integer)
    width = bit_width(value.type)
    normal = 1 << {"half": 10, "bfloat": 7, "float": 23, "double": 52}[str(value.type)]
    sign = 1 << width - 1
    infinity = sign - normal
    quiet = infinity + normal // 2
    # Zero, subnormal, normal and infinite, each as its first bit pattern and the one past its last.
    positive = [(0, 1), (1, normal), (normal, infinity), (infinity, infinity + 1)]
    ranges = [
        [(infinity + 1 + s, quiet + s) for s in (0, sign)],
        [(quiet + s, sign + s) for s in (0, sign)],
    ]
    ranges += [[(sign + low, sign + past)] for low, past in reversed(positive)]
    ranges += [[each] for each in positive]
    bits = bits_of(builder, value)
    found: Value = FALSE
    for low, past in (
        each for i, own in enumerate(ranges) if classes.value >> i & 1 for each in own
    ):
        found = builder.binary(
            "or", builder.compare("ult", builder.add(bits, -low), past - low), found
        )
    return found


def _mask_pointer(builder: Builder, pointer: Value, mask: Value) -> Value:
    address = builder.cast("ptrtoint", pointer, I64)
    return builder.offset(
        pointer, builder.binary("sub", builder.binary("and", address, mask), address)
    )


_RULES: dict[str, Callable[..., Value]] = {
    **{
        s + name: partial(_pick, s + test)
        for s in "su"
        for name, test in (("min", "lt"), ("max", "gt"))
    },
    **{f"{kind}.sat": partial(_saturating, kind) for kind in ("sadd", "uadd", "ssub", "usub")},
    "abs": _absolute,
    "fshl": partial(_funnel, True),
    "fshr": partial(_funnel, False),
    "bswap": partial(_reversed, 8),
    "bitreverse": partial(_reversed, 1),
    "ctpop": _population,
    "ctlz": _leading_zeros,
    "cttz": _trailing_zeros,
    "copysign": _copy_sign,
    "round": _round,
    **dict.fromkeys(("rint", "nearbyint", "roundeven"), _round_to_even),
    "minimum": partial(_propagating, "minnum"),
    "maximum": partial(_propagating, "maxnum"),
    "is.fpclass": _is_class,
    "ptrmask": _mask_pointer,
    "canonicalize": lambda _, value: value,
}


def _expand(
    pairs: dict[Value, tuple[Value, Value]], builder: Builder, each: Instruction
) -> Value | None:
    stem = stem_of(each.callee_name)
    if each.op == "#dbg" or (each.type is VOID and each.callee_name.startswith(HINT_INTRINSICS)):
        return DELETED
    if each.op == "extractvalue" and each.operands[0] in pairs:
        return pairs[each.operands[0]][each.indices[0]]
    if stem.endswith(".with.overflow"):
        pairs[each] = _overflowing(stem[:4], builder, *each.operands)
        return DELETED
    if stem in ("scmp", "ucmp"):
        return _three_way(stem[0], builder, each)
    if stem in SYNONYMS:
        return builder.intrinsic(SYNONYMS[stem], *each.operands)
    return _RULES[stem](builder, *each.operands) if stem in _RULES else None


def _order_zeros(builder: Builder, call: Instruction) -> Value | None:
    if not (op := {"minnum": "or", "maxnum": "and"}.get(stem_of(call.callee_name))):
        return None
    left, right = call.operands
    merged = builder.binary(op, bits_of(builder, left), bits_of(builder, right))
    are_equal = builder.compare("oeq", left, right, op="fcmp")
    return builder.select(
        are_equal, builder.cast("bitcast", merged, call.type), builder.emit(call.copy())
    )


@dataclass(frozen=True)
class ExpandIntrinsics(Pass):
    """Needs `scalarize` first."""

    name = "plain-intrinsics"
    # Whether the target's own minimum and maximum take -0 to be less than +0, as CUDA's do.
    orders_zeros: bool = False

    def apply(self, module: Module) -> None:
        rewrite(module, the_kernel(module), partial(_expand, {}))
        if not self.orders_zeros:
            rewrite(module, the_kernel(module), _order_zeros)
