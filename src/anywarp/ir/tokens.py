"""A cursor over one line of LLVM IR that reads the parts all lines share: types and values."""

from __future__ import annotations

import re

from anywarp.errors import AnywarpError
from anywarp.ir import types
from anywarp.ir.types import Array, Float, Int, Marker, Pointer, Struct, Type, Vector
from anywarp.ir.values import (
    BINARY_OPS,
    CAST_OPS,
    Aggregate,
    Expression,
    Literal,
    Symbol,
    Value,
    integer,
)

TOKEN = re.compile(r'[c%@!$]?"[^"]*"|[%@!#]?[-\w.$+]+|\S')
_BUILT_IN: dict[str, Type] = {
    str(type_): type_
    for type_ in (
        *(types.VOID, types.LABEL, types.METADATA, Marker("token")),
        *(types.I1, types.I8, types.I16, types.I32, types.I64),
        *(types.F16, types.BF16, types.F32, types.F64, Float("fp128", 128), Float("x86_fp80", 80)),
    )
}
_CLOSING = {"(": ")", "[": "]", "{": "}", "<": ">"}
_WORD_CONSTANTS = frozenset("true false null undef poison zeroinitializer none splat asm".split())
_EXPRESSION_OPS = BINARY_OPS | CAST_OPS | {"getelementptr"}
_INTEGER_TYPE = re.compile(r"i\d+$")


class ParseError(AnywarpError):
    pass


# What reading a number, a part or a nested construct raises where the text has none.
MALFORMED = (ValueError, LookupError, RecursionError)
_WIDEST_INTEGER, _LONGEST_VECTOR = 1 << 23, 1 << 16


def malformed(line: str) -> ParseError:
    return ParseError(f"malformed LLVM IR: {line.strip()[:200]}")


class TypeTable:
    """Resolves named structs on first use."""

    def __init__(self, definitions: dict[str, str]) -> None:
        self._definitions = definitions
        self._resolved: dict[str, Type] = {}

    def lookup(self, name: str) -> Type:
        if name not in self._resolved:
            if name not in self._definitions:
                raise ParseError(f"the type {name} is not defined")
            text = self._definitions[name]
            body = Struct(()) if text == "opaque" else Cursor(text, self).type()
            if not isinstance(body, Struct):
                raise ParseError(f"the type {name} is not a struct")
            self._resolved[name] = Struct(body.fields, body.packed, name)
        return self._resolved[name]


class LocalName(Value):
    """A use of `%name`, resolved once the whole body is read."""

    def __init__(self, type_: Type, name: str) -> None:
        self.type, self.name = type_, name


def bare_name(token: str) -> str:
    return token[1:].strip('"')


