"""Constants, arguments and instructions.

Constants compare by content; everything else compares by identity.
"""

from __future__ import annotations

import struct
from dataclasses import dataclass, field, replace

from anywarp.ir.types import F32, I1, PTR, Float, Int, Signature, Type, Vector

INTEGER_OPS = frozenset("add sub mul udiv sdiv urem srem shl lshr ashr and or xor".split())
FLOAT_OPS = frozenset("fadd fsub fmul fdiv frem".split())
BINARY_OPS = INTEGER_OPS | FLOAT_OPS
DIVISION_OPS = frozenset("udiv sdiv urem srem".split())
CAST_OPS = frozenset(
    "trunc zext sext fptrunc fpext fptoui fptosi uitofp sitofp "
    "ptrtoint ptrtoaddr inttoptr bitcast addrspacecast".split()
)
TERMINATOR_OPS = frozenset("br switch ret unreachable".split())
ATOMIC_OPS = frozenset({"atomicrmw", "cmpxchg"})
ARITHMETIC_OPS = BINARY_OPS | CAST_OPS | {"fneg", "icmp", "fcmp", "select", "freeze"}
PURE_OPS = ARITHMETIC_OPS | frozenset(
    "getelementptr extractvalue insertvalue extractelement insertelement shufflevector".split()
)


class Value:
    type: Type


class Constant(Value):
    pass


@dataclass(frozen=True)
class Integer(Constant):
    """An integer constant; `value` is its signed reading, but 0 or 1 for i1."""

    type: Int
    value: int

    @property
    def unsigned(self) -> int:
        return self.value & ((1 << self.type.bits) - 1)


@dataclass(frozen=True)
class Literal(Constant):
    """A constant kept as LLVM spells it: a float, a string, null, poison or zeroinitializer."""

    type: Type
    text: str


@dataclass(frozen=True)
class Aggregate(Constant):
    type: Type
    elements: tuple[Value, ...]


@dataclass(frozen=True)
class Symbol(Constant):
    """The address of a function or a global variable."""

    name: str
    type: Type = PTR


@dataclass(frozen=True)
class Expression(Constant):
    op: str
    type: Type
    operands: tuple[Value, ...]
    element: Type | None = None


@dataclass(frozen=True)
class InlineAssembly(Constant):
    """The callee of an `asm` statement. `text` and `constraints` keep LLVM's escapes."""

    text: str
    constraints: str
    flags: tuple[str, ...] = ()
    type: Type = PTR


@dataclass(eq=False)
class Argument(Value):
    type: Type
    name: str = ""
    attributes: tuple[str, ...] = ()
    by_value: Type | None = None

    @property
    def alignment(self) -> int:
        """The alignment of the value passed, which for `by_value` is the pointee's."""
        if self.by_value is None:
            return self.type.alignment
        stated = [int(text[6:]) for text in self.attributes if text.startswith("align ")]
        return stated[0] if stated else self.by_value.alignment


@dataclass(frozen=True)
class CallSite:
    """What a call carries beside its callee and arguments, kept as text."""

    prefix: tuple[str, ...] = ()
    argument_attributes: tuple[str, ...] = ()
    suffix: str = ""
    variadic_signature: Signature | None = None


