"""Writes the headers and export wrappers that the catalog implies. The native build runs this."""

from __future__ import annotations

import re
import sys
from pathlib import Path

from anywarp.catalog import Entry, entries, error_codes, hip_spellings, per_thread_name

_NOTICE = "// Generated from anywarp's API catalog. Do not edit.\n"
_C_LINKAGE = '#ifdef __cplusplus\nextern "C" {{\n#endif\n{}\n#ifdef __cplusplus\n}}\n#endif\n'


def _parameters(entry: Entry, defaults: bool = False) -> str:
    return ", ".join(
        each.declaration
        + (f" ANYWARP_DEFAULT({each.default})" if defaults and each.default else "")
        for each in entry.parameters
    )


def _declarations(entry: Entry, name: str) -> list[str]:
    result, parameters = entry.result or "cudaError_t", _parameters(entry, defaults=True) or "void"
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
        if name.startswith(prefix)
        for line in _declarations(entry, name)
    ]
    return _C_LINKAGE.format("\n".join(lines))


def _error_enum() -> str:
    rows = "".join(f"  {code.name} = {code.value},\n" for code in error_codes())
    return f"enum cudaError {{\n{rows}}};\ntypedef enum cudaError cudaError_t;\n"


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


def _implementations() -> str:
    lines = [
        f"{entry.result or 'void'} {entry.name}({_parameters(entry)});"
        for entry in entries()
        if "absent" not in entry.tags
    ]
    body = "\n".join(lines)
    return f"#include <cuda_runtime_api.h>\nnamespace anywarp::api {{\n{body}\n}}\n"


def _export(entry: Entry, name: str) -> str:
    call = f"anywarp::api::{entry.name}({', '.join(each.name for each in entry.parameters)})"
    if "absent" in entry.tags:
        body = f'anywarp::guarded([] {{ anywarp::failAbsent("{name}"); }})'
    elif entry.result in (None, "cudaError_t"):
        body = f"anywarp::guarded([&] {{ return {call}; }})"
    else:
        body = call
    result = entry.result or "cudaError_t"
    forms = {name: ""}
    if entry.uses_stream:
        forms[per_thread_name(name)] = "anywarp::PerThreadDefault scope; "
    return "\n".join(
        f"ANYWARP_EXPORT {result} {form}({_parameters(entry)}) {{ {scope}return {body}; }}"
        for form, scope in forms.items()
    )


def _exports() -> str:
    lines = [_export(entry, name) for entry in entries() for name in entry.exported_names]
    return (
        '#include "api/guard.h"\n#include "core/stream.h"\n#include "entries.h"\n'
        + "\n".join(lines)
        + "\n"
    )


def write_all(include: Path, output: Path) -> None:
    files = {
        "include/anywarp/generated/errors.h": _error_enum(),
        "include/anywarp/generated/error_texts.h": _error_texts(),
        "include/anywarp/generated/cuda_functions.h": _prototypes("cuda"),
        "include/anywarp/generated/hip_functions.h": _prototypes("hip"),
        "include/anywarp/generated/hip_names.h": _hip_names(include),
        "entries.h": _implementations(),
        "error_rows.inc": _error_rows(),
        "exports.cpp": _exports(),
    }
    for name, body in files.items():
        path = output / name
        text = _NOTICE + ("#pragma once\n" if name.endswith(".h") else "") + body
        # Leaving an unchanged file alone spares the runtime a rebuild.
        if not path.exists() or path.read_text() != text:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)


if __name__ == "__main__":
    write_all(Path(sys.argv[1]), Path(sys.argv[2]))
