"""As much of C++'s lexical rules as editing by tokens needs."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

# Patterns that scan whole files begin with a plain character, which `re` finds fastest.
_INERT = re.compile(
    r"""//(?:\\\r?\n|[^\r\n])*
      | /\*.*?(?:\*/|\Z)
      | R"([^\s()\\]{0,16})\(.*?\)\1"
      | "(?:\\\r\n|\\.|[^"\\\n])*"
      | '(?<=[0-9a-fA-F]')(?<!u8')(?<!case')(?=[0-9a-fA-F])
      | '(?:\\.|[^'\\\n])+'""",
    re.S | re.X,
)
_NOT_LINE_END = re.compile(r"[^\r\n]")
_SEPARATORS = {code: " " for code in range(128) if not re.match(r"[\w$]", chr(code))}
_OPENING = re.compile(r"(?:\s+|//(?:\\\r?\n|[^\r\n])*|/\*.*?\*/)*", re.S)
_BRACKETS = re.compile(r"[()\[\]{},]")
_TEMPLATE_CALL = re.compile(r"\w\s*(<[\w\s:*,<>]*>)\s*[({]")
NAME = re.compile(r"(?<![\w$\x80-\xff])[A-Za-z_][\w$\x80-\xff]*")
INCLUDE = re.compile(r"#[ \t]*include[ \t]*[<\"]([^\n\">]*)[>\"]")
DIRECTIVE = re.compile(r"^[ \t]*#[ \t]*(\w*)(?:\\\r?\n|[^\n])*\n?", re.M)


@dataclass(frozen=True, order=True)
class Edit:
    start: int
    end: int
    text: str


def apply(code: str, edits: Iterable[Edit]) -> str:
    """An edit that lies inside an earlier one is dropped."""
    pieces, done = [], 0
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end > edit.start, -edit.end)):
        if edit.start >= done:
            pieces += [code[done : edit.start], edit.text]
            done = edit.end
    return "".join([*pieces, code[done:]])


def _blank(found: re.Match[str]) -> str:
    text = found[0]
    if text[0] == "/":
        return _NOT_LINE_END.sub(" ", text) if "\n" in text else " " * len(text)
    return '"' + " " * (len(text) - 2) + '"' if len(text) > 1 else "0"


def bare(code: str) -> str:
    """The code at the same offsets, with comments blank and literals empty."""
    return _INERT.sub(_blank, code)


def words(stripped: str) -> set[str]:
    """Its names and numbers."""
    return set(stripped.translate(_SEPARATORS).split())


def uses(stripped: str, wanted: set[str], start: int, end: int) -> Iterator[re.Match[str]]:
    stems = "|".join(sorted({name[:3] for name in wanted})) or "(?!)"
    for found in re.compile(rf"(?:{stems})[\w$\x80-\xff]*").finditer(stripped, start, end):
        if found[0] in wanted and NAME.match(stripped, found.start()):
            yield found


def includes(code: str, stripped: str) -> Iterator[tuple[str, int, int]]:
    """The name in each #include, and where it lies."""
    for found in INCLUDE.finditer(stripped):
        yield code[found.start(1) : found.end(1)], found.start(1), found.end(1)


def line_of(code: str, offset: int) -> int:
    return code.count("\n", 0, offset) + 1


def line_end(code: str) -> str:
    return "\r\n" if "\r\n" in code else "\n"


def skip_space(stripped: str, offset: int) -> int:
    while stripped[offset : offset + 1].isspace() or stripped[offset : offset + 1] == "\\":
        offset += 1
    return offset


def text_before(stripped: str, offset: int) -> str:
    return stripped[max(0, offset - 200) : offset].rstrip(" \t\r\n\\")


def argument_bounds(stripped: str, opening: int) -> list[int] | None:
    """The offsets of a bracket, of the commas directly in it, and of its partner."""
    depth, bounds = 0, [opening]
    for found in _BRACKETS.finditer(stripped, opening):
        depth += (found[0] in "([{") - (found[0] in ")]}")
        if depth == 0:
            templates = [m.span(1) for m in _TEMPLATE_CALL.finditer(stripped, opening, found.end())]
            commas = [at for at in bounds if not any(a < at < b for a, b in templates)]
            return [*commas, found.start()]
        if depth == 1 and found[0] == ",":
            bounds.append(found.start())
    return None


def start_of_code(code: str) -> int:
    opening = _OPENING.match(code)
    return opening.end() if opening else 0


def with_first_line(code: str, line: str) -> str:
    """Adds a line below the comments that open a file."""
    start = start_of_code(code)
    above = code.rfind("\n", 0, start) + 1
    ending = line_end(code)
    if code[above:start].strip():
        above = 0
    return code[:above] + line + ending + code[above:]
