"""anywarp run"""

from __future__ import annotations

import argparse
import ctypes
import os
import re
import signal
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from anywarp import installation
from anywarp.cli.arguments import DEVICE_HELP, Parser
from anywarp.errors import AnywarpError, ToolFailedError
from anywarp.frontend import elf
from anywarp.frontend.build import build_cached
from anywarp.frontend.flags import StrayWordError, parse_flags
from anywarp.frontend.options import Language, Options, Source

_INCLUDES_HIP = re.compile(rb'^\s*#\s*include\s*[<"]hip/hip_runtime\.h', re.M)


def _is_executable(word: str) -> bool:
    path = Path(word)
    if {".o", ".so"}.intersection(path.suffixes) or not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(4) == elf.MAGIC


def read_flags(words: list[str]) -> Options:
    """Flags as nvcc reads them, but a file that includes HIP's runtime is HIP whatever its name."""

    def classified(source: Source) -> Source:
        is_hip = source.language not in (Language.C, Language.SYCL) and _INCLUDES_HIP.search(
            source.path.read_bytes()
        )
        return Source(source.path, Language.HIP) if is_hip else source

    options = parse_flags(words)
    options.inputs = [classified(e) if isinstance(e, Source) else e for e in options.inputs]
    return options


def _executable(words: list[str], spare: Path, own_flags: Sequence[str]) -> tuple[Path, str]:
    """The file to run, and the name that it should see as its own."""
    if words and _is_executable(words[0]):
        if words[1:]:
            raise AnywarpError(f"{words[0]} is already built; put its arguments after --")
        return Path(words[0]).absolute(), words[0]
    try:
        options = read_flags([*own_flags, *words])
    except StrayWordError as error:
        raise AnywarpError(f"{error} (the program's own arguments go after --)") from None
    if not options.files:
        raise AnywarpError("no input files; see `anywarp run --help`")
    if options.output or options.compile_only:
        raise AnywarpError("`anywarp run` keeps no output; use anywarp-nvcc for -o and -c")
    if options.host_target:
        raise AnywarpError("--host-target builds for another machine; use `anywarp package`")
    options.optimization = options.optimization or "2"
    return build_cached(options, spare), str(options.files[0].with_suffix(""))


def _environment(device: str | None) -> dict[str, str]:
    # LD_LIBRARY_PATH outranks the RUNPATH that another installation may have left in the file.
    search = [str(installation.LIBRARIES), *filter(None, [os.environ.get("LD_LIBRARY_PATH")])]
    environment = os.environ | {"LD_LIBRARY_PATH": ":".join(search)}
    environment.setdefault("ANYWARP_PYTHON", sys.executable)
    return environment | ({"ANYWARP_DEVICE": device} if device else {})


def _device_works(selector: str) -> bool:
    """The runtime says why not. A program might ignore its error code, and exit with zero."""
    os.environ["ANYWARP_DEVICE"] = selector
    runtime = ctypes.CDLL(str(installation.RUNTIME))
    return not runtime.cudaGetDeviceCount(ctypes.byref(ctypes.c_int()))


@dataclass
class Invocation:
    """What `run`, `check` and `profile` all take."""

    chosen: argparse.Namespace
    flags: list[str]
    arguments: list[str]

    @staticmethod
    def parse(parser: Parser, words: list[str], device_help: str = DEVICE_HELP) -> Invocation:
        parser.add_argument("--device", help=device_help)
        parser.epilog = (
            "A FILE is a source, an object, a library, or one executable that anywarp built. "
            "The compiler's flags are those of `anywarp-nvcc --help`. ARGS go to the program."
        )
        end = words.index("--") if "--" in words else len(words)
        return Invocation(*parser.parse_with_flags(words[:end]), words[end + 1 :])

    def environment(self) -> dict[str, str]:
        environment = _environment(self.chosen.device)
        if (selector := environment.get("ANYWARP_DEVICE")) and not _device_works(selector):
            raise ToolFailedError("the runtime", 1)
        return environment

    def build(self, spare: Path, *own_flags: str) -> tuple[Path, list[str]]:
        """The file to run, and its command line."""
        program, name = _executable(self.flags, spare, own_flags)
        return program, [name, *self.arguments]


def run_to_end(
    program: Path, command: list[str], environment: dict[str, str], stdout: TextIO | None = None
) -> int:
    """The exit code, as a shell would give it. Signals are the program's to handle."""
    with subprocess.Popen(command, executable=program, env=environment, stdout=stdout) as child:
        # A terminal sends its interrupt to the program as well.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGTERM, lambda number, _: child.send_signal(number))
    return child.returncode if child.returncode >= 0 else 128 - child.returncode


def main(words: list[str]) -> int:
    parser = Parser("run", "anywarp run [--device D] [compiler flags] FILE... [-- ARGS]")
    invocation = Invocation.parse(parser, words)
    environment = invocation.environment()
    with tempfile.TemporaryDirectory(prefix="anywarp-") as spare:
        program, command = invocation.build(Path(spare))
        if program.is_relative_to(spare):
            return run_to_end(program, command, environment)
    # Python ignores these, and a program would inherit that.
    for ignored in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored, signal.SIG_DFL)
    os.execve(program, command, environment)
