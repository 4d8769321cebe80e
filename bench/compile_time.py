"""The CPU time that it takes to compile a file to an object, beside plain Clang and nvcc."""

from __future__ import annotations

import os
import resource
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from anywarp.errors import AnywarpError
from anywarp.frontend import commands, precompiled
from anywarp.frontend.flags import parse_flags
from bench import build
from bench.suite import FOLDER

PROGRAMS = (FOLDER.parent / "examples" / "saxpy.cu", FOLDER / "programs" / "expressions.cu")
_DRIVER = (sys.executable, "-c", "from anywarp.cli.drivers import nvcc; raise SystemExit(nvcc())")
_ROUNDS = 5


def _cpu_seconds(command: Sequence[str | Path]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    build.output_of(command)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def _contenders(program: Path, scratch: Path, arch: str) -> dict[str, list[str]]:
    options = parse_flags(["-O2", str(program)])
    host = commands.host_pass(options.sources[0], options)
    precompiled.with_header(host, options.sources[0], options)
    found = {
        "single pass": [*_DRIVER, "-O2", "--single-pass", str(program)],
        "two passes": [*_DRIVER, "-O2", "--two-pass", str(program)],
        "host Clang": host,
        "host Clang, precompiled": precompiled.with_header(host, options.sources[0], options),
    }
    if shutil.which("nvcc"):
        found["nvcc"] = ["nvcc", "-O2", "-std=c++17", f"-arch={arch}", str(program)]
    return {name: [*words, "-c", "-o", str(scratch / "a.o")] for name, words in found.items()}


def report(scratch: Path, arch: str, tiny: bool) -> None:
    os.environ["ANYWARP_CACHE_DIR"] = str(scratch / "cache")
    # An installation has its Python files compiled.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ["PYTHONPYCACHEPREFIX"] = str(scratch / "bytecode")
    print("| program | compiler | CPU time | over host Clang | nvcc over it |")
    print("|---|---|--:|--:|--:|")
    for program in PROGRAMS[:1] if tiny else PROGRAMS:
        contenders = _contenders(program, scratch, arch)
        # The first two rounds make the precompiled headers.
        rounds = [
            {name: _cpu_seconds(command) for name, command in contenders.items()}
            for _ in range(1 if tiny else 2 + _ROUNDS)
        ]
        single = contenders["single pass"]
        if "two passes" in build.output_of(["sh", "-c", '"$@" 2>&1', "sh", *single]):
            raise AnywarpError(f"{program.name} does not take the single pass")
        best = {name: min(each[name] for each in rounds[-_ROUNDS:]) for name in contenders}
        for name, seconds in best.items():
            ratio = f"{best['nvcc'] / seconds:.2f}" if "nvcc" in best else "not installed"
            cells = (f"{seconds:.2f} s", f"{seconds / best['host Clang']:.2f}", ratio)
            print(f"| {program.name} | {name} | {' | '.join(cells)} |", flush=True)
