"""A kernel's body, rewritten so that every thread of a block reaches every barrier.

A thread that has returned, or that skips a branch or has left a loop with a barrier in it, goes on
with `active` false and does nothing but arrive. Such a loop repeats while any thread is active.
"""

from __future__ import annotations

import re
from functools import cache
from itertools import count, groupby

from clang.cindex import CursorKind as Kind
from clang.cindex import TypeKind as Of

from anywarp.translate.opencl import builtins
from anywarp.translate.opencl.expressions import grouped
from anywarp.translate.opencl.lockstep import MEETINGS, loop_parts
from anywarp.translate.opencl.nodes import ARRAYS, Node, Refusal
from anywarp.translate.opencl.sources import plain
from anywarp.translate.opencl.statements import Statements
from anywarp.translate.opencl.typenames import native_vector

_LOOPS = (Kind.FOR_STMT, Kind.WHILE_STMT, Kind.DO_STMT)
_ACTIVE, _RETURNED = "ocl_active", "ocl_returned"


@cache
def _meets(node: Node) -> bool:
    target = node.target if node.kind == Kind.CALL_EXPR else None
    if target and target.is_system and MEETINGS.fullmatch(target.name):
        return True
    is_followed = target and not target.is_system and target.body and target.cursor.is_definition()
    return bool(is_followed and target and _reaches_meeting(target, frozenset())) or any(
        map(_meets, node.children)
    )


def _reaches_meeting(function: Node, callers: frozenset[Node]) -> bool:
    targets = {each.target for each in function.walk() if each.kind == Kind.CALL_EXPR}
    return any(
        bool(MEETINGS.fullmatch(each.name))
        if each.is_system
        else _reaches_meeting(each, callers | {each})
        for each in targets - callers
        if each
    )


def _leaves(node: Node, jumps: tuple[Kind, ...]) -> bool:
    """Whether it has a break or a continue that belongs to a loop around it."""
    if node.kind in _LOOPS:
        return False
    inner = (Kind.CONTINUE_STMT,) if node.kind == Kind.SWITCH_STMT else jumps
    return node.kind in jumps or any(_leaves(child, inner) for child in node.children)


def can_predicate(node: Node) -> bool:
    """Each meeting must be a __syncthreads() of its own, under blocks, ifs and loops alone."""
    if not _meets(node):
        jumps = (Kind.BREAK_STMT, Kind.CONTINUE_STMT)
        return not _leaves(node, jumps) and all(each.kind != Kind.GOTO_STMT for each in node.walk())
    if node.kind == Kind.CALL_EXPR:
        return node.name == "__syncthreads"
    if node.kind in _LOOPS:
        *head, body = loop_parts(node)
        return not any(_meets(each) for each in head if each) and can_predicate(body)
    if node.kind == Kind.IF_STMT:
        test, *branches = node.children
        return test.kind.is_expression() and not _meets(test) and all(map(can_predicate, branches))
    return node.kind in (Kind.COMPOUND_STMT, Kind.UNEXPOSED_STMT) and all(
        map(can_predicate, node.children)
    )