class Cursor:
    def __init__(self, line: str, table: TypeTable) -> None:
        self.line, self.table, self.position = line, table, 0
        self.tokens: list[str] = TOKEN.findall(line)
        if ";" in self.tokens:
            del self.tokens[self.tokens.index(";") :]
        self.tokens += ("", "")

    def fail(self, expected: str) -> ParseError:
        return ParseError(f"expected {expected}, found '{self.peek()}' in: {self.line.strip()}")

    def peek(self, ahead: int = 0) -> str:
        return self.tokens[self.position + ahead]

    def next(self) -> str:
        token = self.tokens[self.position]
        if not token:
            raise self.fail("more")
        self.position += 1
        return token

    def accept(self, token: str) -> bool:
        if self.tokens[self.position] != token:
            return False
        self.position += 1
        return True

    def expect(self, token: str) -> None:
        if not self.accept(token):
            raise self.fail(f"'{token}'")

    def words(self, allowed: frozenset[str]) -> tuple[str, ...]:
        start = self.position
        while self.tokens[self.position] in allowed:
            self.position += 1
        return tuple(self.tokens[start : self.position])

    def bracketed(self) -> str:
        """The text of the bracketed group that starts here."""
        start, opening, depth = self.position, self.peek(), 0
        while True:
            token = self.next()
            depth += (token == opening) - (token == _CLOSING[opening])
            if depth == 0:
                text = " ".join(self.tokens[start : self.position])
                return text if '"' in text else re.sub(r"(?<=\() | (?=[,):])", "", text)

    def more(self, closing: str) -> bool:
        """Steps through a comma-separated list; false once its closing bracket is consumed."""
        if self.accept(closing):
            return False
        self.accept(",")
        return True

    def at_type(self) -> bool:
        token = self.peek()
        return (
            token in _BUILT_IN
            or token == "ptr"
            or token[:1] in ("%", "[", "{", "<")
            or _INTEGER_TYPE.match(token) is not None
        )

    def at_value(self) -> bool:
        token = self.peek()
        return (
            not token[:1].isalpha()
            or token in _WORD_CONSTANTS
            or token in _EXPRESSION_OPS
            or token.startswith('c"')
        )

    def address_space(self) -> int:
        return int(self.bracketed()[1:-1]) if self.accept("addrspace") else 0

    def type(self) -> Type:
        token = self.next()
        if token in _BUILT_IN:
            return _BUILT_IN[token]
        if token == "ptr":
            return Pointer(self.address_space()) if self.peek() == "addrspace" else types.PTR
        if token[0] == "%":
            return self.table.lookup(token)
        if token == "{":
            return Struct(self._fields())
        if token == "<" and self.accept("{"):
            fields = self._fields()
            self.expect(">")
            return Struct(fields, packed=True)
        if token in ("[", "<"):
            count = int(self.next())
            self.expect("x")
            element = self.type()
            self.expect(_CLOSING[token])
            if count < 0 or (token == "<" and count > _LONGEST_VECTOR):
                raise malformed(self.line)
            return Array(count, element) if token == "[" else Vector(count, element)
        if _INTEGER_TYPE.match(token) and 0 < int(token[1:]) <= _WIDEST_INTEGER:
            return Int(int(token[1:]))
        self.position -= 1
        raise self.fail("a type")

    def _fields(self) -> tuple[Type, ...]:
        fields = []
        while self.more("}"):
            fields.append(self.type())
        return tuple(fields)

    def attribute(self) -> str:
        word = self.next()
        if self.peek() == "(":
            return word + self.bracketed()
        if word == "align":
            return f"align {self.next()}"
        return f"{word}={self.next()}" if word[0] == '"' and self.accept("=") else word

    def typed_value(self) -> Value:
        return self.value(self.type())

    def values_until(self, closing: str) -> tuple[Value, ...]:
        values = []
        while self.more(closing):
            values.append(self.typed_value())
        return tuple(values)

    def value(self, type_: Type) -> Value:
        token = self.next()
        first = token[0]
        if first == "%":
            return LocalName(type_, bare_name(token))
        if first == "@":
            return Symbol(bare_name(token), type_)
        if isinstance(type_, Int) and (first.isdigit() or first == "-"):
            return integer(type_, int(token))
        if token in ("true", "false") and type_ == types.I1:
            return integer(type_, token == "true")
        if token == "<" and self.accept("{"):
            elements = self.values_until("}")
            self.expect(">")
            return Aggregate(type_, elements)
        if token in ("[", "{", "<"):
            return Aggregate(type_, self.values_until(_CLOSING[token]))
        if token == "splat" and isinstance(type_, Vector):
            self.expect("(")
            return Aggregate(type_, self.values_until(")") * len(type_.members))
        if token in _EXPRESSION_OPS:
            return self._expression(token, type_)
        if first == "!" and self.peek() in ("(", "{"):
            return Literal(type_, token + self.bracketed())
        return Literal(type_, token)

    def _expression(self, op: str, type_: Type) -> Expression:
        while self.peek() != "(":
            if self.next() == "inrange":
                self.bracketed()
        self.expect("(")
        if op in CAST_OPS:
            operand = self.typed_value()
            self.expect("to")
            self.type()
            self.expect(")")
            return Expression(op, type_, (operand,))
        element = self.type() if op == "getelementptr" else None
        return Expression(op, type_, self.values_until(")"), element)
