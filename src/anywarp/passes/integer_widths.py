"""LLVM's optimiser invents integers of any width, and programs use __int128. Most targets have 8,
16, 32 and 64 bits, and truth values that are not numbers.

Any other integer becomes limbs: one of 32 or 64 bits, or several of 64, lowest first. The bits
above its own width are zero.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import reduce
from itertools import pairwise

from anywarp.errors import ELSEWHERE, UnsupportedError
from anywarp.ir.builder import DELETED, Builder, rewrite
from anywarp.ir.cfg import reverse_postorder
from anywarp.ir.debug_info import source_location
from anywarp.ir.module import Module
from anywarp.ir.types import I1, I8, I32, I64, Int, Type, bit_width
from anywarp.ir.values import DIVISION_OPS, INTEGER_OPS, Instruction, Integer, Value, integer
from anywarp.passes.base import Pass, the_kernel
from anywarp.passes.utilities import alignment_at, remove_dead_code, remove_unreachable_blocks

Limbs = list[Value]
_BITWISE, _SHIFTS = ("and", "or", "xor"), ("shl", "lshr", "ashr")


def _is_odd(type_: Type) -> bool:
    return isinstance(type_, Int) and type_.bits not in (1, 8, 16, 32, 64)


def _limb_types(type_: Type) -> list[Type]:
    if not _is_odd(type_):
        return [type_]
    return [I32] if bit_width(type_) < 32 else [I64] * -(-bit_width(type_) // 64)


def _spare_bits(type_: Type) -> int:
    return sum(map(bit_width, _limb_types(type_))) - bit_width(type_)


def _long_division(builder: Builder, each: Instruction) -> Value | None:
    """Leaves only operations that are simple to split."""
    if each.op not in DIVISION_OPS or (bits := bit_width(each.type)) <= 64:
        return None
    zero, is_signed = integer(each.type, 0), each.op[0] == "s"
    signs = [builder.binary("ashr", v, bits - 1) if is_signed else zero for v in each.operands]

    def flip(value: Value, sign: Value) -> Value:
        return (
            builder.binary("sub", builder.binary("xor", value, sign), sign) if is_signed else value
        )

    dividend, divisor = map(flip, each.operands, signs)

    def step(left: Value, quotient: Value, rest: Value) -> tuple[Value, list[Value]]:
        overflows = builder.compare("slt", rest, 0)
        rest = builder.binary(
            "or", builder.binary("shl", rest, 1), builder.binary("lshr", quotient, bits - 1)
        )
        fits = builder.binary("or", overflows, builder.compare("uge", rest, divisor))
        quotient = builder.binary(
            "or", builder.binary("shl", quotient, 1), builder.resize(fits, each.type)
        )
        rest = builder.select(fits, builder.binary("sub", rest, divisor), rest)
        return builder.compare("ne", left, 1), [builder.add(left, -1), quotient, rest]

    _, quotient, rest = builder.repeat(step, integer(I32, bits), dividend, zero)
    if each.op[1:] == "rem":
        return flip(rest, signs[0])
    return flip(quotient, builder.binary("xor", signs[0], signs[1]))


class _Splitter:
    def __init__(self) -> None:
        self.known: dict[Value, Limbs] = {}
        self.phis: list[tuple[Instruction, list[Instruction]]] = []
        self.replaced: dict[Value, Value] = {}
        self.builder: Builder

    def limbs(self, value: Value) -> Limbs:
        if not _is_odd(value.type):
            return [value]
        if value in self.known:
            return self.known[value]
        number = value.unsigned if isinstance(value, Integer) else 0
        return [integer(t, number >> 64 * i) for i, t in enumerate(_limb_types(value.type))]

    def rule(self, builder: Builder, each: Instruction) -> Value | None:
        if not any(_is_odd(value.type) for value in (each, *each.operands)):
            return None
        self.builder = builder
        result = self._split(each)
        if _is_odd(each.type):
            self.known[each] = result
        elif result:
            self.replaced[each] = result[0]
            return result[0]
        return DELETED

    def _split(self, each: Instruction) -> Limbs:
        builder, op = self.builder, each.op
        if op == "phi":
            self.phis.append(
                (each, [Instruction("phi", type_) for type_ in _limb_types(each.type)])
            )
            return [builder.emit(phi) for phi in self.phis[-1][1]]
        if op in ("load", "store") and "atomic" not in each.flags:
            return self._access(each)
        if op in ("trunc", "zext", "sext", "freeze"):
            return self._resize(each.operands[0], each.type, op == "sext")
        if op == "select":
            pairs = zip(*map(self.limbs, each.operands[1:]), strict=True)
            return [builder.select(each.operands[0], *pair) for pair in pairs]
        is_signed = (
            op in ("ashr", "sdiv", "srem", "sitofp", "getelementptr") or each.predicate[:1] == "s"
        )
        operands = [self._signed(v) if is_signed else self.limbs(v) for v in each.operands]
        if op == "icmp":
            return [self._compare(each.predicate, *operands)]
        if all(len(limbs) == 1 for limbs in operands) and len(types := _limb_types(each.type)) == 1:
            copy = each.copy([limbs[0] for limbs in operands])
            copy.type, copy.flags = types[0], ()
            return self._masked([builder.emit(copy)], each.type)
        if op in INTEGER_OPS:
            return self._masked(self._arithmetic(op, *operands), each.type)
        raise UnsupportedError(
            f"'{op}' on an integer of more than 64 bits",
            source_location(builder.module, each),
            ELSEWHERE,
        )

    def _masked(self, limbs: Limbs, type_: Type) -> Limbs:
        if not (spare := _spare_bits(type_)):
            return limbs
        mask = (1 << bit_width(limbs[-1].type) - spare) - 1
        return [*limbs[:-1], self.builder.binary("and", limbs[-1], mask)]

    def _signed(self, value: Value) -> Limbs:
        *low, top = self.limbs(value)
        if spare := _spare_bits(value.type):
            top = self.builder.binary("ashr", self.builder.binary("shl", top, spare), spare)
        return [*low, top]

    def _resize(self, value: Value, type_: Type, is_signed: bool) -> Limbs:
        builder, types = self.builder, _limb_types(type_)
        limbs = self._signed(value) if is_signed else self.limbs(value)
        kept = [builder.resize(*pair, is_signed) for pair in zip(limbs, types, strict=False)]
        fill = (
            builder.binary("ashr", kept[-1], 63)
            if is_signed and len(types) > 1
            else integer(I64, 0)
        )
        return self._masked(kept + [fill] * (len(types) - len(kept)), type_)

    def _access(self, access: Instruction) -> Limbs:
        builder, type_ = self.builder, access.accessed_type
        stored = self.limbs(access.operands[0]) if access.op == "store" else None
        limbs: Limbs = [integer(each, 0) for each in _limb_types(type_)]
        offset, size = 0, (bit_width(type_) + 7) // 8
        while offset < size:
            piece = Int(8 * min(8, 1 << (size - offset).bit_length() - 1))
            address, align = (
                builder.offset(access.address, offset),
                alignment_at(access.align or 1, offset),
            )
            index, shift = offset // 8, offset % 8 * 8
            if stored:
                bits = builder.resize(builder.binary("lshr", stored[index], shift), piece)
                builder.store(bits, address, align).flags = access.flags
            else:
                (read := builder.load(piece, address, align)).flags = access.flags
                placed = builder.binary("shl", builder.resize(read, limbs[index].type), shift)
                limbs[index] = builder.binary("or", placed, limbs[index])
            offset += piece.size
        return [] if stored else self._masked(limbs, type_)

    def _compare(self, predicate: str, left: Limbs, right: Limbs) -> Value:
        builder, result = self.builder, None
        for index, pair in enumerate(zip(left, right, strict=True)):
            is_top = index == len(left) - 1
            own = builder.compare(predicate if is_top else predicate.replace("s", "u"), *pair)
            result = builder.select(builder.compare("eq", *pair), result, own) if result else own
        assert result is not None
        return result

    def _arithmetic(self, op: str, left: Limbs, right: Limbs) -> Limbs:
        if op in _BITWISE:
            return [self.builder.binary(op, *pair) for pair in zip(left, right, strict=True)]
        if op in _SHIFTS:
            return self._shift(op, left, right[0])
        return self._multiply(left, right) if op == "mul" else self._carrying(op, left, right)

    def _carrying(self, op: str, left: Limbs, right: Limbs) -> Limbs:
        builder, result = self.builder, []
        carry: Value = integer(I64, 0)
        order = "ult" if op == "add" else "ugt"
        for first, second in zip(left, right, strict=True):
            partial = builder.binary(op, first, second)
            result.append(builder.binary(op, partial, carry))
            wraps = (
                builder.compare(order, partial, first),
                builder.compare(order, result[-1], partial),
            )
            carry = builder.resize(builder.binary("or", *wraps), I64)
        return result

    def _high_product(self, left: Value, right: Value) -> Value:
        builder = self.builder

        def halves(value: Value) -> tuple[Value, Value]:
            return builder.binary("and", value, 0xFFFFFFFF), builder.binary("lshr", value, 32)

        (a, b), (c, d) = halves(left), halves(right)
        low, high = halves(builder.add(builder.mul(b, c), halves(builder.mul(a, c))[1]))
        carried = halves(builder.add(builder.mul(a, d), low))[1]
        return builder.add(builder.add(builder.mul(b, d), high), carried)

    def _multiply(self, left: Limbs, right: Limbs) -> Limbs:
        zero, count, rows = integer(I64, 0), len(left), []
        for place, factor in enumerate(left):
            for product, start in ((self.builder.mul, place), (self._high_product, place + 1)):
                if factor != zero and start < count:
                    row = (
                        zero if each == zero else product(factor, each)
                        for each in right[: count - start]
                    )
                    rows.append([*[zero] * start, *row])
        return reduce(lambda a, b: self._carrying("add", a, b), rows or [left])

    def _shift(self, op: str, limbs: Limbs, amount: Value) -> Limbs:
        builder, count, is_left = self.builder, len(limbs), op == "shl"
        fill = builder.binary("ashr", limbs[-1], 63) if op == "ashr" else integer(I64, 0)
        # Bits come from the limbs later in this list.
        source = [*(limbs[::-1] if is_left else limbs), *[fill] * (count + 1)]
        toward, back = ("shl", "lshr") if is_left else ("lshr", "shl")
        bits: Value
        rest: Value
        if isinstance(amount, Integer):
            source, by = source[min(amount.unsigned // 64, count) :], amount.unsigned % 64
            bits, rest = integer(I64, by), integer(I64, 63 - by)
        else:
            whole, options = builder.binary("lshr", amount, 6), source
            for skipped in range(1, count):
                chosen = builder.compare("eq", whole, skipped)
                source = [
                    builder.select(chosen, options[i + skipped], source[i])
                    for i in range(count + 1)
                ]
            bits = builder.binary("and", amount, 63)
            rest = builder.binary("xor", bits, 63)
        result = []
        for own, later in pairwise(source[: count + 1]):
            entering = builder.binary(back, builder.binary(back, later, 1), rest)
            result.append(builder.binary("or", builder.binary(toward, own, bits), entering))
        return result[::-1] if is_left else result


def _truth_values(builder: Builder, each: Instruction) -> Value | None:
    op, first = each.op, each.operands[0] if each.operands else each
    if op == "store" and first.type == I1:
        builder.store(builder.select(first, integer(I8, 1), 0), each.address).flags = each.flags
        return DELETED
    if each.type == I1 and op in ("load", "trunc"):
        if op == "load":
            (first := builder.load(I8, first)).flags = each.flags
        return builder.compare("ne", builder.binary("and", first, 1), 0)
    if first.type != I1 or op in (*_BITWISE, "select", "phi", "br", "freeze", "call"):
        return None
    is_signed = op in ("sext", "sitofp", "ashr", "sdiv", "srem") or each.predicate[:1] == "s"
    type_ = each.type if op in ("zext", "sext") else I32
    numbers = [builder.select(v, integer(type_, -1 if is_signed else 1), 0) for v in each.operands]
    if op in ("zext", "sext"):
        return numbers[0]
    copy = builder.emit(each.copy(numbers))
    if op not in INTEGER_OPS:
        return copy
    copy.type, copy.flags = I32, ()
    return builder.compare("ne", builder.binary("and", copy, 1), 0)


@dataclass(frozen=True)
class LegalizeIntegers(Pass):
    """Needs `plain-intrinsics` first, and no switch."""

    name = "integer-widths"

    def apply(self, module: Module) -> None:
        kernel, splitter = the_kernel(module), _Splitter()
        if any(_is_odd(v.type) for each in kernel.instructions() for v in (each, *each.operands)):
            rewrite(module, kernel, _long_division)
            remove_unreachable_blocks(kernel)
            kernel.blocks = reverse_postorder(kernel.entry)
            rewrite(module, kernel, splitter.rule)
            for old, phis in splitter.phis:
                for index, phi in enumerate(phis):
                    phi.operands = [splitter.limbs(operand)[index] for operand in old.operands]
                    phi.blocks = list(old.blocks)
            kernel.replace_uses(splitter.replaced)
            remove_dead_code(module, kernel)
        rewrite(module, kernel, _truth_values)
