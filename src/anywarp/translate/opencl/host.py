"""Host code without CUDA: its launches, qualifiers, includes and API names, edited by tokens."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from anywarp import catalog
from anywarp.translate import names, tokens
from anywarp.translate.tokens import Edit

SUPPORT = "opencl_support.h"
KERNEL_FILE = "OCL_KERNEL_FILE"
_INCLUDED = f'"{SUPPORT}"'
_SPACES = "global|device|host|constant|shared|managed"
_REPLACED = {
    rf"\b__({_SPACES}|noinline|grid_constant|inline_hint)__\b[ \t]*|\bCUDART(_CB|API)\b[ \t]*": "",
    rf"__attribute__\(\(({_SPACES})\)\)[ \t]*": "",
    r"\b__forceinline__\b": "inline",
    r"\b__(CUDACC|NVCC)__\b": KERNEL_FILE,
}
_CALLED = re.compile(
    r"\b(__launch_bounds__|__maxnreg__|__align__)\s*\(|__attribute__(?=\(\(launch_bounds)\("
)
_ABOUT_MACROS = re.compile(r"(#\s*(define|undef|ifn?def)|defined\s*\(?)$")
_OPTIONAL = re.compile(r"// @optional\n(.*?)// @end\n", re.S)
_CLOSERS = {")": "(", "]": "[", ">": "<"}


@cache
def _whole_support_file() -> str:
    text = (Path(__file__).parent.with_name("templates") / SUPPORT).read_text()
    codes = [code for code in catalog.error_codes() if re.search(rf"\bocl{code.name[4:]}\b", text)]
    rows = (f'  X({code.name[4:]}, {code.value}, "{code.description}")' for code in codes)
    return text.replace(" FROM_THE_CATALOG", " \\\n".join(["", *rows]))


def support_file(host_code: str) -> str:
    """Without the optional parts of which the program names nothing."""
    text, used = _whole_support_file(), set(tokens.NAME.findall(host_code))
    used -= set(tokens.NAME.findall(tokens.bare(_OPTIONAL.sub("", text))))
    used = {name for name in used if name.removeprefix("make_").startswith("ocl")}
    return _OPTIONAL.sub(
        lambda part: "" if used.isdisjoint(tokens.NAME.findall(part[1])) else part[1], text
    )


@cache
def renames() -> dict[str, str]:
    """The support file has each of CUDA's names that it implements, under the prefix ocl."""
    own = set(tokens.NAME.findall(tokens.bare(_whole_support_file())))
    cudas = filter(names.API_NAMES["cuda"].fullmatch, names.declared_names())
    wanted = {
        name: re.sub("cu(da)?", "ocl", name, count=1)
        for name in cudas
        if re.search("cuda|cuC|Complex", name)
    }
    wanted |= {name: ocl[:-1] for name, ocl in wanted.items() if re.fullmatch(r"cuC\w{3,4}f", name)}
    return {
        cuda: ocl
        for cuda, ocl in wanted.items()
        if ocl in own or f"X({ocl[3:]}," in _whole_support_file()
    } | {"cudaError": "oclError_t"}


def is_supported_header(header: str) -> bool:
    twin = names.directions()["hip"].headers.get(header, "")
    return twin.startswith(("hip/hip_runtime", "hip/hip_vector_types", "hip/hip_complex"))


def _start_of_kernel(stripped: str, end: int) -> int:
    """Walks back over an expression such as `a::b<T>`, `table[i]` or `(*p)`."""
    while True:
        end = len(stripped[:end].rstrip(" \t\r\n\\"))
        if (closer := stripped[end - 1 : end]) in _CLOSERS:
            depth = 1
            end -= 1
            while depth and end:
                end -= 1
                depth += (stripped[end] == closer) - (stripped[end] == _CLOSERS[closer])
            if closer != ")" or (
                re.search(r"\w$", stripped[max(0, end - 1) : end])
                and not re.search(r"\b(else|do|return)$", stripped[max(0, end - 7) : end])
            ):
                continue
            return end
        name = re.search(r"\w+$", stripped[max(0, end - 500) : end])
        if name is None or name[0] in ("else", "do", "return"):
            return tokens.skip_space(stripped, end)
        end -= len(name[0])
        joint = re.search(r"(::(\s*template)?|\.|->|##)$", tokens.text_before(stripped, end))
        if joint is None:
            return end
        end = stripped.rindex(joint[0], 0, end)
        if joint[0] == "::" and not re.search(r"[\w>]$", stripped[max(0, end - 1) : end]):
            return end