@dataclass(eq=False, repr=False)
class Instruction(Value):
    """One instruction of any kind.

    `blocks` holds a terminator's targets (a switch's default first) or a phi's predecessors.
    `predicate` is a comparison's condition or an atomicrmw's operation, and `element` the type
    that an alloca reserves or a getelementptr steps through.
    """

    op: str
    type: Type
    operands: list[Value] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)
    flags: tuple[str, ...] = ()
    predicate: str = ""
    element: Type | None = None
    align: int = 0
    ordering: str = ""
    indices: tuple[int, ...] = ()
    callee: Value | None = None
    site: CallSite = CallSite()
    metadata: dict[str, str] = field(default_factory=dict)
    name: str = ""

    def __repr__(self) -> str:
        return f"<{self.op} {self.type} %{self.name} {self.callee_name}>"

    @property
    def callee_name(self) -> str:
        """The function that a direct call names; empty for everything else."""
        return self.callee.name if isinstance(self.callee, Symbol) else ""

    @property
    def address(self) -> Value:
        """The pointer of a load, a store or an atomic."""
        return self.operands[1 if self.op == "store" else 0]

    @property
    def accessed_type(self) -> Type:
        if self.op == "load":
            return self.type
        return self.operands[0 if self.op == "store" else 1].type

    def incoming(self) -> list[tuple[Value, Block]]:
        return list(zip(self.operands, self.blocks, strict=True))

    def set_incoming(self, pairs: list[tuple[Value, Block]]) -> None:
        self.operands = [value for value, _ in pairs]
        self.blocks = [block for _, block in pairs]

    def value_from(self, predecessor: Block) -> Value:
        return self.operands[self.blocks.index(predecessor)]

    def copy(self, operands: list[Value] | None = None) -> Instruction:
        return replace(
            self,
            operands=list(self.operands if operands is None else operands),
            blocks=list(self.blocks),
            metadata=dict(self.metadata),
        )


@dataclass(eq=False, repr=False)
class Block:
    name: str = ""
    instructions: list[Instruction] = field(default_factory=list)

    def __repr__(self) -> str:
        return f"<block {self.name}>"

    @property
    def terminator(self) -> Instruction:
        return self.instructions[-1]

    @property
    def successors(self) -> list[Block]:
        return list(dict.fromkeys(self.terminator.blocks))

    @property
    def phis(self) -> list[Instruction]:
        count = next((i for i, inst in enumerate(self.instructions) if inst.op != "phi"), None)
        return self.instructions[:count]

    def retarget(self, old: Block, new: Block) -> None:
        self.terminator.blocks = [new if to is old else to for to in self.terminator.blocks]


def wrap_signed(value: int, bits: int) -> int:
    half = 1 << (bits - 1)
    return (value + half) % (2 * half) - half


def integer(type_: Type, value: int) -> Constant:
    """An integer constant, in every lane if the type is a vector."""
    if isinstance(type_, Vector):
        return Aggregate(type_, (integer(type_.element, value),) * type_.count)
    assert isinstance(type_, Int), type_
    return Integer(type_, value & 1 if type_.bits == 1 else wrap_signed(value, type_.bits))


def real(type_: Type, value: float) -> Constant:
    """A float or double constant, in every lane if the type is a vector."""
    if isinstance(type_, Vector):
        return Aggregate(type_, (real(type_.element, value),) * type_.count)
    assert isinstance(type_, Float) and type_.bits >= 32, type_
    if type_ == F32:
        (value,) = struct.unpack("f", struct.pack("f", value))
    return Literal(type_, "0x" + struct.pack(">d", value).hex().upper())


def zero(type_: Type) -> Constant:
    return integer(type_, 0) if isinstance(type_, Int) else Literal(type_, "zeroinitializer")


def undefined(type_: Type) -> Constant:
    return Literal(type_, "undef")


def poison(type_: Type) -> Constant:
    return Literal(type_, "poison")


def is_undefined(value: Value) -> bool:
    return isinstance(value, Literal) and value.text in ("undef", "poison")


def member_of(constant: Constant, index: int) -> Value:
    """One member of a constant struct, array or vector."""
    if isinstance(constant, Aggregate):
        return constant.elements[index]
    assert isinstance(constant, Literal), constant
    type_ = constant.type.members[index]
    if constant.text.startswith('c"'):
        return integer(type_, unescape(constant.text[2:-1])[index])
    return undefined(type_) if is_undefined(constant) else zero(type_)


def unescape(text: str) -> bytes:
    """The bytes that the inside of an LLVM string stands for."""
    first, *rest = text.replace("\\\\", "\\5C").split("\\")
    return first.encode() + b"".join(bytes.fromhex(part[:2]) + part[2:].encode() for part in rest)


def escape(data: bytes) -> str:
    return "".join(
        chr(byte) if 32 <= byte < 127 and byte not in b'"\\' else f"\\{byte:02X}" for byte in data
    )


TRUE, FALSE = integer(I1, 1), integer(I1, 0)