class Predicated(Statements):
    def predicated_body(self, body: Node) -> str:
        self._numbers = count(1)
        flags = (
            "\n  // Every thread must reach each barrier, so one that is done goes on as inactive."
            f"\n  bool {_ACTIVE} = true, {_RETURNED} = false;"
        )
        return "{" + flags + self._block(body)[1:]

    def _indent(self, node: Node) -> str:
        code = node.source.code
        return re.compile(r"[ \t]*").match(code, code.rfind("\n", 0, node.start) + 1)[0]  # type: ignore[index]

    def _end_of(self, node: Node) -> int:
        """Past the semicolon that libclang leaves out of some statements."""
        rest = re.compile(r"\s*;").match(node.source.bare, node.end)
        return rest.end() if rest and node.source.bare[node.end - 1] != ";" else node.end

    def _block(self, node: Node) -> str:
        is_block = node.kind == Kind.COMPOUND_STMT
        members, source = node.children if is_block else [node], node.source
        pieces, done = ["{ "] * (not is_block), node.start
        for is_plain, run in groupby(
            members, lambda each: each.kind != Kind.DECL_STMT and not _meets(each)
        ):
            for group in [list(run)] if is_plain else [[each] for each in run]:
                pieces.append(source.marked(done, group[0].start))
                pieces.append(
                    self._guarded(group) if is_plain else self._structured(group[0], node)
                )
                done = self._end_of(group[-1])
        return "".join([*pieces, source.marked(done, node.end) if is_block else " }"])

    def _guarded(self, run: list[Node]) -> str:
        indent, source, pieces, done = self._indent(run[0]), run[0].source, [], run[0].start
        label = f"ocl_skip{next(self._numbers)}"
        self.in_place_of_return = (
            f"do {{ {_ACTIVE} = false, {_RETURNED} = true; goto {label}; }} while (0)"
        )
        for each in run:
            pieces += [source.marked(done, each.start), self.statement(each)]
            done = each.end
        text = "".join([*pieces, source.marked(done, self._end_of(run[-1]))])
        text = text.replace("\n", "\n  ") + f"\n{indent}  {label}:;" * (label in text)
        return f"if ({_ACTIVE}) {{\n{indent}  {text}\n{indent}}}"

    def _structured(self, node: Node, parent: Node) -> str:
        if node.kind == Kind.DECL_STMT:
            return self._split_declarations(node, parent)
        if node.kind == Kind.CALL_EXPR:
            return f"{builtins.BARRIER};"
        if node.kind == Kind.UNEXPOSED_STMT:
            return self._structured(node.children[-1], parent)
        if node.kind == Kind.COMPOUND_STMT:
            return self._block(node)
        if re.match(r"if\s+constexpr", node.text):
            return "".join(
                map(self._block, node.children[1 if node.children[0].value else 2 :][:1])
            )
        before = f"ocl_was_active{next(self._numbers)}"
        lines = self._choice(node, before) if node.kind == Kind.IF_STMT else self._loop(node)
        lines = [
            f"{{ bool {before} = {_ACTIVE};",
            *lines,
            f"{_ACTIVE} = {before} && !{_RETURNED}; }}",
        ]
        return f"\n{self._indent(node)}".join(lines)

    def _choice(self, node: Node, before: str) -> list[str]:
        test, first, *second = node.children
        lines = [
            f"bool {before}_first = {_ACTIVE} = {_ACTIVE} && {grouped(self.emit(test))};",
            self._block(first),
        ]
        return lines + [
            line
            for each in second
            for line in (f"{_ACTIVE} = {before} && !{before}_first;", self._block(each))
        ]

    def _loop(self, node: Node) -> list[str]:
        start, test, step, body = loop_parts(node)
        lines = []
        if start:
            is_declaration = start.kind == Kind.DECL_STMT
            lines.append(
                self._split_declarations(start, node)
                if is_declaration
                else f"if ({_ACTIVE}) {self.emit(start)};"
            )
        condition = f"{_ACTIVE} = {_ACTIVE} && {grouped(self.emit(test))}" if test else _ACTIVE
        anyone = self.apply(builtins.ANYONE, [condition])
        if node.kind == Kind.DO_STMT:
            return [*lines, f"do {self._block(body)} while ({anyone});"]
        advance = f"{_ACTIVE} ? (void)({self.emit(step)}) : (void)0" if step else ""
        return [*lines, f"for (; {anyone}; {advance}) {self._block(body)}"]

    def _split_declarations(self, node: Node, parent: Node) -> str:
        """Only an active thread may compute a value, since that may read memory or divide."""
        pieces, is_outermost = [], parent is self.spaces.function.body
        if any(each.kind == Kind.UNEXPOSED_DECL for each in node.children):
            raise Refusal("a structured binding")
        for variable in (each for each in node.children if each.kind == Kind.VAR_DECL):
            head, value = self.declaration(variable, is_outermost) or ("", "")
            if (
                value
                and variable.initializer
                and variable.value is None
                and "dynamic_shared" not in value
            ):
                if variable.type.kind not in ARRAYS:
                    name = self.scope.locals[variable]
                    kind = self.types.declare(
                        variable.cursor.type, name, self.spaces.of_variable(variable), qualifiers=[]
                    )
                    value = (
                        f"({self.types.value(variable.type)}){value}"
                        if plain(value)[0] == "{"
                        else value
                    )
                    is_struct = variable.type.kind == Of.RECORD and not native_vector(variable.type)
                    pieces.append(
                        f"{kind} = {'{0}' if is_struct else 0}; if ({_ACTIVE}) {name} = {value};"
                    )
                    continue
                if any(
                    each.kind == Kind.DECL_REF_EXPR and each.value is None
                    for each in variable.initializer.walk()
                ):
                    raise Refusal(
                        f"the values of {variable.name}, where only some threads reach a barrier"
                    )
            pieces += [f"{head} = {value};" if value else f"{head};"] * bool(head)
        return node.source.location_mark(node.start) + f"\n{self._indent(node)}".join(pieces)
