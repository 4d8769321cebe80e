"""CUDA's arithmetic rounds correctly and keeps subnormals. Graphics drivers promise neither."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

from anywarp.ir import llvm
from anywarp.ir.builder import Builder, rewrite
from anywarp.ir.module import Module
from anywarp.ir.types import F32, F64, I32, intrinsic_suffix
from anywarp.ir.values import FLOAT_OPS, Instruction, Literal, Value, real
from anywarp.passes.base import Pass, the_kernel
from anywarp.passes.intrinsics import stem_of
from anywarp.passes.libraries import link_libraries
from anywarp.passes.narrow_floats import made_odd
from anywarp.passes.plain_intrinsics import SYNONYMS, bits_of
from anywarp.passes.primitives import PREFIX
from anywarp.passes.reciprocal_roots import approximated_root
from anywarp.passes.utilities import remove_dead_code

_SMALLEST_NORMAL, _SMALLEST = 2.0**-126, 2.0**-149
# Rounding these to double first never changes the float that they give.
_THROUGH_DOUBLE = FLOAT_OPS | {"fpext", "fcmp", "fma", "sqrt", "floor", "ceil"}
_THROUGH_DOUBLE |= {"minnum", "maxnum", "minimum", "maximum"}


def _operation(each: Instruction) -> str:
    stem = stem_of(each.callee_name)
    return SYNONYMS.get(stem, stem) or each.op


def _is_approximate(each: Instruction) -> bool:
    return not {"arcp", "afn", "fast"}.isdisjoint(each.flags)


def _estimate_in_range(builder: Builder, division: Instruction, argument: Value) -> Value:
    """A GPU's estimate of a reciprocal root takes a subnormal for zero."""
    is_small = builder.compare("olt", argument, real(F32, _SMALLEST_NORMAL), op="fcmp")

    def scaled(value: Value, factor: float) -> Value:
        return builder.select(is_small, builder.binary("fmul", value, real(F32, factor)), value)

    root = builder.intrinsic("sqrt", scaled(argument, 2.0**24))
    return scaled(builder.emit(division.copy([division.operands[0], root])), 2.0**12)


def _in_doubles(builder: Builder, operation: str, operands: list[Value]) -> Value:
    wide = [builder.cast("fpext", each, F64) for each in operands]
    if operation == "sqrt":
        return builder.cast("fptrunc", builder.intrinsic(operation, *wide), F32)
    return builder.cast("fptrunc", builder.binary(operation, wide[0], wide[1]), F32)


@dataclass(frozen=True)
class RoundCorrectly(Pass):
    """Takes division and roots, or else fused multiply-add, from the library."""

    name = "exact-rounding"
    fuses: bool = False
    # Whether the target is quick with doubles, and rounds their quotients and roots correctly.
    through_doubles: bool = False

    def apply(self, module: Module) -> None:
        kernel, wanted = the_kernel(module), ("fma",) if self.fuses else ("fdiv", "sqrt")
        users = kernel.users()

        def call(builder: Builder, each: Instruction) -> Value | None:
            operation = _operation(each)
            if operation not in wanted or each.type not in (F32, F64):
                return None
            if (
                each.type == F32
                and not (self.fuses or self.through_doubles)
                and (argument := approximated_root(each))
            ):
                return _estimate_in_range(builder, each, argument)
            # The library marks the division of its rsqrt so.
            serves_estimates = all(u.op == "fdiv" and _is_approximate(u) for u in users[each])
            if each.type == F32 and not self.fuses:  # noqa: SIM102
                if _is_approximate(each) or (operation == "sqrt" and serves_estimates):
                    return None
            if self.through_doubles:
                return _in_doubles(builder, operation, each.operands) if each.type == F32 else None
            name = f"{PREFIX}exact_{operation}_{intrinsic_suffix(each.type)}"
            return builder.call(name, each.type, *each.operands)

        rewrite(module, kernel, call)
        if any(name.startswith(PREFIX + "exact_") for name in module.functions):
            native = llvm.lower(module)
            link_libraries(native, ("rounding",))
            llvm.keep_only(native, llvm.generic_machine(), {kernel.name})
            llvm.run(native, llvm.generic_machine(), "always_inliner", "global_dead_code_eliminate")
            module.become(llvm.lift(native))


def _widened(builder: Builder, value: Value) -> Value:
    if isinstance(value, Literal):
        return Literal(F64, value.text)
    bits = bits_of(builder, value)
    magnitude = builder.binary("and", bits, 0x7FFFFFFF)
    small = builder.binary("fmul", builder.cast("uitofp", magnitude, F64), real(F64, _SMALLEST))
    signed = builder.intrinsic("copysign", small, plain := builder.cast("fpext", value, F64))
    return builder.select(builder.compare("ult", magnitude, 1 << 23), signed, plain)


def _rounded(builder: Builder, value: Value) -> Value:
    """The nearest float, as a double."""
    size, plain = builder.intrinsic("fabs", value), builder.cast("fptrunc", value, F32)
    # Beside this, a double's last bit weighs as much as a subnormal float's.
    lift = real(F64, _SMALLEST * 2**52)
    small = builder.binary("fsub", builder.binary("fadd", size, lift), lift)
    is_small = builder.compare("olt", size, real(F64, _SMALLEST_NORMAL), op="fcmp")
    signed = builder.intrinsic("copysign", small, value)
    return builder.select(is_small, signed, builder.cast("fpext", plain, F64))


def _narrowed(builder: Builder, rounded: Value) -> Value:
    size, plain = builder.intrinsic("fabs", rounded), builder.cast("fptrunc", rounded, F32)
    steps = builder.cast("fptoui", builder.binary("fmul", size, real(F64, 1 / _SMALLEST)), I32)
    small = builder.intrinsic("copysign", builder.cast("bitcast", steps, F32), plain)
    return builder.select(
        builder.compare("olt", size, real(F64, _SMALLEST_NORMAL), op="fcmp"), small, plain
    )


def _through_double(known: dict[Value, Value], builder: Builder, each: Instruction) -> Value | None:
    operation, first = _operation(each), each.operands[0] if each.operands else each
    narrows = operation == "fptrunc" and each.type == F32
    if not narrows and (first.type != F32 or operation not in _THROUGH_DOUBLE):
        return None
    operands = [first] if narrows else [known.get(v) or _widened(builder, v) for v in each.operands]
    if operation == "fpext":
        return operands[0]
    if operation == "fcmp":
        return builder.emit(each.copy(operands))
    if operation == "fma":
        product, addend = builder.binary("fmul", operands[0], operands[1]), operands[2]
        exact = made_odd(builder, builder.binary("fadd", product, addend), product, addend)
    elif each.op == "call":
        exact = builder.intrinsic(operation, *operands)
    else:
        exact = first if narrows else builder.binary(operation, operands[0], operands[1])
    known[each] = _rounded(builder, exact)
    return _narrowed(builder, known[each])


@dataclass(frozen=True)
class KeepSubnormals(Pass):
    """Computes floats as doubles, whose range holds every float."""

    name = "keep-subnormals"

    def apply(self, module: Module) -> None:
        rewrite(module, the_kernel(module), partial(_through_double, {}))
        remove_dead_code(module, the_kernel(module))
