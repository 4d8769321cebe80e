"""cvt, between every two types."""

from __future__ import annotations

from anywarp.ir.types import F32, F64, Int, intrinsic_suffix
from anywarp.passes.ptx.reals import ROUNDINGS, Format
from anywarp.passes.ptx.step import WORD, Kind, Step, lowers
from anywarp.passes.ptx.terms import Term

_TO_WHOLE = {"rni": "roundeven", "rzi": "trunc", "rmi": "floor", "rpi": "ceil"}
_LARGEST = {"f": 65504.0, "bf": float.fromhex("0x1.fep127")}


def _pack_integers(step: Step, to: Kind, source: Kind) -> Term:
    step.need("sat")
    high, low = (x.saturated(to.bits, to.signed).to(32) for x in step.sources(source, source))
    mask = (1 << to.bits) - 1
    packed = (high & mask) << to.bits | low & mask
    return packed | step.read(3, WORD) << 2 * to.bits if step.take("b32") else packed


def _to_integer(step: Step, x: Term, to: Kind) -> Term:
    step.take("sat")
    x = x.intrinsic(_TO_WHOLE[step.need(*_TO_WHOLE)])
    bits = max(to.bits, 32)
    name = f"llvm.fpto{'us'[to.signed]}i.sat.i{bits}.{intrinsic_suffix(x.value.type)}"
    whole = step.call(name, Int(bits), x).with_sign(to.signed)
    whole = whole.saturated(to.bits, to.signed).to(to.bits)
    return x.is_nan().pick(whole.like(1 << to.bits - 1), whole) if x.bits == 64 else whole


def _from_integer(step: Step, x: Term, to: Kind, rounding: str) -> Term:
    type_ = F32 if to.type == F32 else F64
    if rounding == "rn" or to.is_narrow or x.bits < to.bits:
        return x.cast("sitofp" if x.signed else "uitofp", type_)
    source = "u" * (not x.signed) + ("int" if x.bits == 32 else "ll")
    return step.call(f"__{source}2{type_}_{ROUNDINGS[rounding]}", type_, x)


def _from_real(step: Step, x: Term, to: Kind, rounding: str) -> Term:
    if whole := step.take(*_TO_WHOLE):
        x = x.intrinsic(_TO_WHOLE[whole])
    if to.type != F32:
        return x if to.is_narrow else x.cast("fpext", F64)
    if rounding == "rn" or x.value.type == F32:
        return x.cast("fptrunc", F32)
    return step.call(f"__double2float_{ROUNDINGS[rounding]}", F32, x)


def _to_tensor_float(step: Step, x: Term) -> Term:
    step.need("rna")
    return (abs(x) < float("inf")).pick(x.as_bits() + 0x1000, x.as_bits()) & ~0x1FFF


@lowers("cvt")
def _convert(step: Step) -> Term:
    to, source = step.kind(), step.kind()
    if step.take("pack"):
        step.require(not to.is_real and not source.is_real)
        return _pack_integers(step, to, source)
    if not to.is_real and not source.is_real:
        x = step.read(1, source)
        x = x.saturated(to.bits, to.signed) if step.take("sat") else x
        return x.to(to.bits).with_sign(to.signed)
    step.require(source.lanes == 1 and source.family != "tf")
    flushes = bool(step.take("ftz"))
    reading, writing = (Format(step, k, flushes and k.type == F32) for k in (source, to))
    lanes = [reading.read(index)[0] for index in range(to.lanes, 0, -1)]
    if not to.is_real:
        return _to_integer(step, lanes[0], to)
    if to.family == "tf":
        step.require(source.type == F32)
        return _to_tensor_float(step, lanes[0])
    rounding = step.take(*ROUNDINGS) or "rn"
    lanes = [
        (_from_real if source.is_real else _from_integer)(step, x, to, rounding) for x in lanes
    ]
    if to.is_narrow and step.take("satfinite"):
        most = lanes[0].like(_LARGEST[to.family])
        lanes = [(abs(x) > most).pick(most.intrinsic("copysign", x), x) for x in lanes]
    return writing.pack(lanes, rounding)
