"""A whole project: each CUDA file becomes a .cl file and a .cpp file."""

from __future__ import annotations

import difflib
import os
import re
import sys
from collections import defaultdict
from dataclasses import dataclass, field, replace
from pathlib import Path

from clang.cindex import CursorKind as Kind

from anywarp.frontend.options import Language
from anywarp.translate import files, tokens
from anywarp.translate.files import BYTES, Input, Output, Problem, Text, Translation, marker
from anywarp.translate.opencl import building, finishing, host, parsing, program, stubs, units
from anywarp.translate.opencl.building import HostFile
from anywarp.translate.opencl.sources import Source
from anywarp.translate.opencl.units import Unit
from anywarp.translate.tokens import Edit

# An expression is as deep as it is long, and each level takes a few calls.
_DEEPEST_RECURSION = 20_000
_MAKEFILES = ("Makefile", "makefile", "GNUmakefile")


@dataclass
class _Project:
    places: dict[Path, Path]
    result: Translation = field(default_factory=Translation)
    sources: dict[Path, list[Source]] = field(default_factory=lambda: defaultdict(list))
    removals: list[stubs.Removal] = field(default_factory=list)
    translated: set[stubs.Identity] = field(default_factory=set)
    tables: dict[Path, str] = field(default_factory=dict)
    # Those that belong in the host's files; a .cl file marks its own.
    host_problems: list[Problem] = field(default_factory=list)
    mains: list[Problem] = field(default_factory=list)

    def free_place(self, path: Path, suffix: str) -> Path:
        place = self.places[path]
        wish = place.with_suffix(suffix)
        is_taken = wish in self.result.outputs or (wish != place and wish in self.places.values())
        return place.with_name(place.name + suffix) if is_taken else wish

    def add_unit(self, parsed: parsing.Parsed, every: list[parsing.Parsed]) -> None:
        path = parsed.unit.path
        for source in parsed.users:
            self.sources[source.path].append(source)
        self.host_problems += parsed.problems
        for each in parsed.declarations:
            if each.kind == Kind.FUNCTION_DECL and each.name == "main" and each.body:
                line = each.source.line(each.start)
                self.mains.append(
                    Problem(each.source.path, line, "a second main; give the files of one program")
                )
        if parsed.problems or not parsed.unit.language.has_device_code:
            return
        self.removals += stubs.Stubs(parsed.declarations).removals()
        if kernels := stubs.kernels_in(parsed.declarations):
            own = {source.path for source in parsed.users}
            if (linked := _linked(parsed, every)) is not parsed and not linked.problems:
                kernels = [k for k in stubs.kernels_in(linked.declarations) if k.source.path in own]
                parsed = linked
            launchers = stubs.Stubs(parsed.declarations)
            device, place = program.translate(kernels), self.free_place(path, ".cl")
            self.tables[path] = launchers.table(device, place)
            self.result.add(place, finishing.finish(device, parsed).encode(BYTES))
            self.result.problems += device.problems
            self.translated.update(filter(None, map(stubs.identity, device.translated)))

    def _removal_edits(self, source: Source) -> list[Edit]:
        own = (each for each in self.removals if each.source is source)
        return list(source.in_original(each.edit(each.function in self.translated) for each in own))

    def host_code(self, path: Path) -> str:
        """The file without its device code, and with a mark on what cannot be translated."""
        readings = self.sources[path]
        code = readings[0].original
        edits = [edit for source in readings for edit in self._removal_edits(source)]
        ending = tokens.line_end(code)
        edits = [replace(e, text=re.sub(r"\r?\n", ending, e.text)) for e in dict.fromkeys(edits)]
        starts = [0, *(found.end() for found in re.finditer("\n", code))]
        marks = {
            starts[p.line - 1]: p.reason for p in reversed(self.host_problems) if p.path == path
        }
        for offset, reason in host.unsupported(code, {each.name for each in self.places}):
            is_skipped = all(
                any(s.original_offset(a) <= offset < s.original_offset(b) for a, b in s.skipped)
                for s in readings
            )
            if not is_skipped and not any(edit.start <= offset < edit.end for edit in edits):
                self.result.problems.append(Problem(path, tokens.line_of(code, offset), reason))
                marks[offset] = reason
        return tokens.apply(
            code, [*edits, *(Edit(at, at, marker(why)) for at, why in marks.items())]
        )

    def host_file(self, unit: Unit, place: Path, root: Path) -> HostFile:
        def moved(flag: str) -> str:
            start = next((each for each in units.PATH_FLAGS if flag.startswith(each)), None)
            path = Path(flag[len(start or "") :])
            is_copied = (
                start
                and any(each.is_relative_to(path) for each in self.places)
                and path.is_relative_to(root)
            )
            return f"{start}{os.path.join('.', path.relative_to(root))}" if is_copied else flag

        language = (
            ["-x", "c"]
            if unit.language is Language.C
            else [f"-std=gnu++{20 if (unit.standard or '')[-2:] in ('20', '2a') else 17}"]
        )
        return HostFile(place, (*language, "-iquote.", *map(moved, unit.flags)))

    def mark_host_errors(self, host_files: list[HostFile]) -> None:
        for place, line, message in dict.fromkeys(building.host_errors(self.result, host_files)):
            output = self.result.outputs[place]
            assert output.origin
            lines, reason = output.data.split(b"\n"), f"g++ cannot compile the host code: {message}"
            matcher = difflib.SequenceMatcher(
                None, lines, output.origin.read_bytes().split(b"\n"), False
            )
            _, start, _, first, last = next(op for op in matcher.get_opcodes() if op[2] >= line)
            self.result.problems.append(
                Problem(output.origin, min(first + line - start, max(last, 1)), reason)
            )
            lines[line - 1] = marker(reason).encode() + lines[line - 1]
            self.result.outputs[place] = Output(b"\n".join(lines), output.origin)


