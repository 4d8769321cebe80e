"""Parses one file of a project, twice: to find its macros' uses, and with those expanded."""

from __future__ import annotations

import ctypes
import json
import os
import re
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from clang import cindex
from clang.cindex import CursorKind as Kind
from clang.cindex import TranslationUnit

from anywarp.errors import AnywarpError
from anywarp.frontend import commands, options
from anywarp.translate import tokens
from anywarp.translate.files import BYTES, Problem, Text, absolute
from anywarp.translate.opencl.nodes import Node, Tree, library_function
from anywarp.translate.opencl.sources import Source
from anywarp.translate.opencl.units import Unit
from anywarp.translate.tokens import Edit

_RECORDED = TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD
_EXPANDED = re.compile(r"ANYWARP_FROM_(\d+)_(\d+)_(\d+)\b(.*?)\bANYWARP_TO\b", re.S)
_GLUED = re.compile(r"[\w.][\w.]|[-+*/%&|^<>=!:][-+*/&|<>=:]")


class _Ranges(ctypes.Structure):
    _fields_ = (("count", ctypes.c_uint), ("ranges", ctypes.POINTER(cindex.SourceRange)))


@dataclass
class Parsed:
    unit: Unit
    # Our own headers join these when code is taken from them.
    sources: dict[Path, Source] = field(default_factory=dict)
    users: list[Source] = field(default_factory=list)
    # The text of each macro's definitions; None stands for one of the system's.
    macros: dict[str, list[str | None]] = field(default_factory=lambda: defaultdict(list))
    declarations: list[Node] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)

    def source_of(self, name: str) -> Source:
        path = absolute(Path(name))
        if path not in self.sources:
            code = Text.read(path).code
            self.sources[path] = Source(path, len(self.sources), code, code)
        return self.sources[path]


def _command(unit: Unit) -> list[str]:
    source = options.Source(unit.path, unit.language)
    chosen = options.Options(standard=unit.standard, preprocessor=list(unit.flags), clang_only=True)
    build = commands.device_pass if unit.language.has_device_code else commands.host_pass
    as_nvcc = ["-D__NVCC__"] * unit.language.has_device_code
    return [*build(source, chosen), *as_nvcc, "-w", "-fno-color-diagnostics"]


def _parse(unit: Unit, flags: int, sources: list[Source]) -> TranslationUnit:
    texts: Any = [(os.fsencode(each.path), each.code.encode(BYTES)) for each in sources]
    try:
        return cindex.Index.create().parse(None, _command(unit)[2:], texts, flags)
    except cindex.TranslationUnitLoadError:
        raise AnywarpError(f"Clang cannot read {unit.path} with the given flags") from None


def _user_cursors(parsed: Parsed, tree: TranslationUnit) -> Iterator[tuple[cindex.Cursor, Source]]:
    for cursor in tree.cursor.get_children():
        location = cursor.location
        if not location.is_in_system_header and location.file:
            yield cursor, parsed.source_of(location.file.name)
        elif cursor.kind == Kind.MACRO_DEFINITION:
            parsed.macros[cursor.spelling].append(None)


def _survey(parsed: Parsed) -> dict[int, set[tuple[int, int]]]:
    """Notes the user's files and macros, and gives each file's uses of macros."""
    tree = _parse(parsed.unit, _RECORDED | TranslationUnit.PARSE_SKIP_FUNCTION_BODIES, [])
    parsed.users.append(parsed.source_of(str(parsed.unit.path)))
    for each in tree.get_includes():
        if not cindex.SourceLocation.from_offset(tree, each.include, 0).is_in_system_header:
            source = parsed.source_of(each.include.name)
            parsed.users += [] if any(source is known for known in parsed.users) else [source]
    for source in parsed.users:
        source.is_system = False
    marks = {each.number: len(Text.read(each.path).byte_order_mark) for each in parsed.users}
    uses = defaultdict(set)
    for cursor, source in _user_cursors(parsed, tree):
        start, end = (
            at.offset - marks.get(source.number, 0)
            for at in (cursor.extent.start, cursor.extent.end)
        )
        if cursor.kind == Kind.MACRO_DEFINITION:
            parsed.macros[cursor.spelling].append(source.original[start:end])
        elif cursor.kind == Kind.MACRO_INSTANTIATION:
            uses[source.number].add((start, end))
    for flag in parsed.unit.flags:
        if flag.startswith("-D"):
            name, equals, value = os.fsencode(flag[2:]).decode(BYTES).partition("=")
            parsed.macros[name.partition("(")[0]][:1] = [f"{name} {value if equals else 1}"]
    return uses


