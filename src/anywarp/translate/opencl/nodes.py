"""libclang's cursors, with what its Python binding lacks."""

from __future__ import annotations

import ctypes
import re
from collections.abc import Callable, Iterator
from functools import cache, cached_property
from typing import Any

from clang import cindex
from clang.cindex import Cursor, Type
from clang.cindex import CursorKind as Kind
from clang.cindex import TypeKind as Of

from anywarp.symbols import demangle
from anywarp.translate.opencl.sources import Source

ARRAYS = (Of.CONSTANTARRAY, Of.INCOMPLETEARRAY, Of.VARIABLEARRAY)
REFERENCES = (Of.LVALUEREFERENCE, Of.RVALUEREFERENCE)
REALS = (Of.FLOAT, Of.DOUBLE)
VARIABLES = (Kind.VAR_DECL, Kind.PARM_DECL)
FUNCTIONS = (Kind.FUNCTION_DECL, Kind.CXX_METHOD, Kind.CONSTRUCTOR, Kind.CONVERSION_FUNCTION)
CASTS = (
    *(Kind.CSTYLE_CAST_EXPR, Kind.CXX_FUNCTIONAL_CAST_EXPR, Kind.CXX_STATIC_CAST_EXPR),
    *(Kind.CXX_REINTERPRET_CAST_EXPR, Kind.CXX_CONST_CAST_EXPR),
)
_UNARY_OPERATORS = [
    "",
    "++",
    "--",
    "++",
    "--",
    "&",
    "*",
    "+",
    "-",
    "~",
    "!",
    "real",
    "imag",
    "",
    "",
]
_INTEGER, _REAL = 1, 2


class Refusal(Exception):
    """Says what a statement holds that OpenCL cannot express."""


@cache
def library_function(name: str, result: Any, *parameters: Any) -> Callable[..., Any]:
    function: Any = cindex.conf.lib[name]
    function.restype, function.argtypes = result, parameters
    return function  # type: ignore[no-any-return]


def is_reference(kind: Type) -> bool:
    return kind.get_canonical().kind in REFERENCES


def element_of(kind: Type) -> Type:
    """Without any of its array bounds."""
    kind = kind.get_canonical()
    return element_of(kind.get_array_element_type()) if kind.kind in ARRAYS else kind


def unqualified(kind: Type) -> str:
    words = kind.get_canonical().spelling.replace("*", " * ").split()
    return " ".join(word for word in words if word not in ("const", "volatile", "__restrict"))


class Tree:
    """One parsed file and its headers, with one Node for each declaration and statement."""

    def __init__(self, source_of: Callable[[str], Source]) -> None:
        self.source_of = source_of
        self._nodes: dict[int, Node] = {}

    def node(self, cursor: Cursor) -> Node:
        kind = cursor.kind
        if not (kind.is_declaration() or kind.is_expression() or kind.is_statement()):
            return Node(cursor, self)
        # Cursors for one expression differ by the way that led to it, but for this pointer.
        address = cursor.data[0 if kind.is_declaration() else 1]
        if address not in self._nodes:
            self._nodes[address] = Node(cursor, self)
        return self._nodes[address]