def _launch_edits(code: str, stripped: str) -> Iterator[Edit]:
    for found in re.finditer(r"(?<!operator)<\s*<\s*<", stripped):
        closing = re.compile(r">\s*>\s*>[\s\\]*(?=\()").search(stripped, found.end())
        bounds = closing and tokens.argument_bounds(stripped, closing.end())
        if closing and bounds:
            start = _start_of_kernel(stripped, found.start())
            kernel = code[start : found.start()].rstrip(" \t")
            yield Edit(start, found.end(), "(oclConfigure(")
            yield Edit(
                closing.start(), closing.start() + closing[0].rindex(">") + 1, f"), {kernel}"
            )
            yield Edit(bounds[-1] + 1, bounds[-1] + 1, ")")


def _edits(code: str, stripped: str) -> Iterator[Edit]:
    yield from _launch_edits(code, stripped)
    for header, start, end in tokens.includes(code, stripped):
        if is_supported_header(header):
            yield Edit(start - 1, end + 1, _INCLUDED)
    for pattern, text in _REPLACED.items():
        for found in re.finditer(pattern, stripped):
            if text == KERNEL_FILE or not _ABOUT_MACROS.search(
                tokens.text_before(stripped, found.start())
            ):
                # A comment that follows is blank in `stripped`, and must stay.
                kept = code[found.start() : found.end()][len(found[0].rstrip()) :].lstrip(" \t")
                yield Edit(found.start(), found.end(), text + kept)
    for found in _CALLED.finditer(stripped):
        bounds = tokens.argument_bounds(stripped, found.end() - 1)
        if bounds and not _ABOUT_MACROS.search(tokens.text_before(stripped, found.start())):
            value = code[found.end() - 1 : bounds[-1] + 1]
            yield Edit(
                found.start(),
                bounds[-1] + 1,
                f"__attribute__((aligned{value}))" * (found[1] == "__align__"),
            )
    for found in tokens.NAME.finditer(stripped):
        if found[0] in renames():
            yield Edit(found.start(), found.end(), renames()[found[0]])


def translated(code: str, is_kernel_file: bool) -> str:
    code = tokens.apply(code, _edits(code, tokens.bare(code)))
    if not is_kernel_file:
        return code
    # As under nvcc, it precedes everything else.
    return tokens.with_first_line(
        code, f"#define {KERNEL_FILE} 1{tokens.line_end(code)}#include {_INCLUDED}"
    )


def unsupported(code: str, own_files: set[str]) -> Iterator[tuple[int, str]]:
    """Where code uses a part of CUDA that the support file lacks, and what that is."""
    stripped = tokens.bare(code)
    for header, start, end in tokens.includes(code, stripped):
        stripped = stripped[:start] + " " * (end - start) + stripped[end:]
        is_cudas = names.API_HEADERS["cuda"].fullmatch(header) or header.startswith("thrust/")
        if is_cudas and not is_supported_header(header) and Path(header).name not in own_files:
            yield start - 1, f"<{header}> has no counterpart in OpenCL"
    for found in tokens.NAME.finditer(stripped):
        name = found[0]
        is_known = name in renames() or name in ("CUDART_CB", "CUDARTAPI")
        if (
            not is_known
            and name in names.declared_names()
            and names.API_NAMES["cuda"].fullmatch(name)
        ):
            yield found.start(), f"{name} has no counterpart in the OpenCL support file"
