"""C++ types as OpenCL C spells them, with the definitions that those spellings need."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator

from clang.cindex import CursorKind as Kind
from clang.cindex import Type
from clang.cindex import TypeKind as Of

from anywarp.translate.opencl import naming
from anywarp.translate.opencl.nodes import ARRAYS, REFERENCES, Node, Refusal, Tree, element_of

GLOBAL, LOCAL, CONSTANT, PRIVATE = "__global", "__local", "__constant", ""
# The address space that a pointer points into, then the one that a pointer there does, and so on.
Spaces = tuple[str, ...]

SCALARS = {
    Of.VOID: "void", Of.BOOL: "bool", Of.CHAR_S: "char", Of.SCHAR: "char", Of.CHAR_U: "uchar",
    Of.UCHAR: "uchar", Of.SHORT: "short", Of.USHORT: "ushort", Of.INT: "int", Of.UINT: "uint",
    Of.LONG: "long", Of.ULONG: "ulong", Of.LONGLONG: "long", Of.ULONGLONG: "ulong",
    Of.FLOAT: "float", Of.DOUBLE: "double", Of.CHAR16: "ushort", Of.CHAR32: "uint", Of.WCHAR: "int",
}  # fmt: skip
# The others differ from OpenCL's in size or in alignment, and so stay structs.
_NATIVE_VECTOR = re.compile(r"(u?(char|short|int)|float)[24]|(u?long(long)?|double)2")
_SUFFIXES = {"uint": "u", "long": "L", "ulong": "UL", "int": ""}


def scalar(kind: Type) -> str | None:
    kind = kind.get_canonical()
    return (
        scalar(kind.get_declaration().enum_type) if kind.kind == Of.ENUM else SCALARS.get(kind.kind)
    )


def native_vector(kind: Type) -> str | None:
    kind = kind.get_canonical()
    if (
        kind.kind != Of.RECORD
        or not (record := kind.get_declaration()).location.is_in_system_header
    ):
        return None
    name: str = record.spelling
    return name.replace("longlong", "long") if _NATIVE_VECTOR.fullmatch(name) else None


def literal(value: int | float, kind: Type) -> str:
    name = scalar(kind) or "int"
    if name == "bool":
        return "true" if value else "false"
    if isinstance(value, float):
        text = repr(value) + "f" * (name == "float")
        if not math.isfinite(value):
            text = f"({name})" + ("NAN" if math.isnan(value) else "-INFINITY"[value > 0 :])
    elif name in ("int", "long") and value == -(1 << (8 * kind.get_size() - 1)):
        text = f"{value + 1}{_SUFFIXES[name]} - 1"
    else:
        text = f"{value}{_SUFFIXES[name]}" if name in _SUFFIXES else f"({name}){value}"
    return f"({text})" if text[0] in "-(" else text


def depth(kind: Type) -> int:
    """How many pointers lead to the data."""
    kind = element_of(kind)
    return 1 + depth(kind.get_pointee()) if kind.kind in (Of.POINTER, *REFERENCES) else 0


def padded(spaces: Spaces, length: int) -> Spaces:
    return (*spaces, *[GLOBAL] * length)[:length]


def bases(record: Type) -> list[Type]:
    return [base.type.get_canonical() for base in record.get_canonical().get_bases()]


def parts(kind: Type) -> Iterator[Type]:
    """A type's elements, bases and members, at any depth."""
    kind = element_of(kind)
    yield kind
    if kind.kind == Of.RECORD:
        for inner in (*bases(kind), *(field.type for field in kind.get_fields())):
            yield from parts(inner)


def is_empty(record: Type) -> bool:
    return all(each.kind == Of.RECORD for each in parts(record))


def _qualifiers(kind: Type) -> list[str]:
    kind = kind.get_canonical()
    tests = kind.is_const_qualified(), kind.is_volatile_qualified(), kind.is_restrict_qualified()
    return [
        word for word, holds in zip(("const", "volatile", "restrict"), tests, strict=True) if holds
    ]


