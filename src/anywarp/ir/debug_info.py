"""Source locations, from the line tables that stage 1 keeps."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from anywarp.ir.module import Function, Module
from anywarp.ir.values import Instruction, unescape

_OWN_FILES = ("/_native/include/", "/native/include/", "/native/devicelib/", "/include/c++/")


def field_of(node: str, name: str) -> str | None:
    found = re.search(rf'\b{name}: ("[^"]*"|[!\w]+)', node)
    return found[1] if found else None


def _path(file: str) -> str:
    """Clang splits a path wherever it parts from the working folder's."""
    parts = ((field_of(file, name) or "")[1:-1] for name in ("directory", "filename"))
    return os.path.join(*(os.fsdecode(unescape(part)) for part in parts))


def source_frames(module: Module, instruction: Instruction) -> Iterator[tuple[str, str | None]]:
    """The file and line of an instruction, and then of each call that it was inlined through."""
    key: str | None = instruction.metadata.get("!dbg")
    while key:
        node = module.metadata.get(key, "")
        scope = module.metadata.get(field_of(node, "scope") or "", "")
        if file := module.metadata.get(field_of(scope, "file") or ""):
            yield _path(file), field_of(node, "line")
        key = field_of(node, "inlinedAt")


def source_location(module: Module, instruction: Instruction) -> str | None:
    """`file:line` of an instruction, seen from the user's code if it was inlined from ours."""
    location = None
    for path, line in source_frames(module, instruction):
        location = f"{path}:{line}" if line not in (None, "0") else path
        if not any(part in path for part in _OWN_FILES):
            break
    return location


def is_debuggable(module: Module) -> bool:
    """Whether some of it was built with -G."""
    units = re.findall(r"!\d+", module.metadata.get("!llvm.dbg.cu", ""))
    return any("emissionKind: FullDebug" in module.metadata[unit] for unit in units)


def is_users(module: Module, function: Function) -> bool:
    """Whether a function comes from the user's own source, built with -G."""
    described = module.metadata.get(function.metadata.get("!dbg", ""), "")
    unit, file = (
        module.metadata.get(field_of(described, key) or "", "") for key in ("unit", "file")
    )
    return "FullDebug" in unit and not any(part in _path(file) for part in _OWN_FILES)


def strip_metadata(module: Module) -> None:
    """Drops line tables and every other annotation."""
    module.metadata.clear()
    for variable in module.variables.values():
        variable.metadata.clear()
    for function in module.functions.values():
        function.metadata.clear()
        for block in function.blocks:
            block.instructions = [
                each
                for each in block.instructions
                if each.op != "#dbg"
                and not each.callee_name.startswith("llvm.experimental.noalias")
            ]
            for instruction in block.instructions:
                instruction.metadata = {}


def strip_line_tables(module: Module) -> None:
    """Drops source locations, but keeps what guides optimisation, such as `#pragma unroll`."""
    for key in ("!llvm.dbg.cu", "!llvm.module.flags"):
        module.metadata.pop(key, None)
    locations = {key for key, node in module.metadata.items() if "!DILocation(" in node}
    for key, node in module.metadata.items():
        if node.startswith("distinct !{"):
            kept = (each for each in node[11:-1].split(", ") if each not in locations)
            module.metadata[key] = f"distinct !{{{', '.join(kept)}}}"
    for variable in module.variables.values():
        variable.metadata.pop("!dbg", None)
    for function in module.functions.values():
        function.metadata.pop("!dbg", None)
        for block in function.blocks:
            block.instructions = [each for each in block.instructions if each.op != "#dbg"]
            for instruction in block.instructions:
                instruction.metadata.pop("!dbg", None)
