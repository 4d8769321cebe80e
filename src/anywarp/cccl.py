"""Thrust, CUB and libcu++ are NVIDIA's own headers, from the package cuda-cccl. Ours come first
on the include path, and a few of them wrap one of these."""

from __future__ import annotations

import re
import sys
from pathlib import Path

from anywarp.errors import AnywarpError

_MISSING = re.compile(rb"'((?:thrust|cub|cuda|nv)/[^']+)' file not found")


def include_folders() -> list[Path]:
    """Empty if the package is not installed. Importing it would load NVIDIA's Python stack."""
    folders = (Path(each, "cuda/cccl/headers/include").absolute() for each in sys.path if each)
    return [each for each in folders if each.is_dir()][:1]


def explain_missing_header(report: bytes) -> None:
    if (found := _MISSING.search(report)) and not include_folders():
        raise AnywarpError(
            f"{found[1].decode(errors='replace')} is part of Thrust, CUB or libcu++; "
            "run: pip install 'anywarp[libraries]'"
        )
