"""Finds the address space of every pointer in a function, given those of its arguments.

A CUDA pointer may point anywhere; one of OpenCL C 1.2 has its space in its type. So a function gets
a copy for each combination that it is called with, and a local pointer takes what it is given.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from clang.cindex import CursorKind as Kind
from clang.cindex import StorageClass
from clang.cindex import TypeKind as Of

from anywarp.translate.opencl.nodes import (
    ARRAYS,
    CASTS,
    VARIABLES,
    Node,
    Refusal,
    call_parts,
    element_of,
    is_reference,
)
from anywarp.translate.opencl.typenames import (
    CONSTANT,
    GLOBAL,
    LOCAL,
    PRIVATE,
    Spaces,
    depth,
    padded,
)


def is_number(variable: Node) -> bool:
    """Whether it is a constant whose value the compiler knows."""
    kind = variable.type
    return kind.is_const_qualified() and kind.kind != Of.POINTER and variable.value is not None


def home_of(variable: Node) -> str:
    if variable.has(Kind.CUDASHARED_ATTR):
        return LOCAL
    if variable.is_local and variable.cursor.storage_class != StorageClass.STATIC:
        return PRIVATE
    if is_number(variable):
        return PRIVATE  # It is used as a value, and a reference binds to a copy.
    is_the_hosts_too = variable.has(Kind.CUDADEVICE_ATTR) or variable.has(Kind.CUDACONSTANT_ATTR)
    return GLOBAL if is_the_hosts_too and not variable.is_local else CONSTANT


def parameter_depth(parameter: Node) -> int:
    return depth(parameter.type) + (parameter.type.kind in ARRAYS)


def constructor_initializers(constructor: Node) -> Iterator[tuple[Node | None, Node]]:
    """Each member and its value; None stands for a base, or for the class itself."""
    member = None
    for child in constructor.children:
        if child.kind == Kind.MEMBER_REF:
            member = child.target
        elif child.kind.is_expression():
            yield member, child
            member = None


class Inference:
    """What all the functions of one program share."""

    def __init__(self, fields: dict[Node, Spaces]) -> None:
        self.fields = fields
        self._known: dict[tuple[Node, tuple[Spaces, ...]], FunctionSpaces] = {}

    def of(self, function: Node, given: tuple[Spaces, ...]) -> FunctionSpaces:
        if (function, given) not in self._known:
            self._known[function, given] = FunctionSpaces(self, function, given)
            self._known[function, given].solve()
        return self._known[function, given]


class FunctionSpaces:
    def __init__(self, inference: Inference, function: Node, given: tuple[Spaces, ...]) -> None:
        """`given` is for `this`, and then for each parameter."""
        self._inference, self.function, self.given = inference, function, given
        self._variables = dict(zip(function.arguments, given[1:], strict=False))
        self.result: Spaces = ()

    def solve(self) -> None:
        if self.function.body is None:
            return
        flows = [node for node in self.function.body.walk() if self._may_move_pointer(node)]
        before = None
        while before != (before := (dict(self._variables), self.result)):
            for node in flows:
                with suppress(Refusal):  # The statement says so when it is translated.
                    self._follow(node)
        if self.function.kind == Kind.CONSTRUCTOR:
            for member, value in constructor_initializers(self.function):
                if member:
                    with suppress(Refusal):
                        self._store_in_field(member, self.bound(value, member))

    def _may_move_pointer(self, node: Node) -> bool:
        if node.kind == Kind.INIT_LIST_EXPR:
            return bool(node.type.kind == Of.RECORD)
        if node.kind == Kind.BINARY_OPERATOR:
            return node.operator == "=" and node.is_pointer
        return node.kind == Kind.RETURN_STMT or (
            node.kind == Kind.VAR_DECL and depth(node.type) > 0
        )

    def _follow(self, node: Node) -> None:
        if node.kind == Kind.VAR_DECL and node.initializer:
            self._store(node, self.bound(node.initializer, node))
        elif node.kind == Kind.RETURN_STMT and node.operands:
            kind, value = self.function.cursor.result_type, node.operands[0]
            found = self.place(value) if is_reference(kind) else self.pointee(value)
            self.result = max(self.result, found[: depth(kind)], key=len)
        elif node.kind == Kind.INIT_LIST_EXPR:
            for field, value in zip(
                map(node.tree.node, node.type.get_fields()), node.operands, strict=False
            ):
                self._store_in_field(field, self.bound(value, field))
        elif node.kind == Kind.BINARY_OPERATOR:
            left = node.operands[0].core
            while left.kind == Kind.ARRAY_SUBSCRIPT_EXPR and left.operands[0].written.is_array:
                left = left.operands[0].written.core
            if (
                left.kind == Kind.DECL_REF_EXPR
                and left.target
                and not is_reference(left.target.type)
            ):
                self._store(left.target, self.pointee(node.operands[1]))
            elif left.kind == Kind.MEMBER_REF_EXPR and left.target:
                self._store_in_field(left.target, self.pointee(node.operands[1]))

    def assume(self, variable: Node, spaces: Spaces) -> None:
        self._variables[variable] = spaces

    def _store(self, variable: Node, spaces: Spaces) -> None:
        if variable.is_local:
            known = self._variables.get(variable, ())
            self._variables[variable] = max(known, spaces[: depth(variable.type)], key=len)

    def _store_in_field(self, field: Node, spaces: Spaces) -> None:
        if set(spaces[: depth(field.type)]) - {GLOBAL}:
            self._inference.fields.setdefault(field, spaces)

    def of_variable(self, variable: Node) -> Spaces:
        if variable.kind == Kind.FIELD_DECL:
            return padded(self._inference.fields.get(variable, ()), depth(variable.type))
        return self._variables.get(
            variable, () if variable.is_local else padded((), depth(variable.type))
        )

    def bound(self, value: Node, receiver: Node) -> Spaces:
        """What a variable, a member or a parameter points into once it is given a value."""
        if is_reference(receiver.type):
            return self.place(value)
        if value.kind == Kind.INIT_LIST_EXPR and element_of(value.type).kind == Of.POINTER:
            return max((self.bound(each, receiver) for each in value.operands), key=len, default=())
        return self.pointee(value)

    def pointee(self, node: Node) -> Spaces:
        return self.place(node) if node.is_array else self.place(node)[1:]

    def of_object(self, node: Node | None) -> Spaces:
        """Where the object of a member access is."""
        if node is None:
            return self.given[0]
        return self.pointee(node)[:1] if node.is_pointer else self.place(node)[:1]

    def callee(self, call: Node) -> FunctionSpaces:
        function, receiver, arguments = call_parts(call)
        given = [padded(self.of_object(receiver), 1) if function.has_self else (PRIVATE,)]
        for parameter, argument in zip(function.arguments, arguments, strict=False):
            count = parameter_depth(parameter)
            given.append(padded(self.bound(argument, parameter), count) if count else ())
        return self._inference.of(function, tuple(given))

    def place(self, node: Node) -> Spaces:
        """The space that an expression's object is in, then those that it points into.

        It is short while something is unknown, as for a null pointer."""
        kind, operands, target = node.kind, node.operands, node.target
        if kind == Kind.DECL_REF_EXPR and target and target.kind in VARIABLES:
            home = () if is_reference(target.type) else (home_of(target),)
            return (*home, *self.of_variable(target))
        if kind == Kind.MEMBER_REF_EXPR and target and target.kind == Kind.VAR_DECL:
            return (home_of(target), *self.of_variable(target))
        if kind == Kind.MEMBER_REF_EXPR and target and target.kind == Kind.FIELD_DECL:
            if is_reference(target.type):
                return self.of_variable(target)
            own = self.of_object(operands[0] if operands else None)
            return (*own, *self.of_variable(target)) if own else ()
        if kind == Kind.CXX_THIS_EXPR:
            return (PRIVATE, *self.given[0])
        if kind == Kind.STRING_LITERAL:
            return (CONSTANT,)
        if kind == Kind.ARRAY_SUBSCRIPT_EXPR:
            return self.pointee(operands[0] if operands[0].is_pointer else operands[1])
        if kind == Kind.UNARY_OPERATOR and node.operator in ("*", "&"):
            inner = operands[0]
            return self.pointee(inner) if node.operator == "*" else (PRIVATE, *self.place(inner))
        if kind == Kind.CONDITIONAL_OPERATOR:
            return max(map(self.place, operands[1:]), key=len)
        if kind == Kind.CALL_EXPR:
            return self._place_of_call(node)
        if kind == Kind.BINARY_OPERATOR and node.operator == ",":
            return self.place(operands[1])
        if kind in (Kind.UNEXPOSED_EXPR, Kind.PAREN_EXPR, *CASTS) and operands:
            return self._place_of_conversion(node, operands[-1])
        if node.is_pointer and (pointer := next((o for o in operands if o.is_pointer), None)):
            return (PRIVATE, *self.pointee(pointer))
        return (PRIVATE,)

    def _place_of_conversion(self, node: Node, inner: Node) -> Spaces:
        keeps_object = node.casts_to_reference or (node.kind not in CASTS and node.core is not node)
        if keeps_object or (
            node.kind not in CASTS and node.type.kind == inner.type.kind == Of.RECORD
        ):
            return self.place(inner)
        if node.is_pointer and (inner.is_pointer or inner.is_array):
            return (PRIVATE, *self.pointee(inner))
        is_address = node.is_pointer and inner.type.kind != Of.NULLPTR and inner.value != 0
        return (PRIVATE, GLOBAL) if is_address else (PRIVATE,)

    def _place_of_call(self, call: Node) -> Spaces:
        function = call.target
        if function is None or function.kind == Kind.CONSTRUCTOR:
            return (PRIVATE,)
        result = function.cursor.result_type
        if function.name in ("move", "forward") and function.is_system:
            return self.place(call.arguments[0])
        if not depth(result) or function.is_system:
            is_loaded = call.is_pointer and call.arguments
            return (PRIVATE, *self.pointee(call.arguments[0])) if is_loaded else (PRIVATE,)
        found = self.callee(call).result
        return found if is_reference(result) else (PRIVATE, *found)