def _brackets(source: Source, uses: set[tuple[int, int]]) -> Iterator[Edit]:
    """Words that the preprocessor will leave on either side of each outermost expansion."""
    stripped, done = tokens.bare(source.original), 0
    in_code = tokens.DIRECTIVE.sub(lambda found: " " * len(found[0]), stripped)
    for start, end in sorted(uses, key=lambda use: (use[0], -use[1])):
        if start < done or in_code[start] == " ":
            continue
        following = tokens.skip_space(stripped, end)
        if stripped.startswith("(", following) and stripped[end - 1] != ")":
            # It may expand to the name of a macro that takes these arguments.
            end = (tokens.argument_bounds(stripped, following) or [end - 1])[-1] + 1
        yield Edit(start, start, f" ANYWARP_FROM_{source.number}_{start}_{end} ")
        yield Edit(end, end, " ANYWARP_TO ")
        done = end


def _preprocess(parsed: Parsed, uses: dict[int, set[tuple[int, int]]]) -> str:
    with tempfile.TemporaryDirectory(prefix="anywarp-") as folder:
        files = []
        for source in parsed.users:
            copy = Path(folder, str(source.number))
            code = tokens.apply(source.original, _brackets(source, uses[source.number]))
            copy.write_bytes(code.encode(BYTES))
            files.append({"type": "file", "name": str(source.path), "external-contents": str(copy)})
        overlay = Path(folder, "overlay.json")
        layout = {"version": 0, "use-external-names": False, "roots": files}
        overlay.write_text(json.dumps(layout, ensure_ascii=False), errors="surrogateescape")
        command = [*_command(parsed.unit), "-E", "-P", "-ivfsoverlay", str(overlay)]
        # The second parse reports whatever is wrong.
        return subprocess.run(command, capture_output=True, check=False).stdout.decode(BYTES)


def _expand(parsed: Parsed, uses: dict[int, set[tuple[int, int]]]) -> None:
    found: dict[int, dict[tuple[int, int], set[str]]] = defaultdict(lambda: defaultdict(set))
    for number, start, end, text in _EXPANDED.findall(_preprocess(parsed, uses)):
        text = (
            f"\n{text.strip()}\n" if "#pragma" in text else re.sub(r"\s*\n\s*", " ", text.strip())
        )
        found[int(number)][int(start), int(end)].add(text)
    for source in parsed.users:
        edits = []
        for (start, end), (text, *others) in found[source.number].items():
            if others:
                reason = "a file that is included twice, with another meaning for this macro"
                line = tokens.line_of(source.original, start)
                if re.search("__(global|device)__", source.original):
                    parsed.problems.append(Problem(source.path, line, reason))
                continue
            before, after = source.original[start - 1 : start], source.original[end : end + 1]
            text = " " * bool(_GLUED.fullmatch(before + (text or after)[:1])) + text
            edits.append(Edit(start, end, text + " " * bool(_GLUED.fullmatch(text[-1:] + after))))
        source.expand(edits)


def _note_skipped(tree: TranslationUnit, source: Source) -> None:
    result = ctypes.POINTER(_Ranges)
    ask = library_function("clang_getSkippedRanges", result, TranslationUnit, cindex.File)
    found = ask(tree, tree.get_file(source.path))
    ranges = found.contents.ranges[: found.contents.count]
    source.skipped = [(each.start.offset, each.end.offset) for each in ranges]
    library_function("clang_disposeSourceRangeList", None, result)(found)


def _errors(parsed: Parsed, tree: TranslationUnit) -> Iterator[Problem]:
    for each in tree.diagnostics:
        if each.severity >= cindex.Diagnostic.Error:
            places = (at.location for at in (each, *each.children))
            at = next((at for at in places if at.file and not at.is_in_system_header), None)
            source = parsed.source_of(at.file.name) if at else parsed.users[0]
            line = source.line(at.offset) if at else 1
            yield Problem(source.path, line, f"Clang cannot compile this: {each.spelling}")


def parse(unit: Unit) -> Parsed:
    parsed = Parsed(unit)
    uses = _survey(parsed)
    if unit.language.has_device_code:
        _expand(parsed, uses)
    tree = _parse(unit, _RECORDED, parsed.users)
    for source in parsed.users:
        _note_skipped(tree, source)
    if unit.language.has_device_code:
        parsed.problems += _errors(parsed, tree)
    nodes = Tree(parsed.source_of)
    parsed.declarations = [
        nodes.node(cursor)
        for cursor in tree.cursor.get_children()
        if cursor.kind.is_declaration() and not cursor.location.is_in_system_header
    ]
    return parsed