def _linked(parsed: parsing.Parsed, every: list[parsing.Parsed]) -> parsing.Parsed:
    """The file read again behind those that define its device functions, as `-rdc` allows."""
    parts = [parsed]
    for part in parts:
        wanted = stubs.device_functions(part.declarations, defined=False)
        parts += [
            other
            for other in (every if wanted else ())
            if all(other is not known for known in parts)
            and wanted & stubs.device_functions(other.declarations, defined=True)
        ]
    flags = (*parsed.unit.flags, *(f"-include{other.unit.path}" for other in parts[1:]))
    return parsing.parse(replace(parsed.unit, flags=flags)) if parts[1:] else parsed


def _is_built(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == b"\x7fELF"


def translate(inputs: list[Input], database: Path | None, flags: list[str]) -> Translation:
    sys.setrecursionlimit(_DEEPEST_RECURSION)
    every = [parsing.parse(unit) for unit in units.find(inputs, database, flags)]
    # The headers that the program reads come along, given or not.
    paths = [each.path for each in inputs] + [s.path for parsed in every for s in parsed.users]
    placed = files.place_all(
        paths, [each.path.parents[len(each.place.parts) - 1] for each in inputs[:1]]
    )
    root = placed[0].path.parents[len(placed[0].place.parts) - 1]
    project = _Project({each.path: each.place for each in placed})
    for parsed in every:
        project.add_unit(parsed, every)
    project.host_problems += project.mains[1:]
    result, compiled = project.result, {parsed.unit.path: parsed.unit for parsed in every}
    host_files, shared = [], [*result.outputs, Path(host.SUPPORT)]
    codes: list[str] = []
    for path, place in project.places.items():
        if path not in project.sources:
            if not _is_built(path) and path.name != units.DATABASE:
                result.add(
                    place.with_suffix(".cuda") if str(place) in _MAKEFILES else place,
                    path.read_bytes(),
                    path,
                )
            continue
        is_kernel_file = path in compiled and compiled[path].language.has_device_code
        code = host.translated(project.host_code(path), is_kernel_file)
        code += project.tables.get(path, "").replace("\n", tokens.line_end(code))
        codes.append(code)
        place = project.free_place(path, ".cpp") if is_kernel_file else place
        result.add(place, Text.read(path).encode(code), path)
        if path in compiled:
            host_files.append(project.host_file(compiled[path], place, root))
        else:
            shared.append(place)
    result.problems += project.host_problems
    result.add(Path(host.SUPPORT), host.support_file("".join(codes)).encode())
    result.add(
        Path("Makefile"), os.fsencode(building.makefile(host_files, shared, bool(project.mains)))
    )
    if not result.problems:
        project.mark_host_errors(host_files)
    return result
