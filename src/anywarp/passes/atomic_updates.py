"""What atomic operations compute, for code that does them with plain arithmetic."""

from __future__ import annotations

from anywarp.ir.builder import Builder
from anywarp.ir.values import Instruction, Value

_EXTREMES = {"min": "slt", "max": "sgt", "umin": "ult", "umax": "ugt"}
_FLOAT_EXTREMES = {"fmin": "minnum", "fmax": "maxnum", "fminimum": "minimum", "fmaximum": "maximum"}


def updated(builder: Builder, operation: str, old: Value, given: Value) -> Value:
    """What an atomicrmw stores."""
    if operation in _EXTREMES:
        return builder.select(builder.compare(_EXTREMES[operation], old, given), old, given)
    if operation in _FLOAT_EXTREMES:
        return builder.intrinsic(_FLOAT_EXTREMES[operation], old, given)
    if operation == "nand":
        return builder.binary("xor", builder.binary("and", old, given), -1)
    if operation == "uinc_wrap":
        return builder.select(builder.compare("ult", old, given), builder.add(old, 1), 0)
    if operation == "udec_wrap":
        less = builder.add(old, -1)
        return builder.select(builder.compare("ult", less, given), less, given)
    return given if operation == "xchg" else builder.binary(operation, old, given)


def update_plainly(builder: Builder, atomic: Instruction, address: Value, *values: Value) -> Value:
    old = builder.load(atomic.accessed_type, address)
    if atomic.op == "atomicrmw":
        builder.store(updated(builder, atomic.predicate, old, values[0]), address)
        return old
    matches = builder.compare("eq", old, values[0])
    builder.store(builder.select(matches, values[1], old), address)
    return builder.assemble(atomic.type, [old, matches])
