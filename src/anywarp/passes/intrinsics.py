"""LLVM's intrinsics that work on each element of a vector by itself."""

from __future__ import annotations

import re
from functools import cache

from anywarp.ir.builder import Builder
from anywarp.ir.types import Struct, Type, Vector, scalar_of
from anywarp.ir.values import Instruction, Value

_ELEMENTWISE = frozenset(
    """fma fmuladd fabs sqrt floor ceil trunc rint nearbyint round roundeven copysign canonicalize
    minnum maxnum minimum maximum minimumnum maximumnum is.fpclass fptosi.sat fptoui.sat
    smin smax umin umax abs ctpop ctlz cttz bswap bitreverse fshl fshr scmp ucmp
    sadd.sat uadd.sat ssub.sat usub.sat sadd.with.overflow uadd.with.overflow ssub.with.overflow
    usub.with.overflow smul.with.overflow umul.with.overflow anywarp.rsqrt""".split()
)
# Their last argument is an option, the same for every element.
_WITH_OPTION = ("abs", "ctlz", "cttz", "is.fpclass")
_OVERLOAD = re.compile(r"\.(?:v\d+)?((?:i|f|bf|p)\d+)(?=\.|$)")


@cache
def stem_of(name: str) -> str:
    """`fma` for `llvm.fma.f32`; empty for anything but an intrinsic."""
    return _OVERLOAD.sub("", name[5:]) if name.startswith("llvm.") else ""


def is_elementwise(name: str) -> bool:
    return stem_of(name) in _ELEMENTWISE


def data_operands(call: Instruction) -> list[Value]:
    return call.operands[:-1] if stem_of(call.callee_name) in _WITH_OPTION else call.operands


def _resized(type_: Type, count: int | None) -> Type:
    if isinstance(type_, Struct):
        return Struct(tuple(_resized(member, count) for member in type_.fields))
    return Vector(count, scalar_of(type_)) if count else scalar_of(type_)


def call_like(
    builder: Builder, call: Instruction, operands: list[Value], count: int | None
) -> Instruction:
    """The same intrinsic for vectors of `count` elements, or for scalars."""
    name = _OVERLOAD.sub(rf".v{count}\1" if count else r".\1", call.callee_name)
    result = builder.call(name, _resized(call.type, count), *operands)
    result.flags = call.flags
    return result
