"""Turns `kernel<<<grid, block>>>(...)` into a call, since its kernel is a plain function here."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from anywarp.frontend.dialect.diagnostics import Edit, Text

CONFIGURE = "__cudaPushCallConfiguration"
_OPENING = re.compile(r"<<\s*<")
_BRACKET_OR_CLOSING = re.compile(r"[][(){};]|>\s*>\s*>(?!\s*[>:])")
_INCLUDE = re.compile(rb'^[ \t]*#[ \t]*include[ \t]*[<"]([^\n">\0]+)[>"]', re.M)
_TOKEN = re.compile(r"[\w$\x80-\xff]+|::|->|##|[^\s\\]")
_OPENER = {")": "(", "]": "[", ">": "<"}
_NOT_NAMES = frozenset("if else for while do switch return constexpr".split())
_JOINING = ("::", ".", "->", "##")
# The name and parameters of a macro are no part of what it stands for.
_DIRECTIVE = re.compile(
    r"^[ \t]*#[ \t]*(?:define[ \t]+\w+(?:\([^)]*\))?|(?:if|el|end|inc|prag|undef).*)", re.M
)
_LONGEST_CALLEE = 4000


def _is_name(token: str) -> bool:
    return bool(re.match(r"[\w$\x80-\xff]", token)) and token not in _NOT_NAMES


def _opener_of(tokens: list[str], end: int) -> int:
    expected: list[str] = []
    for index in range(end, -1, -1):
        token, is_in_angles = tokens[index], not expected or expected[-1] == "<"
        if token in (")", "]") or (token == ">" and is_in_angles):
            expected.append(_OPENER[token])
        elif expected and token == expected[-1]:
            expected.pop()
        if not expected:
            return index
    return -1


def _callee_start(bare: str, end: int) -> int | None:
    """Walks back over a name, with its qualifiers, arguments and subscripts."""
    start = max(end - _LONGEST_CALLEE, 0)
    start = max((each.end() for each in _DIRECTIVE.finditer(bare, start, end)), default=start)
    found = list(_TOKEN.finditer(bare, start, end))
    tokens, at = ["", "", *(each[0] for each in found)], len(found) + 1
    while at > 1:
        if tokens[at] in _OPENER:
            at = _opener_of(tokens, at)
            before = tokens[at - 1]
            if at > 1 and (_is_name(before) or before in ("]", ">") or tokens[at] == "["):
                at -= 1
                continue
        elif not _is_name(tokens[at]):
            return None
        elif tokens[at - 1] in _JOINING or tokens[at - 1] == "template":
            at -= 1 + (tokens[at - 1] == "template")
            if tokens[at] != "::" or _is_name(tokens[at - 1]) or tokens[at - 1] == ">":
                at -= 1
                continue
        return found[at - 2].start() if at > 1 else None
    return None


def _closing(bare: str, start: int) -> re.Match[str] | None:
    depth = 0
    for found in _BRACKET_OR_CLOSING.finditer(bare, start):
        depth += (found[0] in "([{") - (found[0] in ")]}")
        if depth < 0 or (depth == 0 and found[0][0] in ";>"):
            return found if found[0][0] == ">" else None
    return None


def rewrite_launches(text: Text) -> Iterator[Edit]:
    """What is not understood stays, and Clang's error then asks for two passes."""
    for opening in _OPENING.finditer(text.bare) if _OPENING.search(text.code) else ():
        start, closing = (
            _callee_start(text.bare, opening.start()),
            _closing(text.bare, opening.end()),
        )
        if (
            start is None
            or closing is None
            or "operator" in text.bare[start : opening.start()].split()
        ):
            continue
        callee = text.code[start : opening.start()]
        configuration = text.code[opening.end() : closing.start()]
        lines = re.sub("[<>]", "", opening[0] + closing[0])
        yield Edit(
            text, start, closing.end(), f" {CONFIGURE}({configuration}) ? (void)0 : {callee}{lines}"
        )


def likely_includes(source: Path, flags: list[str]) -> list[Path]:
    """The source and the project's headers, as far as can be told without preprocessing."""
    folders = [Path(value) for flag, value in pairwise(flags) if flag in ("-I", "-iquote")]
    files, seen = [source], {source.resolve()}
    for path in files:
        for name in _INCLUDE.findall(path.read_bytes()):
            places = (folder / os.fsdecode(name) for folder in (path.parent, *folders))
            header = next(filter(os.path.isfile, places), None)
            if header and header.resolve() not in seen:
                seen.add(header.resolve())
                files.append(header)
    return files
