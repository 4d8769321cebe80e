"""The numerical libraries in native/libraries, as linking and packaging see them."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterable
from pathlib import Path

from anywarp import installation
from anywarp.errors import AnywarpError

_OPENBLAS = "scipy_openblas32/lib/libscipy_openblas.so"
_FUNCTION = re.compile(r"(cu|hip)(blas|fft|rand|sparse|solver)[A-Z]")


def installed() -> list[Path]:
    return sorted(installation.LIBRARIES.glob("libanywarp_*.so.1"))


def link_flags() -> list[str]:
    """A program depends only on those that it calls, whichever -l flags it was given."""
    return ["-Wl,--push-state,--as-needed", *map(str, installed()), "-Wl,--pop-state"]


def refuse_for_another_processor(symbols: Iterable[str]) -> None:
    symbols = list(symbols)
    if any(name.startswith(("_ZN4sycl", "_ZNK4sycl")) for name in symbols):
        raise AnywarpError("SYCL is not supported with --host-target")
    if name := min(filter(_FUNCTION.match, symbols), default=None):
        raise AnywarpError(f"the numerical libraries are not supported with --host-target: {name}")


def opened_by(name: str, image: bytes) -> list[Path]:
    """The files of Python packages that one of our libraries opens as it runs."""
    if not name.startswith("libanywarp_") or _OPENBLAS.encode() not in image:
        return []
    found = [path for each in sys.path if each and (path := Path(each, _OPENBLAS)).is_file()]
    if not found:
        raise AnywarpError(f"{name} needs OpenBLAS; run: pip install 'anywarp[libraries]'")
    return found[:1]
