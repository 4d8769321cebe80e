"""What a rule sees of one instruction: its modifiers and its operands.

A rule takes each modifier and operand that it understands. One that is left over is an error, so
an unknown variant can never pass for a known one.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from anywarp.ir.builder import Builder
from anywarp.ir.types import F32, F64, I32, Int, Type
from anywarp.ir.values import Value, integer, real
from anywarp.passes.primitives import PREFIX
from anywarp.passes.ptx.special_registers import special_register
from anywarp.passes.ptx.syntax import Compound, Name, Number, Operand, PtxError, Scope, Statement
from anywarp.passes.ptx.terms import Term, joined, split
from anywarp.passes.thread_state import thread_variable

_KIND = re.compile(r"([bsu])(1|2|4|8|16|32|64|128)|(f)(32|64)|(b?f)(16)(x2)?|(tf)(32)|pred")
_WORDS_ONLY = re.compile(r"shf|prmt|lop3|bmsk|szext|fns|dp[24]a|m(ul|ad)24|v(?!ote)\w+")
# These have one rule for integers and reals.
_ANY_TYPE = frozenset("mov ld ldu st atom red cvt set setp selp slct shfl mma".split())


@dataclass(frozen=True)
class Kind:
    """A PTX type. A pair such as f16x2 has two lanes of 16 bits."""

    family: str
    lane_bits: int
    lanes: int = 1

    @staticmethod
    def named(name: str) -> Kind | None:
        if not (found := _KIND.fullmatch(name)):
            return None
        family, bits, *pair = [each for each in found.groups() if each] or ["b", "1"]
        return Kind(family, int(bits), 1 + len(pair))

    @property
    def bits(self) -> int:
        return self.lane_bits * self.lanes

    @property
    def signed(self) -> bool:
        return self.family == "s"

    @property
    def is_real(self) -> bool:
        return self.family.endswith("f")

    @property
    def is_narrow(self) -> bool:
        """A floating-point type that stays an integer in the IR."""
        return self.is_real and self.lane_bits == 16

    @property
    def type(self) -> Type:
        if self.family == "f" and not self.is_narrow:
            return F32 if self.bits == 32 else F64
        return Int(self.bits)


PREDICATE, WORD, DOUBLE_WORD = Kind("b", 1), Kind("u", 32), Kind("u", 64)


def _takes(opcode: str, kind: Kind) -> bool:
    if _WORDS_ONLY.fullmatch(opcode):
        return kind.bits == 32 and not kind.is_real
    if kind.family == "tf":
        return opcode in ("cvt", "mma")
    if kind.is_real:
        return opcode in REAL_RULES or opcode in _ANY_TYPE
    return kind != PREDICATE or opcode != "set"


@dataclass(frozen=True)
class Register:
    address: Value
    bits: int
    is_signed_constant: bool = False


@dataclass(frozen=True)
class Registers:
    declared: Mapping[tuple[Scope, str], Register]
    lasting: Mapping[str, int]


class Step:
    def __init__(self, builder: Builder, statement: Statement, registers: Registers) -> None:
        self.builder, self.statement, self.registers = builder, statement, registers
        self.opcode, self.modifiers = statement.opcode, list(statement.modifiers)
        self.count = len(statement.operands)
        self._unused = set(range(self.count))

    def refuse(self, part: str = "") -> PtxError:
        text = re.sub(r"\$(\d)", r"%\1", self.statement.text)
        return PtxError(f"{part and part + ' in '}the PTX instruction '{text}'")

    def require(self, condition: object) -> None:
        if not condition:
            raise self.refuse()

    def finish(self) -> None:
        if self.modifiers:
            raise self.refuse("." + self.modifiers[0])
        self.require(not self._unused)

    def take(self, *options: str) -> str:
        """The first modifier that is one of these, or the empty string."""
        found = next((each for each in self.modifiers if each in options), "")
        if found:
            self.modifiers.remove(found)
        return found

    def need(self, *options: str) -> str:
        self.require(found := self.take(*options))
        return found

    def ignore(self, pattern: str) -> None:
        self.modifiers = [each for each in self.modifiers if not re.fullmatch(pattern, each)]

    def kind(self) -> Kind:
        """The next type among the modifiers."""
        for each in self.modifiers:
            if kind := Kind.named(each):
                if not _takes(self.opcode, kind):
                    raise self.refuse(f".{each}")
                self.modifiers.remove(each)
                return kind
        raise self.refuse()

    def operand(self, which: int | Operand) -> Operand:
        if not isinstance(which, int):
            return which
        self.require(-self.count <= which < self.count)
        self._unused.discard(which % self.count)
        return self.statement.operands[which]

    def elements(self, which: int | Operand, op: str = "{") -> tuple[Operand, ...]:
        """The parts of `{a, b}` or of `a|b`; a plain operand is its own only part."""
        operand = self.operand(which)
        return operand.parts if isinstance(operand, Compound) and operand.op == op else (operand,)

    def constant(self, value: int, bits: int = 32) -> Term:
        return Term(self.builder, integer(Int(bits), value))

    def call(self, name: str, result: Type, *arguments: Term | int) -> Term:
        values = (integer(I32, a) if isinstance(a, int) else a.value for a in arguments)
        return Term(self.builder, self.builder.call(name, result, *values))

    def own(self, stem: str, result: Type, *arguments: Term | int) -> Term:
        """Calls a primitive, or one of the device library's own functions."""
        return self.call(PREFIX + stem, result, *arguments)

    def _register(self, name: str) -> Register | None:
        scope = self.statement.scope
        for depth in range(len(scope), -1, -1):
            if register := self.registers.declared.get((scope[:depth], name)):
                return register
        if bits := self.registers.lasting.get(name):
            address = thread_variable(self.builder.module, f"register.{name}", Int(bits))
            return Register(address, bits)
        return None

    def is_predicate(self, index: int) -> bool:
        operand = self.operand(index)
        register = self._register(operand.text) if isinstance(operand, Name) else None
        return register is not None and register.bits == 1

    def _named(self, name: Name, bits: int) -> Term:
        if (register := self._register(name.text)) and not name.selector:
            value = self.builder.load(Int(register.bits), register.address)
            return Term(self.builder, value, register.is_signed_constant).to(bits)
        spelled = ".".join(filter(None, (name.text, name.selector)))
        if special := special_register(self.builder, spelled):
            return special.to(bits)
        raise self.refuse(f"the name {spelled}")

    def _number(self, number: Number, kind: Kind) -> Term:
        if number.bits is not None and number.width == kind.bits:
            return self.constant(number.bits, kind.bits)
        self.require(isinstance(number.value, float) or abs(number.value) < 1 << 128)
        if kind.type in (F32, F64):
            return Term(self.builder, real(kind.type, number.value)).as_bits()
        self.require(isinstance(number.value, int))
        return self.constant(number.value != 0 if kind.bits == 1 else int(number.value), kind.bits)

    def _bits(self, operand: Operand, kind: Kind) -> Term:
        match operand:
            case Name():
                return self._named(operand, kind.bits)
            case Number():
                return self._number(operand, kind)
            case Compound("!", (inner,)) if kind == PREDICATE:
                return ~self._bits(inner, kind)
            case Compound("{", parts) if parts and kind.bits % len(parts) == 0:
                return joined([self._bits(p, Kind("b", kind.bits // len(parts))) for p in parts])
            case Compound("+" | "-" | "*" as op, (left, right)) if not kind.is_real:
                name = {"+": "add", "-": "sub", "*": "mul"}[op]
                return self._bits(left, kind).apply(name, self._bits(right, kind))
        raise self.refuse()

    def read(self, which: int | Operand, kind: Kind) -> Term:
        bits = self._bits(self.operand(which), kind)
        return bits.cast("bitcast", kind.type).with_sign(kind.signed)

    def sources(self, *kinds: Kind) -> list[Term]:
        """The operands after the destination."""
        return [self.read(index, kind) for index, kind in enumerate(kinds, 1)]

    def write(self, which: int | Operand, term: Term) -> None:
        """A register that is wider than the term gets it extended by its signedness."""
        match self.operand(which):
            case Name("_"):
                pass
            case Name(text, "") if register := self._register(text):
                self.builder.store(term.as_bits().to(register.bits).value, register.address)
            case Name(text):
                raise self.refuse(f"the name {text}")
            case Compound("{", parts) if parts and term.bits % len(parts) == 0:
                for part, piece in zip(parts, split(term, len(parts)), strict=True):
                    self.write(part, piece)
            case _:
                raise self.refuse()

    def write_pair(self, first: Term, second: Term) -> None:
        """Writes a destination such as `d|p`, whose second part is optional."""
        for part, term in zip(self.elements(0, "|"), (first, second), strict=False):
            self.write(part, term)


Rule = Callable[[Step], Term | None]
"""Lowers an instruction. A result is written to the first operand."""

RULES: dict[str, Rule] = {}
REAL_RULES: dict[str, Rule] = {}
"""These come first for an instruction whose last type is a floating-point one."""


def lowers(opcodes: str, table: dict[str, Rule] = RULES) -> Callable[[Rule], Rule]:
    def register(rule: Rule) -> Rule:
        table.update(dict.fromkeys(opcodes.split(), rule))
        return rule

    return register
