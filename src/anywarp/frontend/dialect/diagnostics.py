"""Clang's diagnostics, as places in the text of files."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

_LINE = re.compile(r"^(\S.*?):(\d+):(\d+): (warning|error|note): (.*)", re.M)
_NOT_CODE = re.compile(
    r"""//[^\n]*|/\*.*?\*/|\bR"(\w*)\(.*?\)\1"|"(?:\\.|[^"\\\n])*"|(?<!\w)'(?:\\.|[^'\\\n])+'""",
    re.S,
)


@dataclass(eq=False)
class Text:
    path: Path
    # One character for each byte, which is how Clang counts columns.
    code: str
    is_users: bool

    @cached_property
    def bare(self) -> str:
        """The code with its comments and the insides of its literals blanked."""

        def blank(found: re.Match[str]) -> str:
            spaces = re.sub(r"[^\n]", " ", found[0])
            return f'"{spaces[2:]}"' if found[0].startswith('"') else spaces

        return _NOT_CODE.sub(blank, self.code)

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(each.end() for each in re.finditer("\n", self.code))]

    def with_edits(self, edits: Iterable[Edit]) -> str:
        parts, done = [], 0
        for edit in sorted(edits, key=lambda each: (each.start, each.end)):
            if edit.start >= done:
                parts += [self.code[done : edit.start], edit.replacement]
                done = edit.end
        return "".join(parts) + self.code[done:]


@dataclass(frozen=True)
class Edit:
    text: Text
    start: int
    end: int
    replacement: str


@dataclass(frozen=True)
class Place:
    text: Text
    offset: int

    def statement(self) -> tuple[int, int]:
        """The extent of the statement or declaration around this place, up to any body."""
        bare = self.text.bare
        start = max(bare.rfind(mark, 0, self.offset) for mark in ";{}") + 1
        for directive in re.finditer(r"^[ \t]*#.*\n", bare[: self.offset], re.M):
            start = max(start, directive.end())
        end = re.compile(r"[;{]|\Z").search(bare, self.offset)
        return start, end.start() if end else len(bare)


@dataclass
class Diagnostic:
    message: str
    # Where it was reported, and then in each macro that was being expanded there.
    places: list[Place]
    notes: list[Diagnostic] = field(default_factory=list)

    def notes_saying(self, words: str) -> list[Diagnostic]:
        return [note for note in self.notes if words in note.message]


def read_diagnostics(report: str, text_of: Callable[[str], Text | None]) -> list[Diagnostic]:
    found: list[Diagnostic] = []
    for name, line, column, level, message in _LINE.findall(report):
        text, places = text_of(name), []
        if text and 0 < int(line) <= len(text.line_starts):
            places.append(Place(text, text.line_starts[int(line) - 1] + int(column) - 1))
        if level != "note":
            found.append(Diagnostic(f"{level}: {message}", places))
        elif found and message.startswith("expanded from"):
            (found[-1].notes or found)[-1].places += places
        elif found:
            found[-1].notes.append(Diagnostic(message, places))
    return found
