"""A user's file with its macros expanded in place, and the way back to what the user wrote.

Clang's tree locates nothing inside a macro, so we translate the expanded text. Slices of it carry
invisible marks around each expansion, and one that comes through unchanged gets its name back.
"""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from anywarp.translate import tokens
from anywarp.translate.tokens import Edit

# Code points for private use, which text that was read as Latin-1 cannot hold.
OPENS, CLOSES, LOCATES, END = "\ue000", "\ue001", "\ue002", "\ue003"
_MARK = re.compile(f"[{OPENS}{CLOSES}{LOCATES}][^{END}]*{END}")
_COMMENTS_ABOVE = re.compile(
    r"(?:^[ \t]*(?://[^\n]*|/\*(?:(?!\*/).)*\*/[ \t\r]*)\n)+\Z", re.M | re.S
)


def plain(text: str) -> str:
    return _MARK.sub("", text) if END in text else text


@dataclass(frozen=True)
class Expansion:
    start: int
    end: int
    original_start: int
    original_end: int


@dataclass
class Source:
    path: Path
    number: int
    original: str
    code: str = ""
    is_system: bool = True
    expansions: list[Expansion] = field(default_factory=list)
    # What the preprocessor skipped, at offsets of `code`.
    skipped: list[tuple[int, int]] = field(default_factory=list)

    def expand(self, replacements: Iterable[Edit]) -> None:
        pieces, done, length = [], 0, 0
        for each in sorted(replacements):
            start = length + each.start - done
            length = start + len(each.text)
            pieces += [self.original[done : each.start], each.text]
            self.expansions.append(Expansion(start, length, each.start, each.end))
            done = each.end
        self.code = "".join([*pieces, self.original[done:]])

    @cached_property
    def bare(self) -> str:
        return tokens.bare(self.code)

    @cached_property
    def _starts(self) -> list[int]:
        return [each.start for each in self.expansions]

    def _around(self, offset: int) -> Expansion | None:
        """The last expansion that starts before an offset."""
        index = bisect_left(self._starts, offset)
        return self.expansions[index - 1] if index else None

    def original_offset(self, offset: int) -> int:
        if (last := self._around(offset)) is None:
            return offset
        return last.original_start if offset < last.end else last.original_end + offset - last.end

    @cached_property
    def _line_starts(self) -> list[int]:
        return [found.end() for found in re.finditer("\n", self.original)]

    def line(self, offset: int) -> int:
        return bisect_right(self._line_starts, self.original_offset(offset)) + 1

    @cached_property
    def _overlay(self) -> list[Edit]:
        """The marks, and the directives whose work is done."""
        edits = [Edit(*self._whole_lines(start, end), "") for start, end in self.skipped]
        for found in tokens.DIRECTIVE.finditer(self.bare):
            if re.fullmatch(r"\s*#\s*pragma\s+(no)?unroll\b[\s()\d]*", found[0]):
                continue
            is_hint = found[1] == "pragma"
            start = found.start() + len(found[0]) - len(found[0].lstrip())
            if is_hint:
                edits.append(Edit(start, start + 1, "// #"))
            elif found[1] != "include":
                edits.append(Edit(*found.span(), ""))
        for index, each in enumerate(self.expansions):
            if each.end - each.start == 1:
                text = f"{OPENS}{self.number}.{index}{END}{self.code[each.start]}{CLOSES}{END}"
                edits.append(Edit(each.start, each.end, text))
            elif each.end > each.start:
                first, last = self.code[each.start], self.code[each.end - 1]
                edits.append(
                    Edit(each.start, each.start + 1, f"{OPENS}{self.number}.{index}{END}{first}")
                )
                edits.append(Edit(each.end - 1, each.end, f"{last}{CLOSES}{END}"))
        return sorted(edits)

    def _whole_lines(self, start: int, end: int) -> tuple[int, int]:
        return self.code.rfind("\n", 0, start) + 1, self.code.find("\n", end - 1) + 1 or end

    def marked(self, start: int, end: int) -> str:
        first, last = (bisect_left(self._overlay, Edit(at, 0, "")) for at in (start, end))
        if first == last:
            return self.code[start:end]
        edits = (Edit(e.start - start, e.end - start, e.text) for e in self._overlay[first:last])
        return tokens.apply(self.code[start:end], edits)

    def location_mark(self, offset: int) -> str:
        return f"{LOCATES}{self.number}.{self.line(offset)}{END}"

    def comments_above(self, offset: int) -> str:
        start = self.code.rfind("\n", 0, offset) + 1
        if self.code[start:offset].strip():
            return ""
        # The comments end where the blank text that `bare` has for them does.
        top = (
            self.code.find("\n", len(self.bare[:start].rstrip())) + 1
            if self.bare[:start].strip()
            else 0
        )
        found = _COMMENTS_ABOVE.search(self.code[top:start])
        return found[0] if found else ""

    def comment_beside(self, offset: int) -> str:
        found = re.compile(r"[ \t]*;([ \t]*(?://[^\r\n\\]*|/\*[^\n]*?\*/))").match(
            self.code, offset
        )
        return found[1] if found else ""

    def in_original(self, edits: Iterable[Edit]) -> Iterator[Edit]:
        """The same edits for the user's text. A macro that one cuts through stays expanded."""
        groups: list[tuple[int, int, list[Edit]]] = []
        for edit in sorted(edits):
            first, last = self._around(edit.start), self._around(edit.end)
            start = first.start if first and edit.start < first.end else edit.start
            end = max(edit.end, last.end) if last else edit.end
            if groups and start < groups[-1][1]:
                before = groups.pop()
                groups.append((before[0], max(end, before[1]), [*before[2], edit]))
            else:
                groups.append((start, end, [edit]))
        for start, end, members in groups:
            shifted = (Edit(each.start - start, each.end - start, each.text) for each in members)
            text = tokens.apply(self.code[start:end], shifted)
            yield Edit(self.original_offset(start), self.original_offset(end), text)
