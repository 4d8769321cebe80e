"""What Clang must learn from the host's own compiler to stand in for it."""

from __future__ import annotations

import os
import re
import subprocess
from functools import cache
from pathlib import Path

from anywarp.errors import AnywarpError

DEFAULT = "g++"
_SEARCH_LIST = re.compile(r"<\.\.\.> search starts here:\n(.*)End of search list", re.S)
_COMPILERS_OWN = re.compile(r"/(gcc|clang|c\+\+)/|^/usr(/local)?/include(/[\w-]+-linux-gnu)?$")


def _ask(compiler: str, *words: str) -> subprocess.CompletedProcess[str]:
    environment = os.environ | {"LC_ALL": "C"}
    try:
        return subprocess.run(
            [compiler, *words], capture_output=True, text=True, env=environment, check=False
        )
    except OSError as error:
        raise AnywarpError(f"cannot run the host compiler {compiler}: {error.strerror}") from None


def search_list(report: str) -> list[str]:
    """The include folders in what a compiler says under -v."""
    found = _SEARCH_LIST.search(report)
    return [line.strip() for line in (found[1].splitlines() if found else ())]


@cache
def added_include_folders(compiler: str) -> list[str]:
    """The folders that a wrapper such as mpicxx searches, beyond a plain compiler's."""
    if compiler == DEFAULT:
        return []
    folders = search_list(_ask(compiler, "-E", "-v", "-x", "c++", os.devnull).stderr)
    return [folder for folder in folders if not _COMPILERS_OWN.search(folder)]


@cache
def openmp_header() -> Path | None:
    try:
        header = Path(_ask(DEFAULT, "-print-file-name=include/omp.h").stdout.strip())
    except AnywarpError:
        return None
    return header if header.is_absolute() else None


def accepts(compiler: str, flag: str) -> bool:
    return _ask(compiler, flag, "-fsyntax-only", "-x", "c++", os.devnull).returncode == 0
