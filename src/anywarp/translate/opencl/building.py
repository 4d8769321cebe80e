"""The Makefile of a translated project, and a trial compilation of its host code."""

from __future__ import annotations

import os
import re
import shlex
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from anywarp.errors import AnywarpError
from anywarp.frontend import host_compiler
from anywarp.frontend.clang import as_argument
from anywarp.translate import files
from anywarp.translate.files import Translation

_PLAIN = re.compile(r"\w[\w./+-]*", re.A)
_ERROR = re.compile(r"^(.+?):(\d+):\d+: (?:fatal )?(error: .*|\s*required from here)$", re.M)


@dataclass(frozen=True)
class HostFile:
    place: Path
    # Paths in them are relative to the output folder.
    flags: tuple[str, ...]

    @property
    def words(self) -> list[str]:
        return [*self.flags, as_argument(self.place)]


def _recipe(words: list[str]) -> str:
    if any("\n" in word for word in words):
        raise AnywarpError(f"a Makefile cannot hold the line break in {shlex.join(words)!r}")
    return shlex.join(words).replace("$", "$$")


def makefile(units: list[HostFile], shared: list[Path], is_program: bool) -> str:
    """`shared` are the headers and kernels, on all of which every object depends."""

    def needs(places: list[Path]) -> str:
        # Make cannot name every file. What depends on such a one is always built.
        return " ".join(
            dict.fromkeys(str(p) if _PLAIN.fullmatch(str(p)) else "always" for p in places)
        )

    stems = [re.sub(r"[^\w]", "_", str(each.place), flags=re.A) for each in units]
    objects = [
        f"objects/{stem}{index or ''}.o"
        for at, stem in enumerate(stems)
        for index in [stems[:at].count(stem)]
    ]
    goal, recipe = "main", "$(CXX) $(CXXFLAGS) $^ -o $@ $(LDFLAGS) $(LDLIBS)"
    if not is_program:
        goal, recipe = "libmain.a", "$(AR) rcs $@ $^"
    rules = "".join(
        f"{name}: {needs([unit.place])} $(SHARED)\n\t@mkdir -p objects\n"
        f"\t$(CXX) $(CXXFLAGS) -c {_recipe(unit.words)} -o $@\n\n"
        for name, unit in zip(objects, units, strict=True)
    )
    return (
        "CXXFLAGS ?= -O2\nLDLIBS ?= -l:libOpenCL.so.1 -pthread\n"
        f"SHARED = {needs(shared)}\n\n{goal}: {' '.join(objects)}\n\t{recipe}\n\n{rules}"
        f"clean:\n\trm -rf {goal} objects\n\n.PHONY: always clean\n"
    )


def host_errors(translation: Translation, units: list[HostFile]) -> Iterator[tuple[Path, int, str]]:
    """The place, line and text of each error that g++ finds."""
    with tempfile.TemporaryDirectory(prefix="anywarp-") as folder:
        files.write(translation, Path(folder), force=False)
        for unit in units:
            command = [host_compiler.DEFAULT, "-fsyntax-only", "-w", "-fmax-errors=10", *unit.words]
            result = subprocess.run(
                command, cwd=folder, capture_output=True, text=True, errors="replace",
                env=os.environ | {"LC_ALL": "C"}, check=False,
            )  # fmt: skip
            found = [
                (Path(os.path.normpath(n)), int(line), text)
                for n, line, text in _ERROR.findall(result.stderr)
            ]
            first = next(
                (text for _, _, text in found if text.startswith("error")), result.stderr.strip()
            )
            own = [
                each
                for each in found
                if each[0] in translation.outputs and translation.outputs[each[0]].origin
            ]
            if result.returncode:
                for place, line, text in own or [(unit.place, 1, first)]:
                    yield (
                        place,
                        line,
                        (text if text.startswith("error") else first).removeprefix("error: "),
                    )
