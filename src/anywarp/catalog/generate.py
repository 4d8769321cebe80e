"""Writes the headers and export wrappers that the catalog implies. The native build runs this."""

from __future__ import annotations

import re
import sys
from pathlib import Path

from anywarp.catalog import (
    DRIVER,
    FAMILIES,
    RTC,
    RUNTIME,
    Entry,
    Family,
    Status,
    driver_error_codes,
    entries,
    error_codes,
    hip_spellings,
    per_thread_name,
)

_NOTICE = "// Generated from anywarp's API catalog. Do not edit.\n"
_C_LINKAGE = '#ifdef __cplusplus\nextern "C" {{\n#endif\n{}\n#ifdef __cplusplus\n}}\n#endif\n'
_TYPES = {RUNTIME: "anywarp/driver/hip_types.h", DRIVER: "cuda.h", RTC: "nvrtc.h"}
_NEEDS = {"anytime": "Nothing", "current": "CurrentContext"}


def _parameters(entry: Entry, defaults: bool = False) -> str:
    return ", ".join(
        each.declaration
        + (f" ANYWARP_DEFAULT({each.default})" if defaults and each.default else "")
        for each in entry.parameters
    )


def _declarations(entry: Entry, name: str) -> list[str]:
    result = entry.result or entry.family.result
    parameters = _parameters(entry, defaults=True) or "void"
    if not entry.uses_stream:
        return [f"{result} {name}({parameters});"]
    twin = per_thread_name(name)
    lines = [f"{result} {name}({parameters}) ANYWARP_PER_THREAD({twin});"]
    if name.startswith("hip"):
        lines.append(f"{result} {twin}({parameters});")
    return lines


def _prototypes(prefix: str) -> str:
    lines = [
        line
        for entry in entries()
        for name in entry.exported_names
        if entry.family.prefix_of(name) == prefix
        for line in _declarations(entry, name)
    ]
    return _C_LINKAGE.format("\n".join(lines))


def _error_enum() -> str:
    rows = "".join(f"  {code.name} = {code.value},\n" for code in error_codes())
    return f"enum cudaError {{\n{rows}}};\ntypedef enum cudaError cudaError_t;\n"


def _driver_error_enum() -> str:
    rows = "".join(f"  {code.name} = {code.value},\n" for code in driver_error_codes())
    return f"typedef enum cudaError_enum {{\n{rows}}} CUresult;\n"


def _driver_error_rows() -> str:
    return "".join(f'{{{c.name}, "{c.name}", "{c.description}"}},\n' for c in driver_error_codes())


def _error_rows() -> str:
    return "".join(
        f'{{{code.name}, "{code.name}", "{code.hip_name}", "{code.description}"}},\n'
        for code in error_codes()
    )


def _error_texts() -> str:
    rows = (f'X({code.name}, "{code.description}")' for code in error_codes())
    return f"#define ANYWARP_ERROR_TEXTS(X) {' '.join(rows)}\n"


def _hip_names(include: Path) -> str:
    """A macro for each type and constant that our headers define under a CUDA name."""
    text = "".join(path.read_text() for path in sorted(include.glob("anywarp/types/*.h")))
    names = {
        hip: prefix + name
        for prefix, name in re.findall(r"\b(make_)?(cuda[A-Z]\w+)", re.sub(r"//.*", "", text))
        for hip in (prefix + spelling for spelling in hip_spellings(name))
    }
    for code in error_codes():
        names |= dict.fromkeys([code.hip_name, *hip_spellings(code.name)], code.name)
    names["hipError_t"] = "cudaError_t"
    functions = {name for entry in entries() for name in entry.exported_names}
    return "".join(f"#define {hip} {cuda}\n" for hip, cuda in names.items() if hip not in functions)


def _implementations(family: Family) -> str:
    body = "\n".join(
        f"{entry.result or 'void'} {entry.name}({_parameters(entry)});"
        for entry in entries()
        if entry.family is family and entry.status is not Status.ABSENT and not entry.forwards_to
    )
    includes = f"#include <cuda_runtime_api.h>\n#include <{_TYPES[family]}>\n"
    return f"{includes}namespace anywarp::{family.namespace} {{\n{body}\n}}\n"


def _call(entry: Entry, name: str) -> str:
    if entry.status is Status.ABSENT:
        return f'failAbsent("{name}")'
    names = [each.name for each in entry.parameters]
    if entry.forwards_to:
        return f"api::{entry.forwards_to}({', '.join(f'converted({each})' for each in names)})"
    return f"{entry.family.namespace}::{entry.name}({', '.join(names)})"


def _guarded(entry: Entry, call: str) -> str:
    if entry.result not in (None, entry.family.result):
        return call
    needs = next((_NEEDS[tag] for tag in entry.tags if tag in _NEEDS), "Initialization")
    guard = {RUNTIME: "guarded(", DRIVER: f"driverGuarded(Needs::{needs}, ", RTC: "rtcGuarded("}
    return f"{guard[entry.family]}[&] {{ return {call}; }})"


def _export(entry: Entry, name: str) -> str:
    result, parameters = entry.result or entry.family.result, _parameters(entry)
    work = f"{name}Work({', '.join(each.name for each in entry.parameters)})"
    body = _guarded(entry, _call(entry, name))
    if not entry.uses_stream:
        return f"ANYWARP_EXPORT {result} {name}({parameters}) {{ return {body}; }}"
    return (
        f"[[gnu::noinline]] static {result} {name}Work({parameters}) {{ return {body}; }}\n"
        f"ANYWARP_EXPORT {result} {name}({parameters}) {{ return {work}; }}\n"
        f"ANYWARP_EXPORT {result} {per_thread_name(name)}({parameters}) "
        f"{{ PerThreadDefault scope; return {work}; }}"
    )


def _exports() -> str:
    headers = ["api/converted.h", "core/stream.h", "driver/guard.h", *map(_header_of, FAMILIES)]
    lines = [f'#include "{header}"' for header in headers]
    lines += ["using namespace anywarp;", '#pragma GCC diagnostic ignored "-Wunused-parameter"']
    lines += [_export(entry, name) for entry in entries() for name in entry.exported_names]
    return "\n".join(lines) + "\n"


def _header_of(family: Family) -> str:
    return "entries.h" if family is RUNTIME else f"{family.namespace}_entries.h"


def write_all(include: Path, output: Path) -> None:
    files = {
        "include/anywarp/generated/errors.h": _error_enum(),
        "include/anywarp/generated/error_texts.h": _error_texts(),
        "include/anywarp/generated/driver_errors.h": _driver_error_enum(),
        "include/anywarp/generated/hip_names.h": _hip_names(include),
        "driver_error_rows.inc": _driver_error_rows(),
        "error_rows.inc": _error_rows(),
        "exports.cpp": _exports(),
    }
    for family in FAMILIES:
        files[_header_of(family)] = _implementations(family)
        for prefix in family.prefixes:
            files[f"include/anywarp/generated/{prefix}_functions.h"] = _prototypes(prefix)
    for name, body in files.items():
        path = output / name
        text = _NOTICE + ("#pragma once\n" if name.endswith(".h") else "") + body
        # Leaving an unchanged file alone spares the runtime a rebuild.
        if not path.exists() or path.read_text() != text:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)


if __name__ == "__main__":
    write_all(Path(sys.argv[1]), Path(sys.argv[2]))
