"""Finds barriers that some threads of a block may not reach.

CUDA counts a thread that has exited as having arrived. In OpenCL such a barrier is undefined, and
drivers hang or give wrong results. Values are followed in program order, as "may vary by thread".
"""

from __future__ import annotations

import re
from contextlib import suppress

from clang.cindex import CursorKind as Kind
from clang.cindex import TypeKind as Of

from anywarp.translate.opencl.nodes import Node, Refusal, call_parts, is_reference

# All of these become barriers.
MEETINGS = re.compile(
    r"__syncthreads\w*|__syncwarp|__(shfl(_up|_down|_xor)?|ballot|any|all)(_sync)?"
)
_LOOPS = (Kind.FOR_STMT, Kind.WHILE_STMT, Kind.DO_STMT, Kind.CXX_FOR_RANGE_STMT)
_CHOICES = (Kind.IF_STMT, Kind.SWITCH_STMT, Kind.CONDITIONAL_OPERATOR)
_PARTS = (Kind.UNEXPOSED_EXPR, Kind.PAREN_EXPR, Kind.MEMBER_REF_EXPR, Kind.ARRAY_SUBSCRIPT_EXPR)


def _variable_in(node: Node) -> Node | None:
    """The thread's own variable that an expression is, or is part of."""
    while node.kind in _PARTS and node.operands:
        inner = node.operands[0]
        if (
            node.kind != Kind.UNEXPOSED_EXPR
            and inner.written.is_pointer
            and node.kind != Kind.PAREN_EXPR
        ):
            return None
        node = inner
    target = node.target if node.kind == Kind.DECL_REF_EXPR else None
    return target if target and target.is_local and not target.has(Kind.CUDASHARED_ATTR) else None


def loop_parts(loop: Node) -> tuple[Node | None, Node | None, Node | None, Node]:
    """Its start, test, step and body. libclang leaves out the ones that are empty."""
    *head, body = reversed(loop.children) if loop.kind == Kind.DO_STMT else loop.children
    if loop.kind != Kind.FOR_STMT:
        return None, head[-1], None, body
    first = loop.source.bare.find(";", loop.start)
    second = loop.source.bare.find(";", first + 1)
    parts = {(each.start > first) + (each.start > second): each for each in head}
    return parts.get(0), parts.get(1), parts.get(2), body


def may_change(parameter: Node, body: Node) -> bool:
    """Whether it appears anywhere but under a plain read of a number or a pointer."""
    pending = [body]
    while pending:
        node = pending.pop()
        is_read = node.kind == Kind.UNEXPOSED_EXPR and node.type.kind != Of.RECORD and node.operands
        if (
            is_read
            and not node.operands[0].is_array
            and _variable_in(node.operands[0]) is parameter
        ):
            subscripts = (each for each in node.walk() if each.kind == Kind.ARRAY_SUBSCRIPT_EXPR)
            pending += (each.operands[1] for each in subscripts)
        elif node.kind == Kind.DECL_REF_EXPR and node.target is parameter:
            return not parameter.type.is_const_qualified()
        else:
            pending += node.children
    return False


class Checker:
    def __init__(self) -> None:
        self.unsafe: set[Node] = set()
        self._results: dict[tuple[Node, frozenset[Node], bool], bool] = {}

    def follow(self, function: Node, varying: frozenset[Node], is_partial: bool) -> bool:
        """Whether the result may vary. `is_partial` says that only some threads call."""
        key = function, varying, is_partial
        if key not in self._results and function.body:
            self._results[key] = True
            walk = _Walk(self, function, set(varying))
            walk.visit(function.body, is_partial)
            self._results[key] = walk.result_varies
        return self._results.get(key, True)