class Node:
    def __init__(self, cursor: Cursor, tree: Tree) -> None:
        self.cursor, self.tree, self.kind = cursor, tree, cursor.kind
        # libclang has no kind for an instance of a variable template.
        if (
            self.kind == Kind.UNEXPOSED_DECL
            and cursor.type.kind != Of.INVALID
            and cursor.spelling.isidentifier()
        ):
            self.kind = Kind.VAR_DECL if cursor.semantic_parent.kind not in FUNCTIONS else self.kind

    @cached_property
    def name(self) -> str:
        return str(self.cursor.spelling).encode().decode("latin-1")

    @cached_property
    def type(self) -> Type:
        return self.cursor.type.get_canonical()

    @cached_property
    def children(self) -> list[Node]:
        return [self.tree.node(child) for child in self.cursor.get_children()]

    @cached_property
    def operands(self) -> list[Node]:
        return [child for child in self.children if child.kind.is_expression()]

    @cached_property
    def arguments(self) -> list[Node]:
        """Those of a call, or a function's parameters."""
        return [self.tree.node(each) for each in self.cursor.get_arguments()]

    @cached_property
    def target(self) -> Node | None:
        """What an expression names or calls; its definition, if there is one."""
        found = self.cursor.referenced
        return None if found is None else self.tree.node(found.get_definition() or found)

    @cached_property
    def parent(self) -> Node:
        return self.tree.node(self.cursor.semantic_parent)

    @cached_property
    def _span(self) -> tuple[int, int]:
        extent = self.cursor.extent
        return extent.start.offset, extent.end.offset

    @property
    def start(self) -> int:
        return self._span[0]

    @property
    def end(self) -> int:
        return self._span[1]

    @cached_property
    def source(self) -> Source:
        file = self.cursor.extent.start.file or self.cursor.location.file
        if file is None:
            raise Refusal("code that the compiler itself supplies")
        return self.tree.source_of(file.name)

    @property
    def text(self) -> str:
        return self.source.code[self.start : self.end] if self.end else ""

    @cached_property
    def is_system(self) -> bool:
        location = self.cursor.location
        if location.file is None or location.is_in_system_header:
            return True
        # Clang declares a built-in where it is first used.
        return self.name.startswith(("__builtin_", "__nvvm_", "__atomic_", "__sync"))

    def has(self, attribute: Kind) -> bool:
        return any(child.kind == attribute for child in self.children)

    @cached_property
    def body(self) -> Node | None:
        last = self.children[-1] if self.children else None
        return last if last and last.kind == Kind.COMPOUND_STMT else None

    @cached_property
    def initializer(self) -> Node | None:
        if self.kind == Kind.VAR_DECL:
            found = library_function("clang_Cursor_getVarDeclInitializer", Cursor, Cursor)(
                self.cursor
            )
            found = Cursor.from_result(found, self.cursor)
            return None if found is None else self.tree.node(found)
        # The other expressions under a field or a parameter are bounds and widths.
        last = self.operands[-1] if self.operands else None
        if last is None or not last.end:
            return None
        before = self.source.bare[self.start : last.start].rstrip()
        return last if before.endswith("=") or last.text.startswith("{") else None

    @cached_property
    def operator(self) -> str:
        if self.kind != Kind.UNARY_OPERATOR:
            return self.name
        ask = library_function("clang_getCursorUnaryOperatorKind", ctypes.c_int, Cursor)
        return str(_UNARY_OPERATORS[ask(self.cursor)])

    @cached_property
    def value(self) -> int | float | None:
        """The number that it is at compile time. Side effects go unnoticed."""
        handle = ctypes.c_void_p
        result = library_function("clang_Cursor_Evaluate", handle, Cursor)(self.cursor)
        if not result:
            return None

        def read(what: str, kind: Any) -> Any:
            return library_function(f"clang_EvalResult_{what}", kind, handle)(result)

        number: int | float | None = None
        if (kind := read("getKind", ctypes.c_int)) == _REAL:
            number = read("getAsDouble", ctypes.c_double)
        elif kind == _INTEGER and read("isUnsignedInt", ctypes.c_uint):
            number = read("getAsUnsigned", ctypes.c_ulonglong)
        elif kind == _INTEGER:
            number = read("getAsLongLong", ctypes.c_longlong)
        read("dispose", None)
        return number

    def walk(self) -> Iterator[Node]:
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending += reversed(node.children)

    @cached_property
    def core(self) -> Node:
        """Without parentheses, and without the implicit steps that keep its type."""
        if self.kind in (Kind.UNEXPOSED_EXPR, Kind.PAREN_EXPR) and len(self.children) == 1:
            inner = self.children[0]
            if self.kind == Kind.PAREN_EXPR or unqualified(inner.type) == unqualified(self.type):
                return inner.core
        return self

    @cached_property
    def written(self) -> Node:
        """Without any implicit conversion."""
        is_implicit = self.kind == Kind.UNEXPOSED_EXPR and len(self.children) == 1
        return self.children[0].written if is_implicit else self

    @cached_property
    def is_array(self) -> bool:
        """libclang also gives an array's type to a parameter that was declared as one."""
        if self.type.kind not in ARRAYS:
            return False
        if self.kind == Kind.DECL_REF_EXPR and self.target:
            return self.target.kind != Kind.PARM_DECL or is_reference(self.target.type)
        if self.kind in (Kind.UNEXPOSED_EXPR, Kind.PAREN_EXPR, Kind.CONDITIONAL_OPERATOR):
            return not self.operands or self.operands[-1].is_array
        if self.kind == Kind.UNARY_OPERATOR:
            return self.operator == "*"
        return self.kind not in (Kind.BINARY_OPERATOR, Kind.COMPOUND_ASSIGNMENT_OPERATOR)

    @property
    def is_pointer(self) -> bool:
        return self.type.kind == Of.POINTER or (self.type.kind in ARRAYS and not self.is_array)

    @property
    def is_local(self) -> bool:
        return self.kind in VARIABLES and self.parent.kind in FUNCTIONS

    @property
    def has_self(self) -> bool:
        is_method = self.kind in (Kind.CXX_METHOD, Kind.CONVERSION_FUNCTION)
        return is_method and not self.cursor.is_static_method()

    @property
    def qualified_name(self) -> str:
        scope, names = self.parent, [self.name]
        while scope.kind != Kind.TRANSLATION_UNIT:
            if scope.kind != Kind.LINKAGE_SPEC and not scope.cursor.is_anonymous():
                names.insert(0, scope.cursor.displayname)
            scope = scope.parent
        return "::".join(filter(None, names))

    @property
    def template_arguments(self) -> str:
        """Those of a variable template's instance, which only its symbol shows."""
        if self.cursor.kind != Kind.UNEXPOSED_DECL:
            return ""
        found = re.search(rf"\b{self.name}(<.*>)$", demangle(self.cursor.mangled_name))
        if found is None:
            raise Refusal(f"the variable template {self.name}")
        return found[1]

    @property
    def casts_to_reference(self) -> bool:
        if self.kind not in CASTS or not self.operands:
            return False
        return (
            self.source.bare[self.start : self.operands[-1].start].rstrip(" \t\n()>").endswith("&")
        )


def call_parts(call: Node) -> tuple[Node, Node | None, list[Node]]:
    """The function, the object of a method (None if it is `this`), and the other arguments."""
    function = call.target
    if function is None or function.kind not in FUNCTIONS:
        raise Refusal("a call through a function pointer")
    arguments, receiver = call.arguments, None
    if function.has_self:
        callee = call.operands[0].core
        if callee.kind == Kind.MEMBER_REF_EXPR and callee.target is function:
            receiver = callee.operands[0] if callee.operands else None
        else:
            receiver, *arguments = arguments
    declared = call.tree.node(call.cursor.referenced)
    return function, receiver, [_or_default(each, i, declared) for i, each in enumerate(arguments)]


def _or_default(argument: Node, index: int, function: Node) -> Node:
    if argument.end or argument.children:
        return argument
    for declaration in (function, function.tree.node(function.cursor.canonical)):
        if index < len(declaration.arguments) and declaration.arguments[index].operands:
            return declaration.arguments[index].operands[-1]
    return argument
