"""Reads a module from LLVM's textual form."""

from __future__ import annotations

import re
from functools import partial

from anywarp.ir.body_parser import parse_body
from anywarp.ir.module import Function, Module, Variable
from anywarp.ir.tokens import MALFORMED, Cursor, ParseError, TypeTable, bare_name, malformed
from anywarp.ir.values import Argument

_LINKAGES = frozenset(
    "private internal available_externally linkonce linkonce_odr weak weak_odr common appending "
    "extern_weak external".split()
)
# Stage 2 always sees the whole program, so these say nothing.
_IGNORED = frozenset("dso_local dso_preemptable hidden protected default".split())
_ADDRESS_QUALIFIERS = frozenset({"unnamed_addr", "local_unnamed_addr"})
_TYPE_DEFINITION = re.compile(r'(%"[^"]*"|%\S+) = type (.*)')
_ATTRIBUTE_GROUP = re.compile(r"attributes\s+(#\d+)\s*=\s*\{(.*)\}")
_TARGET = re.compile(r'target (triple|datalayout)\s*=\s*"([^"]*)"')


def parse(text: str) -> Module:
    module = Module()
    table = TypeTable(module.type_definitions)
    entities: list[tuple[str, str | None]] = []
    lines = iter(text.split("\n"))
    for line in lines:
        line = line.strip()
        first = line[:1]
        if first in ("", ";", "$") or line.startswith("source_filename"):
            continue
        if first == "!":
            key, _, content = line.partition(" = ")
            module.metadata[key] = content
        elif first == "%" and (definition := _TYPE_DEFINITION.match(line)):
            module.type_definitions[definition[1]] = definition[2]
        elif line.startswith("define"):
            entities.append((line, "\n".join(iter(partial(next, lines, "}"), "}"))))
        elif first == "@" or line.startswith("declare"):
            entities.append((line, None))
        elif group := _ATTRIBUTE_GROUP.fullmatch(line):
            module.attribute_groups[group[1]] = group[2].strip()
        elif target := _TARGET.match(line):
            setattr(module, target[1].removeprefix("data"), target[2])
        elif line.startswith("module asm"):
            module.other_lines.append(line)
        else:
            raise ParseError(f"not LLVM IR: {line}")
    for line, body in entities:
        try:
            if line[0] == "@":
                _read_variable(Cursor(line, table), module)
            else:
                function = module.add(_read_header(Cursor(line, table), module))
                function.body_text, function.parse_body = body, partial(parse_body, table)
        except MALFORMED:
            raise malformed(line) from None
    return module


def _read_linkage(cursor: Cursor) -> str:
    linkage = "".join(cursor.words(_LINKAGES))
    cursor.words(_IGNORED)
    return linkage


def _read_variable(cursor: Cursor, module: Module) -> None:
    name = bare_name(cursor.next())
    cursor.expect("=")
    linkage = _read_linkage(cursor)
    qualifiers = cursor.words(_ADDRESS_QUALIFIERS)
    space = cursor.address_space()
    qualifiers += cursor.words(frozenset({"externally_initialized"}))
    kind = cursor.next()
    if kind not in ("global", "constant"):
        module.other_lines.append(cursor.line)
        return
    variable = Variable(name, cursor.type(), None, space, linkage, kind == "constant", qualifiers)
    if cursor.peek() not in (",", "") and not cursor.peek().startswith("#"):
        variable.initializer = cursor.value(variable.content)
    while cursor.accept(","):
        key = cursor.next()
        if key == "align":
            variable.align = int(cursor.next())
        elif key == "section":
            variable.section = cursor.next()[1:-1]
        elif key[0] == "!":
            variable.metadata[key] = cursor.next()
        elif cursor.peek() == "(":
            cursor.bracketed()
    module.variables[name] = variable


def _read_header(cursor: Cursor, module: Module) -> Function:
    cursor.next()
    while cursor.peek().startswith("!"):
        cursor.position += 2
    linkage = _read_linkage(cursor)
    is_kernel = cursor.accept("ptx_kernel")
    before_result = []
    while not cursor.at_type():
        before_result.append(cursor.attribute())
    result = cursor.type()
    function = Function(bare_name(cursor.next()), result, [], linkage, is_kernel)
    function.result_attributes = tuple(before_result)
    cursor.expect("(")
    while cursor.more(")"):
        if cursor.accept("..."):
            function.variadic = True
        else:
            function.arguments.append(_read_argument(cursor))
    cursor.words(_ADDRESS_QUALIFIERS)
    while cursor.peek() not in ("{", ""):
        if cursor.peek().startswith("#"):
            group = Cursor(module.attribute_groups[cursor.next()], cursor.table)
            while group.peek():
                function.attributes.append(group.attribute())
        elif cursor.peek().startswith("!"):
            key = cursor.next()
            function.metadata[key] = cursor.next()
        elif not (attribute := cursor.attribute()).startswith(("comdat", "align ")):
            function.attributes.append(attribute)
    return function


def _read_argument(cursor: Cursor) -> Argument:
    argument = Argument(cursor.type())
    while cursor.peek() not in (",", ")"):
        if cursor.peek().startswith("%"):
            argument.name = bare_name(cursor.next())
        elif cursor.accept("byval"):
            cursor.expect("(")
            argument.by_value = cursor.type()
            cursor.expect(")")
        else:
            argument.attributes += (cursor.attribute(),)
    return argument
