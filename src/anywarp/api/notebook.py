"""The %%cuda cell magic. Enable it with `%load_ext anywarp`."""

from __future__ import annotations

import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from anywarp.api.modules import compile
from anywarp.errors import AnywarpError

_MAIN = re.compile(r"^\s*(int|auto)\s+main\s*\(", re.M)


def _run_program(words: list[str], cell: str) -> None:
    command = "check" if "--check" in words else "run"
    with tempfile.TemporaryDirectory(prefix="anywarp-") as folder:
        source = Path(folder, "cell.cu")
        source.write_text(cell, encoding="utf-8")
        given = [word for word in words if word != "--check"]
        with subprocess.Popen(
            [sys.executable, "-m", "anywarp", command, "-I.", str(source), *given],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
        ) as program:
            for line in program.stdout or ():
                sys.stdout.write(line)
    if program.returncode:
        raise AnywarpError(f"the cell ended with exit code {program.returncode}")


def load_ipython_extension(shell: Any) -> None:
    def cuda(line: str, cell: str) -> None:
        """%%cuda [NAME] [compiler flags]

        A cell with main() is built and run; it also takes --check, --device D and -- ARGS.
        In any other, the kernels become Python variables, and the module becomes NAME.
        """
        words = shlex.split(line)
        if _MAIN.search(cell):
            return _run_program(words, cell)
        name = words.pop(0) if words and words[0].isidentifier() else ""
        module = compile(cell + "\n", words, name="cell.cu")
        kernels = list(module)
        unique = (each for each in kernels if each.isidentifier() and kernels.count(each) == 1)
        shell.push({each: module[each] for each in unique} | ({name: module} if name else {}))

    shell.register_magic_function(cuda, "cell")
