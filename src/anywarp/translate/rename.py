"""CUDA to HIP and back. The languages differ in little but names, so tokens are enough."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from anywarp.translate import names, tokens
from anywarp.translate.files import Input, Problem, Text, Translation, marker
from anywarp.translate.names import Direction, Rewrite
from anywarp.translate.tokens import Edit

_SPELLED = {"cuda": "CUDA", "hip": "HIP"}
_PLACEHOLDER = re.compile(r"(, | )?\$(\d+|\*)")
ASSEMBLY = re.compile(r"\b(?:asm|__asm__|__asm)\b[\s\w]*\(")
_PROCESSORS_ASSEMBLY = {
    "cuda": re.compile(r"\w\.[subf](8|16|32|64)\b|\.(sync|pred|gl|cta|async)\b|\b(trap|exit);"),
    "hip": re.compile(r"\b(v|s|ds|buffer|global|flat)_\w+"),
}
_WARP_WIDE = re.compile(r"__((shfl\w*|ballot|any|all|match_\w+|reduce_\w+)_sync|activemask)\b")
_PASTED = {"cuda": re.compile(r"\b(cu|CU)\w*(?=\s*##)"), "hip": re.compile(r"\b(hip|HIP)\w*\s*##")}
_LIBRARY_STEM = re.compile(r"(cuda|cu|hip)(blas|fft|rand|sparse|solver|rtc)?([A-Z_]\w*)?", re.I)
_HAS_EFFECT = re.compile(r"\+\+|--|[^=!<>]=[^=]|\w\s*\(")
_COMPARED = re.compile(r"\)?\s*([<>=!]=|[<>/*%+-])")


class _File:
    def __init__(self, path: Path, code: str, direction: Direction) -> None:
        self.path, self.code, self.bare = path, code, tokens.bare(code)
        self.direction, self.words = direction, tokens.words(self.bare)
        self.headers = list(tokens.includes(code, self.bare))
        self.problems: list[Problem] = []
        self._target = _SPELLED[direction.target]

    def _mark(self, offset: int, reason: str) -> Edit:
        self.problems.append(Problem(self.path, tokens.line_of(self.code, offset), reason))
        return Edit(offset, offset, marker(reason))

    def _include_edits(self, own_files: set[str]) -> Iterator[Edit]:
        for header, start, end in self.headers:
            if Path(header).name in own_files:
                continue
            if header in self.direction.headers:
                yield Edit(start - 1, end, self.code[start - 1] + self.direction.headers[header])
            elif header.startswith(("cub/", "hipcub/")):
                whole = next(new for old, new in self.direction.headers.items() if "cub/" in old)
                yield Edit(start - 1, end, self.code[start - 1] + whole)
            elif self.code[start - 1] == "<" and (
                names.API_HEADERS[self.direction.source].fullmatch(header)
            ):
                yield self._mark(start - 1, f"{self._target} has no header like <{header}>")

    def _unportable(self) -> Iterator[Edit]:
        source = self.direction.source
        for found in ASSEMBLY.finditer(self.bare) if "asm" in self.bare else ():
            bounds = tokens.argument_bounds(self.bare, found.end() - 1)
            if bounds and _PROCESSORS_ASSEMBLY[source].search(self.code, bounds[0], bounds[-1]):
                yield self._mark(found.start(), "inline assembly is for one vendor's GPUs")
        for found in _PASTED[source].finditer(self.bare) if "##" in self.bare else ():
            if _LIBRARY_STEM.fullmatch(found[0].rstrip("# \t")):
                yield self._mark(found.start(), "a macro pastes this API name together")

    def _argument(self, start: int, end: int) -> str:
        edits = [Edit(e.start - start, e.end - start, e.text) for e in self._name_edits(start, end)]
        return tokens.apply(self.code[start:end], edits)

    def _filled(self, rewrite: Rewrite, arguments: list[str]) -> str:
        """Each argument keeps the space and comments around it, the first time it is used."""
        given = {str(number): text for number, text in enumerate(arguments, 1)}
        given["*"] = re.sub(r"^(\s*)##\s*", r"\1", ",".join(arguments[rewrite.count :]))

        def fill(found: re.Match[str]) -> str:
            text, before = given[found[2]], found[1] or ""
            given[found[2]] = text.strip(" \t\r\n\\") if "//" not in text else text
            is_first = found[2] == "1" or (found[2] == "*" and not rewrite.count)
            if before == ", " and not is_first and text[:1].isspace():
                return "," + text
            return before + (text if "\n" in text else text.lstrip())

        return _PLACEHOLDER.sub(fill, rewrite.text)

    def _call_edit(self, found: re.Match[str]) -> Edit | None:
        opening = tokens.skip_space(self.bare, found.end())
        bounds = self.bare.startswith("(", opening) and tokens.argument_bounds(self.bare, opening)
        if not bounds:
            return None
        count = len(bounds) - 1 if self.bare[opening + 1 : bounds[-1]].strip() else 0
        rewrite = next((r for r in self.direction.calls[found[0]] if r.fits(count)), None)
        if rewrite is None or "__VA_ARGS__" in self.bare[opening : bounds[rewrite.count]]:
            return None
        for number, (start, end) in enumerate(pairwise(bounds[: rewrite.count + 1]), 1):
            uses, text = len(re.findall(rf"\${number}\b", rewrite.text)), self.bare[start + 1 : end]
            is_lost = not uses and text.strip() not in ("0", "NULL", "nullptr")
            if is_lost or (uses > 1 and _HAS_EFFECT.search(text)):
                return None
        arguments = [self._argument(start + 1, end) for start, end in pairwise(bounds)]
        text = self._filled(rewrite, arguments)
        if self.bare[found.end() : opening] and re.match(r"\w+\(", rewrite.text):
            text = text.replace("(", self.code[found.end() : opening] + "(", 1)
        if "<<<" in rewrite.text and tokens.text_before(self.bare, found.start())[-1:] in (
            "(",
            ",",
        ):
            text = f"({text})"  # As a macro's argument, it must hide its commas.
        return Edit(found.start(), bounds[-1] + 1, text)

    def _name_edit(self, found: re.Match[str]) -> Edit | None:
        name, direction = found[0], self.direction
        if name in direction.calls and (edit := self._call_edit(found)):
            return edit
        if name == "__CUDA_ARCH__" and (
            _COMPARED.match(self.bare, found.end())
            or tokens.text_before(self.bare, found.start())[-1:] in ("<", ">", "=", ",")
        ):
            return self._mark(found.start(), "HIP has no number like __CUDA_ARCH__")
        if name in ("cub", "hipcub") and not (
            self.bare.startswith("::", tokens.skip_space(self.bare, found.end()))
            or re.search(r"namespace(\s+\w+\s*=)?$", tokens.text_before(self.bare, found.start()))
        ):
            return None
        if name in direction.names:
            return Edit(found.start(), found.end(), direction.names[name])
        if name in direction.calls:
            return self._mark(found.start(), f"{name} has no form in {self._target} for this use")
        return self._mark(found.start(), f"{name} has no counterpart in {self._target}")

    def _name_edits(self, start: int, end: int) -> Iterator[Edit]:
        for found in tokens.uses(self.bare, self._wanted, start, end):
            at = found.start()
            if at >= start and at not in self._in_includes and (edit := self._name_edit(found)):
                start = edit.end
                yield edit

    def translated(self, wanted: set[str], own_files: set[str]) -> str:
        self._wanted = wanted & self.words
        self._in_includes = {at for _, start, end in self.headers for at in range(start, end)}
        edits = [
            *self._include_edits(own_files),
            *self._unportable(),
            *self._name_edits(0, len(self.code)),
        ]
        return tokens.apply(self.code, edits)


def _with_needed_header(file: _File, code: str) -> str:
    """nvcc includes its runtime's header unasked, and that header lacks the driver's API."""
    renamed = file.direction.headers
    included = {renamed.get(header, header) for header, _, _ in file.headers}
    if file.direction.target == "hip":
        is_missing = file.path.suffix == ".cu" and "hip/hip_runtime.h" not in included
        return tokens.with_first_line(code, "#include <hip/hip_runtime.h>") if is_missing else code
    if (
        re.search(r"\(cudaError_t\)cu[A-Z]|CU(device|context|module)\b", code)
        and "cuda.h" not in included
    ):
        return tokens.with_first_line(code, "#include <cuda.h>")
    return code


def _warnings(file: _File) -> Iterator[Problem]:
    if file.direction.target == "hip" and (found := _WARP_WIDE.search(file.bare)):
        advice = "this file has warp operations, and some AMD GPUs have 64 lanes and 64-bit masks"
        yield Problem(file.path, tokens.line_of(file.code, found.start()), advice)
    needs_flag = file.direction.target == "cuda" and file.path.suffix in (".cpp", ".cc", ".cxx")
    if needs_flag and (found := re.search(r"__global__|<<<|hipLaunchKernelGGL", file.bare)):
        advice = "nvcc needs `-x cu` for a file of this name with kernels or launches"
        yield Problem(file.path, tokens.line_of(file.code, found.start()), advice)


def translate(inputs: list[Input], target: str) -> Translation:
    direction, translation = names.directions()[target], Translation()
    texts = {each: Text.read(each.path) for each in inputs if each.is_source}
    files = {each: _File(each.path, text.code, direction) for each, text in texts.items()}
    words = {word for file in files.values() for word in file.words}
    wanted = set(filter(names.API_NAMES[direction.source].fullmatch, words))
    wanted -= names.own_names([file.bare for file in files.values()], wanted)
    wanted |= words & {*direction.names, *direction.calls}
    own_files = {each.path.name for each in inputs}
    included = {Path(header).name for file in files.values() for header, *_ in file.headers}
    for each in inputs:
        if each not in files:
            translation.add(each.place, each.path.read_bytes(), each.path)
            continue
        file, place = files[each], each.place
        code = _with_needed_header(file, file.translated(wanted, own_files))
        if target == "cuda" and place.suffix == ".hip" and place.name not in included:
            place = place.with_suffix(".cu")
        translation.add(place, texts[each].encode(code), each.path)
        translation.problems += file.problems
        translation.warnings += _warnings(file)
    return translation
