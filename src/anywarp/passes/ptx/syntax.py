"""Parses the text of one asm statement, in which LLVM spells the operands $0, $1 and so on."""

from __future__ import annotations

import operator
import re
import struct
from collections.abc import Callable
from dataclasses import dataclass, field


class PtxError(Exception):
    """Its text names a construct that cannot be lowered."""


@dataclass(frozen=True)
class Name:
    text: str
    selector: str = ""


@dataclass(frozen=True)
class Number:
    """`bits` is set if the literal spelled them out, as 0f3F800000 does."""

    value: int | float
    bits: int | None = None
    width: int = 0


@dataclass(frozen=True)
class Compound:
    """An operator with its operands; the brackets of addresses and vectors count as operators."""

    op: str
    parts: tuple[Operand, ...]


Operand = Name | Number | Compound
Scope = tuple[int, ...]


@dataclass
class Statement:
    text: str
    scope: Scope
    opcode: str
    modifiers: list[str]
    operands: list[Operand]
    guard: Operand | None


@dataclass
class Label:
    name: str
    scope: Scope


@dataclass
class Listing:
    body: list[Statement | Label] = field(default_factory=list)
    register_bits: dict[tuple[Scope, str], int] = field(default_factory=dict)
    # Registers whose scope is still open at the end, so that later statements may use them.
    lasting: dict[str, int] = field(default_factory=dict)


_WORD = r"[A-Za-z_$%][\w$]*"
_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.S)
_PIECE = re.compile(rf"\s*(?:([{{}};])|({_WORD})\s*:(?!:)|([^;]+))")
_INSTRUCTION = re.compile(rf"(?:@\s*(!?\s*{_WORD})\s+)?(\w+)((?:\s*\.\w+(?:::\w+)*)*)(.*)", re.S)
_DECLARATION = re.compile(r"\.reg\s*\.(pred|[a-z]+(8|16|32|64|128)(x2)?)\s+([^.]+)")
_TOKEN = re.compile(rf"{_WORD}(?:\.\w+)?|0[xXfFdD]\w+|[\d.]+[eE][-+]?\d+|[\d.][\w.]*|<<|>>|\S")
_LONGEST_STATEMENT = 4096
_PRECEDENCE = [("|",), ("^",), ("&",), ("<<", ">>"), ("+", "-"), ("*",)]
_FOLDS: dict[str, Callable[[int, int], int]] = {
    "|": operator.or_,
    "^": operator.xor,
    "&": operator.and_,
    "<<": lambda value, amount: value << (amount & 63),
    ">>": lambda value, amount: value >> (amount & 63),
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
}


def _number(text: str) -> Number:
    if re.fullmatch(r"0[fF][\da-fA-F]{8}|0[dD][\da-fA-F]{16}", text):
        data = bytes.fromhex(text[2:])
        (value,) = struct.unpack(">" + text[1].lower(), data)
        return Number(value, int.from_bytes(data), 8 * len(data))
    if whole := re.fullmatch(r"(0[xX][\da-fA-F]+|0[bB][01]+|[1-9]\d*|(0[0-7]*))U?", text):
        return Number(int(whole[1], 8 if whole[2] else 0))
    return Number(float(text))


def _combine(op: str, left: Operand, right: Operand) -> Operand:
    match left, right:
        case Number(int(a)), Number(int(b)):
            return Number(_FOLDS[op](a, b))
    return Compound(op, (left, right))


class _OperandParser:
    """Raises ValueError or IndexError on malformed text."""

    def __init__(self, text: str) -> None:
        self.tokens = ["", *reversed(_TOKEN.findall(text))]

    def until(self, closer: str) -> list[Operand]:
        operands = [] if self.tokens[-1] == closer else [self._expression(0)]
        while (token := self.tokens.pop()) != closer:
            if token != ",":
                raise ValueError(token)
            operands.append(self._expression(0))
        return operands

    def _expression(self, level: int) -> Operand:
        if level == len(_PRECEDENCE):
            return self._primary()
        left = self._expression(level + 1)
        while self.tokens[-1] in _PRECEDENCE[level]:
            left = _combine(self.tokens.pop(), left, self._expression(level + 1))
        return left

    def _primary(self) -> Operand:
        token = self.tokens.pop()
        if token == "(":
            (inner,) = self.until(")")
            return inner
        if token in ("[", "{"):
            return Compound(token, tuple(self.until("]" if token == "[" else "}")))
        if token in ("-", "~", "!", "+"):
            return self._unary(token, self._primary())
        if token == "WARP_SZ":
            return Number(32)
        return Name(*token.split(".")) if re.match(_WORD, token) else _number(token)

    def _unary(self, op: str, operand: Operand) -> Operand:
        match op, operand:
            case "+", _:
                return operand
            case "-", Number(value, bits, width):
                return Number(-value, None if bits is None else bits ^ 1 << width - 1, width)
            case "~", Number(int(value)):
                return Number(~value)
        return Compound(op, (operand,))


def _declared(text: str) -> dict[str, int]:
    found = _DECLARATION.fullmatch(text)
    if not found:
        raise PtxError(f"the PTX directive '{text}'")
    bits = int(found[2] or 1) * (2 if found[3] else 1)
    names: list[str] = []
    for name in found[4].replace(" ", "").split(","):
        several = re.fullmatch(r"(.+)<([0-9]{1,4})>", name)
        if not re.fullmatch(_WORD, several[1] if several else name):
            raise PtxError(f"the PTX directive '{text}'")
        names += [f"{several[1]}{i}" for i in range(int(several[2]))] if several else [name]
    return dict.fromkeys(names, bits)


def _statement(text: str, scope: Scope) -> Statement:
    try:
        if len(text) > _LONGEST_STATEMENT or not (found := _INSTRUCTION.fullmatch(text)):
            raise ValueError(text)
        guard = _OperandParser(found[1]).until("")[0] if found[1] else None
        operands = _OperandParser(found[4]).until("")
    except (ValueError, IndexError, RecursionError):
        raise PtxError(f"the PTX text '{text}'") from None
    return Statement(text, scope, found[2], found[3].replace(".", " ").split(), operands, guard)


def parse(source: str) -> Listing:
    # Clang takes a register such as %p1 for operand 1 with the modifier p.
    source = re.sub(r"\$\{(\d+):(\w)\}", r"%\2\1", source.replace("${:uid}", "_"))
    listing, scope = Listing(), Scope()
    for piece in _PIECE.finditer(_COMMENT.sub(" ", source).strip()):
        mark, label, text = piece[1], piece[2], " ".join((piece[3] or "").split())
        if mark in ("{", "}"):
            scope = (*scope, piece.end()) if mark == "{" else scope[:-1]
        elif label:
            if Label(label, scope) in listing.body:
                raise PtxError(f"a second PTX label '{label}'")
            listing.body.append(Label(label, scope))
        elif text.startswith(".") and not text.startswith(".pragma"):
            listing.register_bits |= {(scope, n): bits for n, bits in _declared(text).items()}
        elif text and not text.startswith("."):
            listing.body.append(_statement(text, scope))
    for key in [(at, name) for at, name in listing.register_bits if at == scope[: len(at)]]:
        listing.lasting[key[1]] = listing.register_bits.pop(key)
    return listing