class Types:
    def __init__(self, names: naming.Names, tree: Tree, field_spaces: dict[Node, Spaces]) -> None:
        self._names, self._tree, self.field_spaces = names, tree, field_spaces
        self.typedefs: dict[str, str] = {}
        self.structs: dict[str, str] = {}
        # Conditions that hold if each struct is laid out as on the host.
        self.layouts: list[tuple[Node, str]] = []
        self.used: set[str] = set()
        self._pending: list[tuple[str, Type]] = []

    def declare(
        self, kind: Type, name: str = "", spaces: Spaces = (), own: str = PRIVATE,
        qualifiers: list[str] | None = None,
    ) -> str:  # fmt: skip
        """`own` is the space of the thing itself, and `spaces` those that it points into."""
        qualifiers = _qualifiers(kind) if qualifiers is None else qualifiers
        if kind.kind not in (Of.POINTER, *REFERENCES, *ARRAYS):
            if base := self._alias(kind) or self._base(kind.get_canonical()):
                return " ".join(filter(None, (own, *qualifiers, base, name)))
            kind = kind.get_canonical()
        if kind.kind in ARRAYS:
            if kind.kind == Of.VARIABLEARRAY:
                raise Refusal("an array whose size is not constant")
            size = kind.get_array_size() if kind.kind == Of.CONSTANTARRAY else ""
            name = f"({name})" if name.startswith("*") else name
            return self.declare(
                kind.get_array_element_type(), f"{name}[{size}]", spaces, own, qualifiers
            )
        return self.pointer_to(
            kind.get_pointee(), " ".join(filter(None, (own, *qualifiers, name))), spaces
        )

    def pointer_to(self, kind: Type, name: str, spaces: Spaces) -> str:
        return self.declare(kind, f"*{name}", spaces[1:], padded(spaces, 1)[0])

    def value(self, kind: Type, spaces: Spaces = ()) -> str:
        return self.declare(kind, "", spaces, PRIVATE, [])

    def _alias(self, kind: Type) -> str | None:
        declaration = kind.get_declaration() if kind.kind in (Of.TYPEDEF, Of.ELABORATED) else None
        if declaration is None or declaration.kind not in (Kind.TYPEDEF_DECL, Kind.TYPE_ALIAS_DECL):
            return None
        meaning, name = scalar(kind) or native_vector(kind), declaration.spelling
        is_outermost = declaration.semantic_parent.kind in (Kind.TRANSLATION_UNIT, Kind.NAMESPACE)
        if name == "size_t" and meaning == "ulong":
            return "size_t"
        if (
            not meaning
            or not is_outermost
            or name.startswith("_")
            or naming.KEYWORDS.fullmatch(name)
        ):
            return None
        given = self._names.give(("typedef", name, meaning), name)
        self.typedefs[given] = f"typedef {meaning} {given};"
        self.used.add(given)
        return given

    def _base(self, kind: Type) -> str | None:
        if name := scalar(kind) or native_vector(kind):
            return name
        if kind.kind == Of.RECORD:
            return self._record(kind)
        if kind.kind in (Of.POINTER, *REFERENCES, *ARRAYS):
            return None
        if kind.kind == Of.FUNCTIONPROTO:
            raise Refusal("a function pointer")
        raise Refusal(f"the type {kind.spelling}")

    def _record(self, kind: Type) -> str:
        record = self._tree.node(kind.get_declaration())
        kind = record.type
        if record.is_system and re.match(
            r"__(nv_|half)|(cooperative_groups|anywarp|cub|curand)", kind.spelling
        ):
            raise Refusal(f"the type {kind.spelling}")
        wish = naming.identifier(kind.spelling)
        name = self._names.give(record, f"cuda_{wish}" if naming.KEYWORDS.fullmatch(wish) else wish)
        self.used.add(name)
        if name not in self.typedefs:
            self._check_methods(kind)
            word = "union" if record.kind == Kind.UNION_DECL else "struct"
            self.typedefs[name] = f"typedef {word} {name} {name};"
            self._pending.append((name, kind))
        return name

    def _check_methods(self, kind: Type) -> None:
        for method in map(self._tree.node, kind.get_methods()):
            if method.cursor.is_virtual_method():
                raise Refusal(f"{kind.spelling}, a class with virtual functions")
            is_implied = method.kind == Kind.DESTRUCTOR or (
                method.cursor.is_copy_constructor() or method.cursor.is_move_constructor()
            )
            does_nothing = method.cursor.is_default_method() or method.cursor.is_deleted_method()
            if method.kind == Kind.DESTRUCTOR and method.body and not method.body.children:
                does_nothing = True
            if is_implied and method.has(Kind.CUDADEVICE_ATTR) and not does_nothing:
                raise Refusal(
                    f"{kind.spelling}, a class with its own destructor or copy constructor"
                )

    def define_structs(self) -> Iterator[tuple[Node, str]]:
        """Defines each after those that it contains, and yields what cannot be."""
        while self._pending:
            for kind in reversed(list(parts(self._pending.pop(0)[1]))):
                if kind.kind != Of.RECORD or native_vector(kind) or kind.get_size() < 0:
                    continue
                record = self._tree.node(kind.get_declaration())
                try:
                    if not record.cursor.is_anonymous_record_decl():
                        self._define(self._record(kind), record)
                except Refusal as refusal:
                    yield record, str(refusal)

    def _define(self, name: str, record: Node) -> None:
        if name in self.structs:
            return
        self.structs[name] = ""
        comment = "" if record.is_system else record.source.comments_above(record.start)
        self.structs[name] = f"{comment}{self._members(record, name, '')};"
        conditions = [f"sizeof({name}) == {record.type.get_size()}"] + [
            f"8 * __builtin_offsetof({name}, {naming.member_name(field.spelling)})"
            f" == {field.get_field_offsetof()}"
            for field in record.type.get_fields()
            if field.spelling.isidentifier()
        ]
        self.layouts.append((record, " && ".join(conditions)))

    def _members(self, record: Node, name: str, indent: str) -> str:
        inherited = bases(record.type)
        if len(inherited) > 1:
            raise Refusal(f"{record.type.spelling}, a class with several bases")
        lines = [f"{self.value(base)} ocl_base;" for base in inherited if not is_empty(base)]
        alignments = [1, *(base.get_align() for base in inherited)]
        for field in map(self._tree.node, record.type.get_fields()):
            lines.append(self._member(field, indent + "  "))
            alignments.append(field.type.get_align())
        word = "union" if record.kind == Kind.UNION_DECL else "struct"
        body = "".join(f"{indent}  {line}\n" for line in lines or ["char ocl_empty;"])
        alignment = record.type.get_align()
        attribute = f" __attribute__((aligned({alignment})))" * (alignment > max(alignments))
        attribute += " __attribute__((packed))" * (alignment < max(alignments))
        return f"{word} {name}{' ' * bool(name)}{{\n{body}{indent}}}{attribute}"

    def _member(self, field: Node, indent: str) -> str:
        if field.cursor.is_bitfield():
            raise Refusal(f"the bit-field {field.name}")
        if field.type.kind == Of.RECORD and field.type.get_declaration().is_anonymous_record_decl():
            return self._members(self._tree.node(field.type.get_declaration()), "", indent) + ";"
        # A constructor assigns to its constant members.
        qualifiers = [word for word in _qualifiers(field.type) if word != "const"]
        name, spaces = naming.member_name(field.name), self.field_spaces.get(field, ())
        text = self.declare(field.cursor.type, name, spaces, PRIVATE, qualifiers) + alignment_of(
            field
        )
        return f"{text};{'' if field.is_system else field.source.comment_beside(field.end)}"


def alignment_of(declaration: Node) -> str:
    """The attribute that repeats a variable's or a member's own alignment."""
    for attribute in (each for each in declaration.children if each.kind == Kind.ALIGNED_ATTR):
        written = re.compile(r"\w+\s*\(\s*(\d+)\s*\)").match(attribute.source.code, attribute.start)
        return f" __attribute__((aligned({written[1] if written else 16})))"
    return ""
