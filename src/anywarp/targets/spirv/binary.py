"""Assembles the words of a SPIR-V module, one kernel after another."""

from __future__ import annotations

import struct
from array import array
from itertools import count

from anywarp.ir.types import F32, F64, I1, VOID, Type, Vector, bit_width
from anywarp.targets.spirv.numbers import CAPABILITIES, DECORATIONS, MODES, OPCODES

_IMPORT = 1
_MAGIC = 0x07230203
_NEEDED_FOR_WIDTH = {8: "Int8", 16: "Int16", 64: "Int64"}


def text_words(text: str) -> tuple[int, ...]:
    data = text.encode() + bytes(4 - len(text) % 4)
    return struct.unpack(f"<{len(data) // 4}I", data)


def encode(op: str, *operands: int) -> list[int]:
    return [(len(operands) + 1) << 16 | OPCODES[op], *operands]


class Binary:
    def __init__(self) -> None:
        self.fresh = count(1).__next__
        self.library, self.entry, self.version = self.fresh(), 0, (1, 0)
        self.entry_points: list[int] = []
        self._specialized: dict[int, int] = {}
        self.capabilities: dict[str, None] = {}
        self.interface: list[int] = []
        self.body: list[int] = []
        self._extensions: dict[str, None] = {}
        self._modes: list[int] = []
        self._annotations: list[int] = []
        self._globals: list[int] = []
        self._imports: list[int] = []
        self._shared: dict[tuple[str | int, ...], int] = {}
        self._types: dict[Type, int] = {}

    def begin_kernel(self) -> None:
        self.entry, self.interface = self.fresh(), []

    def end_kernel(self, model: int, name: str, version: tuple[int, int]) -> None:
        self.do("FunctionEnd")
        self.entry_points += encode(
            "EntryPoint", model, self.entry, *text_words(name), *self.interface
        )
        self.version = max(self.version, version)

    def specialized(self, number: int, type_: Type, default: int) -> int:
        if number not in self._specialized:
            words = (default, 0) if bit_width(type_) == 64 else (default,)
            self._specialized[number] = self.declare("SpecConstant", self.type(type_), *words)
            self.decorate(self._specialized[number], "SpecId", number)
        return self._specialized[number]

    def require(self, *capabilities: str, extension: str = "") -> None:
        self.capabilities.update(dict.fromkeys(capabilities))
        self._extensions.update(dict.fromkeys(filter(None, [extension])))

    def mode(self, name: str, *operands: int) -> None:
        self._modes += encode("ExecutionMode", self.entry, MODES[name], *operands)

    def decorate(self, target: int, name: str, *operands: int, member: int | None = None) -> None:
        op, place = ("Decorate", ()) if member is None else ("MemberDecorate", (member,))
        self._annotations += encode(op, target, *place, DECORATIONS[name], *operands)

    def declare(self, op: str, *operands: int) -> int:
        """A new type, constant or variable. The first operand of the last two is their type."""
        result, before = self.fresh(), 0 if op.startswith("Type") else 1
        self._globals += encode(op, *operands[:before], result, *operands[before:])
        return result

    def shared(self, op: str, *operands: int) -> int:
        """A type or constant that is declared once, however often it is asked for."""
        if (op, *operands) not in self._shared:
            self._shared[op, *operands] = self.declare(op, *operands)
        return self._shared[op, *operands]

    def type(self, type_: Type) -> int:
        """Half and bfloat are only ever moved, so they count as integers."""
        if type_ not in self._types:
            self._types[type_] = self._new_type(type_)
        return self._types[type_]

    def _new_type(self, type_: Type) -> int:
        if isinstance(type_, Vector):
            return self.shared("TypeVector", self.type(type_.element), type_.count)
        if type_ in (VOID, I1):
            return self.shared("TypeBool" if type_ == I1 else "TypeVoid")
        bits = bit_width(type_)
        if type_ in (F32, F64):
            self.require(*(["Float64"] if type_ == F64 else []))
            return self.shared("TypeFloat", bits)
        self.require(*filter(None, [_NEEDED_FOR_WIDTH.get(bits)]))
        return self.shared("TypeInt", bits, 0)

    def pointer(self, storage: int, pointee: int) -> int:
        return self.shared("TypePointer", storage, pointee)

    def constant(self, type_: Type, bits: int) -> int:
        if type_ == I1:
            return self.shared("ConstantTrue" if bits & 1 else "ConstantFalse", self.type(I1))
        bits &= (1 << bit_width(type_)) - 1
        words = (bits & 0xFFFFFFFF, bits >> 32) if bit_width(type_) == 64 else (bits,)
        return self.shared("Constant", self.type(type_), *words)

    def variable(self, storage: int, pointee: int) -> int:
        self.interface.append(self.declare("Variable", self.pointer(storage, pointee), storage))
        return self.interface[-1]

    def imported(self, name: str, result: int, *parameters: int) -> int:
        """A function that the driver defines."""
        if (name,) not in self._shared:
            self._shared[name,] = function = self.fresh()
            self.require("Linkage")
            self.decorate(function, "LinkageAttributes", *text_words(name), _IMPORT)
            signature = self.shared("TypeFunction", result, *parameters)
            self._imports += encode("Function", result, function, 0, signature)
            for each in parameters:
                self._imports += encode("FunctionParameter", each, self.fresh())
            self._imports += encode("FunctionEnd")
        return self._shared[name,]

    def do(self, op: str, *operands: int) -> None:
        self.body += encode(op, *operands)

    def compute(self, op: str, type_: Type | int, *operands: int) -> int:
        result = self.fresh()
        self.do(op, type_ if isinstance(type_, int) else self.type(type_), result, *operands)
        return result

    def finish(self, library: str, models: tuple[int, int]) -> bytes:
        """`models` are those of addressing and of memory."""
        words = [_MAGIC, self.version[0] << 16 | self.version[1] << 8, 0, self.fresh(), 0]
        for name in self.capabilities:
            words += encode("Capability", CAPABILITIES[name])
        for name in self._extensions:
            words += encode("Extension", *text_words(name))
        words += encode("ExtInstImport", self.library, *text_words(library))
        words += encode("MemoryModel", *models) + self.entry_points
        words += self._modes + self._annotations + self._globals + self._imports + self.body
        return array("I", words).tobytes()