class _Walk:
    def __init__(self, checker: Checker, function: Node, varying: set[Node]) -> None:
        # The function itself among the varying stands for its object.
        self._checker, self._function, self._varying = checker, function, varying
        self.result_varies = False
        self._some_left = self._some_left_loop = False

    def visit(self, node: Node, is_partial: bool) -> bool:
        """Whether its value may vary."""
        kind = node.kind
        if kind in _LOOPS:
            return self._loop(node, is_partial)
        if kind in _CHOICES or (kind == Kind.BINARY_OPERATOR and node.operator in ("&&", "||")):
            return self._choice(node, is_partial)
        if kind == Kind.CALL_EXPR:
            with suppress(Refusal):
                return self._call(node, is_partial)
        if kind == Kind.DECL_REF_EXPR:
            return node.target in self._varying or node.name == "threadIdx"
        if kind in (Kind.CXX_THIS_EXPR, Kind.MEMBER_REF_EXPR) and not node.operands:
            return self._function in self._varying
        varies = [self.visit(child, is_partial) for child in node.children]
        if kind == Kind.VAR_DECL:
            if node.initializer and (is_reference(node.type) or node.initializer.written.is_array):
                # What is written through it goes unseen.
                self._assign(node.initializer.written, True, replaces=False)
                varies.append(_variable_in(node.initializer.written) is not None)
            self._set(node, any(varies), replaces=True)
        elif kind in (Kind.RETURN_STMT, Kind.GOTO_STMT):
            self.result_varies |= any(varies) or is_partial or self._some_left_loop
            self._some_left |= is_partial or self._some_left_loop
        elif kind in (Kind.BREAK_STMT, Kind.CONTINUE_STMT):
            self._some_left_loop |= is_partial
        elif kind == Kind.BINARY_OPERATOR and node.operator == "=":
            is_whole = node.operands[0].core.kind == Kind.DECL_REF_EXPR
            value_varies = varies[1] or (varies[0] and not is_whole)
            self._assign(node.operands[0], value_varies or is_partial, is_whole)
            return value_varies
        elif kind == Kind.COMPOUND_ASSIGNMENT_OPERATOR or (
            kind == Kind.UNARY_OPERATOR and node.operator in ("++", "--")
        ):
            self._assign(node.operands[0], any(varies) or is_partial, replaces=False)
        elif kind == Kind.UNARY_OPERATOR and node.operator == "&":
            self._assign(node.operands[0], True, replaces=False)
        return any(varies)

    def _set(self, variable: Node | None, varies: bool, replaces: bool) -> None:
        if variable and varies:
            self._varying.add(variable)
        elif variable and replaces:
            self._varying.discard(variable)

    def _assign(self, left: Node, varies: bool, replaces: bool) -> None:
        self._set(_variable_in(left), varies or self._some_left_loop, replaces)

    def _choice(self, node: Node, is_partial: bool) -> bool:
        count = 1 + (node.children[0].kind in (Kind.DECL_STMT, Kind.VAR_DECL))
        varies = any([self.visit(each, is_partial) for each in node.children[:count]])  # noqa: C419
        before, after, left_loop = self._varying, set(self._varying), self._some_left_loop
        results = []
        for branch in node.children[count:]:
            self._varying = set(before)
            results.append(self.visit(branch, is_partial or varies))
            after |= self._varying
        self._varying = after
        if node.kind == Kind.SWITCH_STMT and not any(
            n.kind == Kind.CONTINUE_STMT for n in node.walk()
        ):
            self._some_left_loop = left_loop
        return varies or any(results)

    def _loop(self, node: Node, is_partial: bool) -> bool:
        start, test, step, body = loop_parts(node)
        if start:
            self.visit(start, is_partial)
        outer, before = self._some_left_loop, None
        while before != (
            before := (set(self._varying), self._some_left, self._some_left_loop, is_partial)
        ):
            is_partial |= bool(test and self.visit(test, is_partial))
            for each in filter(None, (body, step)):
                self.visit(each, is_partial)
            self._varying |= before[0]
        self._some_left_loop = outer
        return False

    def _call(self, call: Node, is_partial: bool) -> bool:
        function, receiver, arguments = call_parts(call)
        varies = [self.visit(each, is_partial) for each in arguments]
        object_varies = (
            self.visit(receiver, is_partial)
            if receiver
            else (function.has_self and self._function in self._varying)
        )
        is_partial |= self._some_left or self._some_left_loop
        if function.is_system and MEETINGS.fullmatch(function.name):
            if is_partial:
                self._checker.unsafe.add(call)
            return not function.name.startswith("__syncthreads")
        if function.is_system or function.body is None:
            result = any(varies) or object_varies or function.name.startswith("atomic")
        else:
            given = [p for p, each in zip(function.arguments, varies, strict=False) if each]
            given += [function] * object_varies
            result = self._checker.follow(function, frozenset(given), is_partial)
            result |= function.kind == Kind.CONSTRUCTOR
        for parameter, argument in zip(function.arguments, arguments, strict=False):
            if (
                is_reference(parameter.type)
                and not parameter.type.get_pointee().is_const_qualified()
            ):
                self._assign(argument, True, replaces=False)
            elif argument.written.is_array:
                self._assign(argument.written, True, replaces=False)
        if receiver and not function.cursor.is_const_method():
            self._assign(receiver, True, replaces=False)
        return result
