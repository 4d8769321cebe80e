"""Gives a .cl file its macros back, and has Clang confirm that it is OpenCL C 1.2."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from clang import cindex

from anywarp.errors import AnywarpError
from anywarp.translate import tokens
from anywarp.translate.files import BYTES, Problem, marker
from anywarp.translate.opencl.parsing import Parsed
from anywarp.translate.opencl.program import Program
from anywarp.translate.opencl.sources import CLOSES, END, LOCATES, OPENS, Source, plain

_EXPANSION = re.compile(f"{OPENS}(\\d+)\\.(\\d+){END}([^{OPENS}{CLOSES}]*){CLOSES}{END}")
_LOCATION = re.compile(f"{LOCATES}(\\d+)\\.(\\d+){END}")
_OPENCLS_TOO = re.compile(
    r"M_(E|LOG2E|LOG10E|LN2|LN10|PI|PI_2|PI_4|1_PI|2_PI|2_SQRTPI|SQRT2|SQRT1_2)"
    r"|(FLT|DBL)_(MAX|MIN|EPSILON)|U?(INT|SHRT)_(MAX|MIN)|UCHAR_MAX"
)
_CHECKS = (
    "-x cl -cl-std=CL1.2 -target spir64 -ferror-limit=0 -Wno-everything -Werror=implicit "
    "-Werror=int-conversion -Werror=incompatible-pointer-types -Werror=excess-initializers "
    "-Wno-incompatible-pointer-types-discards-qualifiers -Werror=c23-extensions"
).split()


def _macros_behind(text: str, parsed: Parsed, found: dict[str, str]) -> bool:
    """Gathers the definitions that a text needs, and says whether a .cl file can have them."""
    for name in tokens.NAME.findall(tokens.bare(text)):
        definitions = set(parsed.macros.get(name, ()))
        if name.startswith("__") and name != "__VA_ARGS__" and not definitions:
            return False
        if definitions == {None} and _OPENCLS_TOO.fullmatch(name):
            continue
        if definitions and name not in found:
            definition = definitions.pop()
            if definitions or definition is None or "#" in definition:
                return False
            found[name] = definition
            if not _macros_behind(definition, parsed, found):
                return False
    return True


def _restored(code: str, texts: dict[str, str]) -> str:
    return _EXPANSION.sub(lambda found: texts.get(found[0], found[0]), code)


def _with_macros(code: str, parsed: Parsed, sources: list[Source]) -> str:
    uses: dict[str, tuple[str, dict[str, str]]] = {}
    for found in _EXPANSION.finditer(code):
        source = sources[int(found[1])]
        each, needed = source.expansions[int(found[2])], dict[str, str]()
        written = source.original[each.original_start : each.original_end]
        if plain(found[3]) == source.code[each.start : each.end] and _macros_behind(
            written, parsed, needed
        ):
            is_recursive = not needed.keys().isdisjoint(tokens.NAME.findall(plain(found[3])))
            uses |= {} if is_recursive else {found[0]: (written, needed)}
    while True:
        # A macro must not capture a name that it did not stand for.
        rest = _restored(code, dict.fromkeys(uses, " "))
        others = set(tokens.NAME.findall(tokens.bare(plain(rest))))
        others.update(name for use in uses for name in tokens.NAME.findall(plain(use)))
        harmless = {use: value for use, value in uses.items() if others.isdisjoint(value[1])}
        if len(harmless) == len(uses):
            break
        uses = harmless
    definitions = {name: text for _, needed in uses.values() for name, text in needed.items()}
    lines = "".join(
        f"#undef {name}\n" * (name.islower() or name.startswith(("M_", "FLT_")))
        + f"#define {text}\n"
        for name, text in definitions.items()
    )
    restored = _restored(code, {use: written for use, (written, _) in uses.items()})
    return lines + "\n" * bool(lines) + restored


def _complaints(code: str) -> Iterator[tuple[int, str]]:
    resources = Path(cindex.__file__).with_name("native") / "resource" / "include"
    files: Any = [("check.cl", code.encode(BYTES))]
    tree = cindex.Index.create().parse("check.cl", [*_CHECKS, "-isystem", str(resources)], files)
    for each in tree.diagnostics:
        if each.severity >= cindex.Diagnostic.Error:
            if each.location.file is None or each.location.file.name != "check.cl":
                raise AnywarpError(f"libclang cannot check OpenCL C: {each.spelling}")
            yield each.location.line, each.spelling


def _verify(lines: list[str], program: Program, sources: list[Source]) -> None:
    layouts = program.types.layouts
    checks = [
        f"typedef char ocl_layout{i}[{test} ? 1 : -1];" for i, (_, test) in enumerate(layouts)
    ]
    for line, message in dict(
        reversed(list(_complaints(plain("\n".join(lines + checks)))))
    ).items():
        if line > len(lines):
            record = layouts[line - len(lines) - 1][0]
            program.refuse(record, f"{record.type.spelling}, which OpenCL lays out differently")
            continue
        number, origin = [("0", "1"), *_LOCATION.findall("".join(lines[:line]))][-1]
        reason = f"OpenCL C 1.2 does not allow this: {message}"
        if "address space" in message:
            reason = f"a pointer with more than one address space: {message}"
        program.problems.append(Problem(sources[int(number)].path, int(origin), reason))
        lines[line - 1] = marker(reason) + lines[line - 1]


def _origins(program: Program) -> Iterator[Source]:
    return (each.source for each in program.translated if not each.source.is_system)


def finish(program: Program, parsed: Parsed) -> str:
    opening, code = program.sections()
    sources = list(parsed.sources.values())
    # These may well be a licence.
    notices = (
        source.code[: tokens.start_of_code(source.code)].strip() for source in _origins(program)
    )
    opening = (
        "".join(f"{each}\n\n" for each in dict.fromkeys(notices) if each and each not in code)
        + opening
    )
    lines = (opening + _with_macros(code, parsed, sources)).split("\n")
    if not program.problems:
        _verify(lines, program, sources)
    if program.problems:
        lines.insert(
            0, '#error "The lines that are marked as not translated need porting by hand."'
        )
    return plain("\n".join(lines)).replace("\r\n", "\n")
