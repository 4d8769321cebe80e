"""nvcc accepts `%laneid` in an asm statement, where Clang insists on `%%laneid`. The files that
Clang rejects for this are compiled from corrected copies, under their own names."""

from __future__ import annotations

import os
import re
from pathlib import Path

_PLACE = re.compile(rb"^(?:\x1b\[\d+m)*(\S.*?):\d+:\d+: ", re.M)
_TEXT = re.compile(
    rb"\b(?:__)?asm(?:__)?[\s\\]*(?:(?:__)?volatile(?:__)?[\s\\]*)?\("
    rb'(?:[\s\\]|//[^\n]*+|/\*.*?\*/|R"(\w*)\(.*?\)\1"|"(?:[^"\\]|\\.)*+"|[\w#]|\([\w\s#,]*\))*+:',
    re.S,
)


def _doubled(statement: re.Match[bytes]) -> bytes:
    return re.sub(rb"%%|%(?=[A-Za-z_])", b"%%", statement[0])


def mend_percent_signs(passes: list[list[str]], report: bytes, folder: Path) -> bool:
    """Returns whether the passes have changed, and are worth running again."""
    if b"invalid % escape in inline assembly" not in report:
        return False
    changed = False
    for name in map(os.fsdecode, dict.fromkeys(_PLACE.findall(report))):
        if not os.path.isfile(name) or any(word.startswith(f"{name};") for word in passes[0]):
            continue
        text = Path(name).read_bytes()
        if (mended := _TEXT.sub(_doubled, text)) != text and ";" not in name:
            copy = folder / f"mended{len(passes[0])}"
            copy.write_bytes(mended)
            for command in passes:
                command += ["-Xclang", "-remap-file", "-Xclang", f"{name};{copy}"]
            changed = True
    return changed
