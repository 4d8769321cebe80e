"""An expression of device code as OpenCL C. What needs no change keeps the user's text."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable

from clang.cindex import CursorKind as Kind
from clang.cindex import Type
from clang.cindex import TypeKind as Of

from anywarp.translate import tokens
from anywarp.translate.opencl import builtins, naming
from anywarp.translate.opencl.nodes import (
    CASTS,
    REALS,
    VARIABLES,
    Node,
    Refusal,
    is_reference,
)
from anywarp.translate.opencl.scope import Scope
from anywarp.translate.opencl.sources import plain
from anywarp.translate.opencl.spaces import is_number
from anywarp.translate.opencl.typenames import GLOBAL, LOCAL, literal, native_vector, padded, scalar

_NUMBERS = (
    Kind.INTEGER_LITERAL,
    Kind.FLOATING_LITERAL,
    Kind.CHARACTER_LITERAL,
    Kind.CXX_BOOL_LITERAL_EXPR,
)
_NULLS = (Kind.CXX_NULL_PTR_LITERAL_EXPR, Kind.GNU_NULL_EXPR)
_PLAIN_NUMBER = re.compile(r"(?!0[bB])[\d.][\w.+-]*|'.*'|true|false")
_PLAIN_SIZE = re.compile(r"sizeof\s*\(\s*(unsigned |char|short|int|float|double)+\s*\)")
_WORDS = {
    "and": "&&",
    "or": "||",
    "not": "!",
    "xor": "^",
    "bitand": "&",
    "bitor": "|",
    "compl": "~",
    "not_eq": "!=",
}
_DESCRIPTIONS = {
    Kind.LAMBDA_EXPR: "a lambda",
    Kind.CXX_NEW_EXPR: "new: OpenCL kernels have no heap",
    Kind.CXX_DELETE_EXPR: "delete: OpenCL kernels have no heap",
    Kind.ASM_STMT: "inline assembly",
}


def grouped(text: str) -> str:
    """In parentheses, unless it would hold together without."""
    bare, count = tokens.bare(plain(text)), 1
    while count:
        bare, count = re.subn(r"\([^()]*\)|\[[^\[\]]*\]", "@", bare)
    return text if re.fullmatch(r"@|[\w.]([\w.@]|->)*", bare) else f"({text})"


def _pointer_in(text: str) -> str | None:
    found = re.fullmatch(r"\(\*(\w+)\)", plain(text))
    return found[1] if found else None


def _dereferenced(text: str) -> str | None:
    """The pointer in a `(*pointer)` that we wrote."""
    bare = tokens.bare(plain(text))
    is_whole = text.startswith("(*") and tokens.argument_bounds(bare, 0) == [0, len(bare) - 1]
    return grouped(text[2:-1]) if is_whole and text.endswith(")") else None


def has_effects(node: Node) -> bool:
    return any(
        each.kind in (Kind.CALL_EXPR, Kind.COMPOUND_ASSIGNMENT_OPERATOR)
        or (
            each.kind in (Kind.UNARY_OPERATOR, Kind.BINARY_OPERATOR)
            and each.operator in ("++", "--", "=")
        )
        for each in node.walk()
    )


def is_lvalue(node: Node) -> bool:
    node = node.core
    kind, target = node.kind, node.target
    if kind in (Kind.DECL_REF_EXPR, Kind.MEMBER_REF_EXPR) and target and target.kind in VARIABLES:
        return not target.is_system and (target.is_local or not is_number(target))
    if kind == Kind.MEMBER_REF_EXPR:
        return not node.operands or node.operands[0].is_pointer or is_lvalue(node.operands[0])
    if kind == Kind.CALL_EXPR and target and target.kind != Kind.CONSTRUCTOR:
        if target.is_system:
            return target.name in ("move", "forward") and is_lvalue(node.arguments[0])
        return is_reference(target.cursor.result_type)
    if kind == Kind.CONDITIONAL_OPERATOR:
        return all(map(is_lvalue, node.operands[1:]))
    if kind == Kind.UNEXPOSED_EXPR and node.operands:
        return node.type.kind == Of.RECORD and is_lvalue(node.operands[0])
    if kind in (Kind.UNARY_OPERATOR, Kind.BINARY_OPERATOR):
        return node.operator in ("*", "=")[kind == Kind.BINARY_OPERATOR] or node.text[:2] in (
            "++",
            "--",
        )
    return node.casts_to_reference or kind in (
        Kind.ARRAY_SUBSCRIPT_EXPR,
        Kind.COMPOUND_ASSIGNMENT_OPERATOR,
    )


class Expressions(ABC):
    def __init__(self, scope: Scope) -> None:
        self.scope, self.spaces, self.types = scope, scope.spaces, scope.program.types
        self._rules: dict[Kind, Callable[[Node], str]] = {
            **dict.fromkeys(_NUMBERS, self._number),
            **dict.fromkeys(_NULLS, lambda _: "0"),
            **dict.fromkeys(CASTS, self._cast),
            Kind.PAREN_EXPR: self.spliced,
            Kind.ARRAY_SUBSCRIPT_EXPR: self._subscript,
            Kind.STRING_LITERAL: lambda node: node.text,
            Kind.CXX_THIS_EXPR: lambda _: "self",
            Kind.UNEXPOSED_EXPR: self._implicit,
            Kind.DECL_REF_EXPR: self._name,
            Kind.MEMBER_REF_EXPR: self._member,
            Kind.UNARY_OPERATOR: self._unary,
            Kind.BINARY_OPERATOR: self._binary,
            Kind.COMPOUND_ASSIGNMENT_OPERATOR: self._binary,
            Kind.CONDITIONAL_OPERATOR: self.spliced,
            Kind.CXX_UNARY_EXPR: self._size,
            Kind.SIZE_OF_PACK_EXPR: self.constant,
            Kind.INIT_LIST_EXPR: self.braced_value,
            Kind.COMPOUND_LITERAL_EXPR: lambda node: self.emit(node.operands[-1]),
            Kind.CALL_EXPR: self.call,
        }

    @abstractmethod
    def call(self, node: Node) -> str: ...

    @abstractmethod
    def braced_value(self, node: Node) -> str: ...

    def emit(self, node: Node) -> str:
        if node.kind not in self._rules:
            raise Refusal(_DESCRIPTIONS.get(node.kind, f"`{node.text[:40]}`, which C lacks"))
        text = self._rules[node.kind](node)
        return node.source.marked(node.start, node.end) if text == node.text != "" else text

    def splice(self, node: Node, parts: Iterable[tuple[Node, str]]) -> str:
        """The node's own text, with other text in place of some of its parts."""
        pieces, done, source = [], node.start, node.source
        for part, text in parts:
            if part.source is not source or not done <= part.start <= part.end <= node.end:
                raise Refusal("an #include or a recursive macro inside a statement")
            pieces += [source.marked(done, part.start), text]
            done = part.end
        return "".join([*pieces, source.marked(done, node.end)])

    def spliced(self, node: Node) -> str:
        return self.splice(node, ((each, self.emit(each)) for each in node.operands))

    def constant(self, node: Node) -> str:
        if node.value is None:
            raise Refusal(f"`{node.text[:40]}`, whose value is not a known number")
        return literal(node.value, node.type)

    def zero(self, kind: Type) -> str:
        if kind.get_canonical().kind != Of.RECORD:
            return f"({scalar(kind)})0" if scalar(kind) not in (None, "int") else "0"
        return f"({self.types.value(kind)})" + ("(0)" if native_vector(kind) else "{0}")

    def converted(self, node: Node, name: str) -> str:
        """As the given scalar type, where an overload must see exactly that."""
        inner = node.written if scalar(node.written.type) else node
        text, given = self.emit(inner), scalar(inner.type)
        if inner.type.kind in REALS and name not in ("float", "double"):
            return self._saturated(inner, text, name)
        is_exact = given == name and "size_t" not in inner.cursor.type.spelling
        return text if is_exact else f"({name}){grouped(text)}"

    def apply(self, recipe: builtins.Recipe, arguments: list[str]) -> str:
        self.scope.use_recipe(recipe)
        exchange = self.scope.exchange() if builtins.EXCHANGE in recipe.text else ""
        return recipe.text.format(*arguments, exchange=exchange)

    def address(self, node: Node) -> str:
        """What a reference to it becomes."""
        core = node.core
        if not is_lvalue(node):
            name = self.scope.temporary(node)
            return f"({name} = {self.emit(node)}, &{name})"
        if core.kind == Kind.CONDITIONAL_OPERATOR:
            test, first, second = core.operands
            return f"({self.emit(test)} ? {self.address(first)} : {self.address(second)})"
        base = core.operands[0] if core.kind == Kind.MEMBER_REF_EXPR and core.operands else None
        if base and native_vector(base.type.get_pointee() if base.is_pointer else base.type):
            whole = self.object_pointer(base)
            return f"({self._pointer_cast(core, whole)} + {'xyzw'.index(core.name)})"
        text = self.emit(core)
        if core.is_array and core.kind == Kind.DECL_REF_EXPR and not _pointer_in(text):
            return self._pointer_cast(core, text)  # It may have been passed as a pointer.
        return _dereferenced(text) or f"&{grouped(text)}"

    def object_pointer(self, node: Node | None) -> str:
        return (
            "self" if node is None else self.emit(node) if node.is_pointer else self.address(node)
        )

    def _pointer_cast(self, pointee: Node, pointer: str) -> str:
        kind = self.types.pointer_to(pointee.type, "", self.spaces.place(pointee))
        return f"({kind}){grouped(pointer)}"

    def _number(self, node: Node) -> str:
        is_long_double = node.type.kind == Of.LONGDOUBLE
        if not _PLAIN_NUMBER.fullmatch(node.text) or is_long_double:
            return repr(node.value) if is_long_double else self.constant(node)
        return re.sub(r"(?i)(l)l(?=u?$)", r"\1", node.text)

    def _size(self, node: Node) -> str:
        if _PLAIN_SIZE.fullmatch(node.text):
            return node.text
        return f"{self.constant(node)} /* {node.text.replace('*/', '* /')} */"

    def _saturated(self, inner: Node, text: str, name: str) -> str:
        """A GPU clamps a real number that an integer cannot hold, and NaN becomes zero."""
        if name == "bool" or (inner.value is not None and 0 <= inner.value < 1 << 31):
            return f"({name}){grouped(text)}"
        if name in ("int", "uint", "long", "ulong"):
            return f"convert_{name}_sat({text})"
        return f"({name})convert_{'u' * name.startswith('u')}int_sat({text})"

    def _implicit(self, node: Node) -> str:
        if not node.children and re.search(r"\(\s*\)$", node.text):
            return self.zero(node.type)
        if len(node.children) != 1 or node.text.startswith("__builtin_bit_cast"):
            return self.constant(node)
        inner = node.children[0]
        if inner.type.kind in REALS and (name := scalar(node.type)) and node.type.kind not in REALS:
            return self._saturated(inner, self.emit(inner), name)
        if node.type.kind == Of.INT and (index := self._signed_index(inner)):
            return index
        if inner.type.is_volatile_qualified() and self.spaces.place(inner)[:1] == (LOCAL,):
            raise Refusal("volatile shared memory, which relies on a warp's lock-step")
        if node.type.kind == inner.type.kind == Of.RECORD and node.core is node:
            return f"(*{self._pointer_cast(node, self.address(inner))})"
        if node.is_pointer and inner.is_pointer and node.core is node:
            is_to_base = node.type.get_pointee().kind == Of.RECORD
            return self._cast(node) if is_to_base else self.emit(inner)
        return self.emit(inner)

    def _cast(self, node: Node) -> str:
        inner = node.operands[-1]
        if node.casts_to_reference:
            return f"(*{self._pointer_cast(node, self.address(inner))})"
        if node.type.kind == Of.RECORD or inner.kind == Kind.INIT_LIST_EXPR:
            return self.emit(inner)
        if inner.is_pointer and scalar(node.type) not in (None, "bool", "void"):
            if padded(self.spaces.pointee(inner), 1) != (GLOBAL,):
                raise Refusal("the address of shared or private memory as a number")
        elif node.is_pointer and not inner.is_pointer and not inner.is_array:
            if inner.type.kind == Of.NULLPTR or inner.value == 0:
                return "0"
            self.scope.program.follows_pointers = True
        name = self.types.value(node.cursor.type, self.spaces.pointee(node))
        text = self.emit(inner)
        if inner.written.type.kind in REALS and plain(text).startswith(f"convert_{name}_sat("):
            return text
        written = node.source.code[node.start : inner.start]
        if written.replace(" ", "") == f"({name.replace(' ', '')})":
            return self.splice(node, [(inner, text)])
        return f"({name}){grouped(text)}"

    def _name(self, node: Node) -> str:
        target = node.target
        if node.operands and not node.name:  # A template's parameter.
            return self.constant(node)
        if target and target.kind == Kind.ENUM_CONSTANT_DECL:
            return self.scope.named_number(target, target.cursor.enum_value, node.type)
        if target is None or target.kind not in VARIABLES:
            raise Refusal(f"`{node.text[:40]}` as a value: OpenCL has no function pointers")
        if target.is_system and target.name in builtins.INDICES:
            query = builtins.INDICES[target.name]
            return f"({self.types.value(node.type)}){{{query}(0), {query}(1), {query}(2)}}"
        return self.scope.variable(target)

    def _member(self, node: Node) -> str:
        field, base = node.target, node.operands[0] if node.operands else None
        if field is None or field.kind != Kind.FIELD_DECL:
            return self._name(node)
        if base and (query := self._index_query(node)):
            return f"(uint){query}"
        if not field.name.isidentifier():  # An anonymous union.
            return (
                "(*self)"
                if base is None
                else f"(*{self.emit(base)})"
                if base.is_pointer
                else self.emit(base)
            )
        name, text = naming.member_name(field.name), self.emit(base) if base else "self"
        is_through_pointer = base is None or base.is_pointer
        if base and base.is_pointer and native_vector(base.type.get_pointee()):
            text = f"(*{grouped(text)}).{name}"
        elif (
            pointer := not is_through_pointer
            and not native_vector(field.parent.type)
            and _pointer_in(text)
        ):
            text = f"{pointer}->{name}"
        else:
            text = f"{grouped(text)}{'->' if is_through_pointer else '.'}{name}"
        if base and plain(text) == node.text:
            text = node.source.marked(node.start, node.end)
        return f"(*{text})" if is_reference(field.type) else text

    def _index_query(self, node: Node) -> str | None:
        node = node.core
        base = (
            node.operands[0].core if node.kind == Kind.MEMBER_REF_EXPR and node.operands else None
        )
        if base and base.kind == Kind.DECL_REF_EXPR and base.name in builtins.INDICES:
            is_built_in = base.target and base.target.is_system
            return (
                f"{builtins.INDICES[base.name]}({'xyz'.index(node.name)})" if is_built_in else None
            )
        return None

    def _global_index(self, node: Node) -> str | None:
        """blockIdx.x * blockDim.x + threadIdx.x, in any order."""
        for product, thread in (node.operands, reversed(node.operands)):
            if product.core.kind == Kind.BINARY_OPERATOR and product.core.operator == "*":
                found = {self._index_query(each) for each in product.core.operands}
                axis = (self._index_query(thread) or "").removeprefix("get_local_id")
                if found == {f"get_group_id{axis}", f"get_local_size{axis}"}:
                    return f"(uint)get_global_id{axis}"
        return None

    def _signed_index(self, node: Node) -> str | None:
        """A thread's index on its way into an int, computed as one.

        CPU drivers can then tell that it does not wrap, and load vectors instead of gathering."""
        if query := self._index_query(node):
            return f"(int){query}"
        if node.kind != Kind.BINARY_OPERATOR or node.operator != "+" or scalar(node.type) != "uint":
            return None

        def term(each: Node) -> str | None:
            is_int = each.written.type.kind == Of.INT
            return grouped(self.emit(each.written)) if is_int else self._signed_index(each.written)

        for product, thread in (node.operands, reversed(node.operands)):
            if product.kind != Kind.BINARY_OPERATOR or product.operator != "*":
                continue
            factors = [self._index_query(f) or f.value for f in product.operands]
            has_block = any(str(each).startswith("get_group_id") for each in factors)
            has_size = any(
                str(each).startswith("get_local_size") or each in range(1025) for each in factors
            )
            texts = (
                [term(each) for each in (*product.operands, thread)]
                if has_block and has_size
                else [None]
            )
            if all(texts):
                return "{} * {} + {}".format(*texts)
        return None

    def _subscript(self, node: Node) -> str:
        base, index = node.operands
        return self.splice(node, [(base, grouped(self.emit(base))), (index, self.emit(index))])

    def _unary(self, node: Node) -> str:
        (inner,) = node.operands
        if node.operator == "*" and inner.kind == Kind.CXX_THIS_EXPR:
            return "(*self)"
        if node.operator == "&":
            return self.address(inner)
        if not node.operator or node.text.startswith(("not", "compl")):
            return node.operator + grouped(self.emit(inner))
        return self.spliced(node)

    def _binary(self, node: Node) -> str:
        (left, right), operator = node.operands, node.operator
        if operator == "+" and (index := self._global_index(node)):
            return index
        integer = left.type.kind not in (*REALS, Of.BOOL) and scalar(left.type)
        if node.kind != Kind.BINARY_OPERATOR and integer and right.type.kind in REALS:
            if has_effects(left):
                raise Refusal(f"{operator} of a real number, on an integer with side effects")
            value = f"{self.emit(left)} {operator[:-1]} {grouped(self.emit(right))}"
            return f"{self.emit(left)} = {self._saturated(node, value, integer)}"
        if operator in (".*", "->*"):
            raise Refusal("a pointer to a member")
        if operator[:2] in ("<<", ">>") and not self._is_small_count(right, left.type):
            return self._shift(node)
        if node.source.bare[left.end : right.start].strip() in _WORDS:
            return f"{self.emit(left)} {operator} {self.emit(right)}"
        return self.spliced(node)

    def _is_small_count(self, count: Node, shifted: Type) -> bool:
        width, core = max(32, 8 * shifted.get_size()), count.written.core
        if core.kind == Kind.BINARY_OPERATOR and core.operator == "&":
            return any(self._is_small_count(each, shifted) for each in core.operands)
        return count.value is not None and 0 <= count.value < width

    def _shift(self, node: Node) -> str:
        left, right = node.operands
        kind = (scalar(left.type) if left.type.get_size() >= 4 else None) or "int"
        recipe, value = builtins.shift(node.operator[:2], kind), self.emit(left)
        if node.kind == Kind.BINARY_OPERATOR:
            return self.apply(recipe, [value, self.emit(right)])
        if has_effects(left):
            raise Refusal(f"{node.operator} by a varying count, on an operand with side effects")
        return f"{value} = {self.apply(recipe, [value, self.emit(right)])}"
