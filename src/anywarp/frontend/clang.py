"""Finds and runs the compilers."""

from __future__ import annotations

import shlex
import subprocess
import sys
from pathlib import Path

from anywarp import installation, messages
from anywarp.errors import AnywarpError, ToolFailedError

# Device code does these things and works on a GPU, while LLVM would delete the paths that do them:
# it puns types, hands a shuffle a variable that only one lane has set, and faults on null.
FORGIVING_FLAGS = (
    "-fno-strict-aliasing",
    *("-Xclang", "-no-enable-noundef-analysis"),
    *("-ftrivial-auto-var-init=zero", "-ftrivial-auto-var-init-max-size=16"),
    "-fno-delete-null-pointer-checks",
)


def clang_command() -> list[str]:
    zig = installation.zig()
    return [str(zig), "clang", "-resource-dir", str(zig.with_name("lib"))]


def show(command: list[str]) -> None:
    print(f"#$ {shlex.join(command)}", file=sys.stderr, flush=True)


def start(command: list[str], verbose: bool, capture: bool = False) -> subprocess.Popen[bytes]:
    if verbose:
        show(command)
    elif messages.debug_level() >= 2:
        messages.note(shlex.join(command))
    try:
        return subprocess.Popen(command, stderr=subprocess.PIPE if capture else None)
    except OSError as error:
        raise AnywarpError(
            f"cannot run {command[0]}: {error.strerror}; `anywarp doctor` says what is missing"
        ) from None


def run(command: list[str], tool: str, verbose: bool = False) -> None:
    if status := start(command, verbose).wait():
        raise ToolFailedError(tool, status)


def as_argument(path: Path) -> str:
    """A path that no compiler can take for an option or a response file."""
    text = str(path)
    return f"./{text}" if text.startswith(("-", "@")) else text
