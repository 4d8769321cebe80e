"""LLVM's types, with the 64-bit memory layout that every target shares."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

CACHE_LINE = 64


def align_up(offset: int, alignment: int) -> int:
    return -(-offset // alignment) * alignment


def power_of_two_at_least(count: int) -> int:
    return 1 << max(count - 1, 0).bit_length()


@dataclass(frozen=True)
class Type:
    @property
    def size(self) -> int:
        """Bytes from one array element to the next."""
        raise TypeError(f"{self} has no size")

    @property
    def alignment(self) -> int:
        return self.size

    @property
    def members(self) -> tuple[Type, ...]:
        """The parts of a struct, array or vector; empty for other types."""
        return ()

    def offset_of(self, index: int) -> int:
        raise TypeError(f"{self} has no members")


@dataclass(frozen=True)
class Marker(Type):
    """A type without values in memory: void, label, metadata or token."""

    name: str

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Int(Type):
    bits: int

    def __str__(self) -> str:
        return f"i{self.bits}"

    @property
    def size(self) -> int:
        return power_of_two_at_least((self.bits + 7) // 8)


@dataclass(frozen=True)
class Float(Type):
    name: str
    bits: int

    def __str__(self) -> str:
        return self.name

    @property
    def size(self) -> int:
        return power_of_two_at_least(self.bits // 8)


@dataclass(frozen=True)
class Pointer(Type):
    space: int = 0

    def __str__(self) -> str:
        return f"ptr addrspace({self.space})" if self.space else "ptr"

    @property
    def size(self) -> int:
        return 8


@dataclass(frozen=True)
class Sequence(Type):
    count: int
    element: Type

    @property
    def members(self) -> tuple[Type, ...]:
        return (self.element,) * self.count

    def offset_of(self, index: int) -> int:
        return index * self.element.size


@dataclass(frozen=True)
class Array(Sequence):
    def __str__(self) -> str:
        return f"[{self.count} x {self.element}]"

    @property
    def size(self) -> int:
        return self.count * self.element.size

    @property
    def alignment(self) -> int:
        return self.element.alignment


@dataclass(frozen=True)
class Vector(Sequence):
    def __str__(self) -> str:
        return f"<{self.count} x {self.element}>"

    @property
    def size(self) -> int:
        return power_of_two_at_least((self.count * bit_width(self.element) + 7) // 8)


@dataclass(frozen=True)
class Struct(Type):
    fields: tuple[Type, ...]
    packed: bool = False
    name: str | None = field(default=None)

    def __str__(self) -> str:
        if self.name:
            return self.name
        body = "{ " + ", ".join(map(str, self.fields)) + " }" if self.fields else "{}"
        return f"<{body}>" if self.packed else body

    @cached_property
    def _offsets(self) -> tuple[int, ...]:
        """Each field's offset, then the end of the last."""
        offsets, end = [], 0
        for member in self.fields:
            offsets.append(end if self.packed else align_up(end, member.alignment))
            end = offsets[-1] + member.size
        return (*offsets, end)

    @property
    def size(self) -> int:
        return align_up(self._offsets[-1], self.alignment)

    @property
    def alignment(self) -> int:
        return 1 if self.packed else max((member.alignment for member in self.fields), default=1)

    @property
    def members(self) -> tuple[Type, ...]:
        return self.fields

    def offset_of(self, index: int) -> int:
        return self._offsets[index]


@dataclass(frozen=True)
class Signature(Type):
    result: Type
    parameters: tuple[Type, ...]
    variadic: bool = False

    def __str__(self) -> str:
        parts = [*map(str, self.parameters), *(["..."] if self.variadic else [])]
        return f"{self.result} ({', '.join(parts)})"


VOID, LABEL, METADATA = Marker("void"), Marker("label"), Marker("metadata")
I1, I8, I16, I32, I64 = Int(1), Int(8), Int(16), Int(32), Int(64)
F16, BF16 = Float("half", 16), Float("bfloat", 16)
F32, F64 = Float("float", 32), Float("double", 64)
PTR = Pointer()


def bit_width(type_: Type) -> int:
    if isinstance(type_, Int | Float):
        return type_.bits
    if isinstance(type_, Vector):
        return type_.count * bit_width(type_.element)
    return type_.size * 8


def scalar_of(type_: Type) -> Type:
    return type_.element if isinstance(type_, Vector) else type_


def shaped_like(model: Type, scalar: Type) -> Type:
    """`scalar`, as a vector of the same length if `model` is one."""
    return Vector(model.count, scalar) if isinstance(model, Vector) else scalar


def is_scalar(type_: Type) -> bool:
    return isinstance(type_, Int | Float | Pointer)


def intrinsic_suffix(type_: Type) -> str:
    """How LLVM spells a type in the name of an overloaded intrinsic."""
    if isinstance(type_, Vector):
        return f"v{type_.count}{intrinsic_suffix(type_.element)}"
    if isinstance(type_, Pointer):
        return f"p{type_.space}"
    if isinstance(type_, Float):
        return "bf16" if type_ == BF16 else f"f{type_.bits}"
    return str(type_)
