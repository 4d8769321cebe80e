"""rsqrt as a root and a division keeps a CPU's one divider busy for longer than all the rest of a
loop such as n-body's takes. AVX-512 has an estimate that a few multiply-adds bring within CUDA's
bound. The estimate is the same for a scalar as for a vector, so both engines still round alike."""

from __future__ import annotations

from dataclasses import dataclass

from anywarp.ir.builder import Builder, rewrite
from anywarp.ir.module import Module
from anywarp.ir.types import F32, F64, Int, Type, Vector, bit_width, intrinsic_suffix, scalar_of
from anywarp.ir.values import Instruction, Literal, Value, integer, real, undefined
from anywarp.passes.base import Pass
from anywarp.passes.utilities import remove_dead_code

# Named as an intrinsic, so that it is widened as one.
_RSQRT = "llvm.anywarp.rsqrt."
# (1 / sqrt(1 - e) - 1) / e, to as many terms as an estimate of 14 bits needs.
_SERIES: dict[Type, tuple[float, ...]] = {F32: (1 / 2,), F64: (1 / 2, 3 / 8, 5 / 16, 35 / 128)}


def approximated_root(division: Instruction) -> Value | None:
    """The argument of the library's rsqrt, whose division is marked as approximate."""
    if division.op != "fdiv" or "arcp" not in division.flags or division.type not in _SERIES:
        return None
    one, root = division.operands
    if not isinstance(root, Instruction) or not root.callee_name.startswith("llvm.sqrt."):
        return None
    return root.operands[0] if one == Literal(root.type, "1.000000e+00") else None


def _name(builder: Builder, division: Instruction) -> Value | None:
    if (argument := approximated_root(division)) is None:
        return None
    call = builder.call(_RSQRT + intrinsic_suffix(argument.type), argument.type, argument)
    builder.module.functions[call.callee_name].attributes = ["nounwind", "memory(none)"]
    return call


@dataclass(frozen=True)
class NameReciprocalRoots(Pass):
    """Makes one operation of the library's rsqrt."""

    name = "name-rsqrt"
    has_estimate: bool = True

    def apply(self, module: Module) -> None:
        if not module.uses("llvm.sqrt.f32", "llvm.sqrt.f64"):
            return
        for function in module.definitions("arcp"):
            if self.has_estimate:
                rewrite(module, function, _name)
                remove_dead_code(module, function)
            # The back end would use an estimate of its own, a coarser one and only for vectors.
            for each in function.instructions():
                each.flags = tuple(flag for flag in each.flags if flag != "arcp")


def _estimate(builder: Builder, x: Value) -> Value:
    if not isinstance(x.type, Vector):
        return builder.extract(_estimate(builder, builder.splat(x, 4)), 0)
    count, bits = x.type.count, bit_width(x.type.element)
    register = next((size for size in (128, 256) if size >= count * bits), 512)
    step = register // bits
    name = f"llvm.x86.avx512.rsqrt14.{'ps' if bits == 32 else 'pd'}.{register}"
    whole: Value = undefined(x.type)
    for start in range(0, count, step):
        part = builder.shuffle(x, [min(start + lane, count - 1) for lane in range(step)])
        part = builder.call(name, part.type, part, part, integer(Int(max(step, 8)), -1))
        repeated = builder.shuffle(part, [lane % step for lane in range(count)])
        lanes = [lane + count * (lane < start) for lane in range(count)]
        whole = builder.shuffle(repeated, lanes, whole)
    return whole


def _refine(builder: Builder, call: Instruction) -> Value | None:
    if not call.callee_name.startswith(_RSQRT):
        return None
    (x,), type_ = call.operands, call.type
    estimate = _estimate(builder, x)
    root = builder.unary("fneg", builder.binary("fmul", x, estimate))
    error = builder.intrinsic("fma", root, estimate, real(type_, 1))
    *terms, last = (real(type_, term) for term in _SERIES[scalar_of(type_)])
    series: Value = last
    for term in reversed(terms):
        series = builder.intrinsic("fma", series, error, term)
    better = builder.intrinsic("fma", builder.binary("fmul", series, estimate), error, estimate)
    # At zero and infinity the estimate is exact, and the error is NaN.
    return builder.select(builder.compare("ord", error, error, op="fcmp"), better, estimate)


@dataclass(frozen=True)
class EstimateReciprocalRoots(Pass):
    name = "estimate-rsqrt"

    def apply(self, module: Module) -> None:
        names = [name for name in module.functions if name.startswith(_RSQRT)]
        for function in module.definitions(_RSQRT) if names else ():
            rewrite(module, function, _refine)
        for name in names:
            del module.functions[name]
