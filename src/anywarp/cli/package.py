"""anywarp package"""

from __future__ import annotations

import platform
import tempfile
from pathlib import Path

from anywarp import installation
from anywarp.cli.arguments import Parser
from anywarp.cli.run import read_flags
from anywarp.errors import AnywarpError
from anywarp.frontend import elf
from anywarp.frontend.cross import HOST_TARGETS, Toolchain
from anywarp.frontend.driver import drive
from anywarp.frontend.options import Goal
from anywarp.packaging.binaries import Binary, gather
from anywarp.packaging.folder import PACKAGED_TARGETS, check_output, choose_codes, write_folder

_USAGE = """anywarp package EXE [LIBRARY...] [--for TARGETS] -o DIR
       anywarp package [--host-target TRIPLE] [compiler flags] SOURCE... [--for TARGETS] -o DIR"""
_UNFINISHED = ".cu .hip .c .cpp .cc .cxx .C .c++ .o .a".split()


def _parser() -> Parser:
    parser = Parser("package", _USAGE)
    add = parser.add_argument
    add("--for", dest="targets", default="cpu",
        help=f"a list from {', '.join(PACKAGED_TARGETS)} (default: cpu); "
             "T:MODEL names a processor")  # fmt: skip
    add("--host-target", metavar="TRIPLE", help=f"build for {' or '.join(HOST_TARGETS)}")
    add("--keep-going", action="store_true", help="package even if some kernels do not compile")
    add("-o", dest="output", metavar="DIR", type=Path, required=True, help="the folder to make")
    return parser


def _is_built_already(words: list[str]) -> bool:
    """Whether the words name a finished program, rather than what to build one from."""
    has_flags = any(word.startswith("-") for word in words)
    return not has_flags and not any(Path(word).suffix in _UNFINISHED for word in words)


def _build(words: list[str], host_target: str, spare: Path) -> list[Path]:
    """The program, and the shared libraries that it was linked with by their paths."""
    options = read_flags(words)
    given = [each for each in options.inputs if isinstance(each, Path)]
    if not options.files:
        raise AnywarpError("no input files")
    if options.goal is not Goal.PROGRAM or options.dry_run or options.output:
        raise AnywarpError("`anywarp package` links, and writes only the folder that -o names")
    options.host_target, options.optimization = host_target, options.optimization or "2"
    options.output = Path(tempfile.mkdtemp(dir=spare), options.files[0].stem)
    drive(options)
    return [options.output, *(each for each in given if ".so" in each.suffixes)]


def _toolchain_of(program: Binary, asked: Toolchain | None) -> Toolchain | None:
    """None for a program of this machine's own."""
    machine = elf.machine(program.image)
    if asked and HOST_TARGETS[asked.triple] != machine:
        raise AnywarpError(
            f"{program.path} was not built for {asked.triple}; give its sources, or build it "
            f"with anywarp-nvcc --host-target {asked.triple}"
        )
    if asked or machine == elf.machine(installation.RUNTIME.read_bytes()):
        return asked
    return next((Toolchain(name) for name, each in HOST_TARGETS.items() if each == machine), None)


def main(words: list[str]) -> int:
    chosen, rest = _parser().parse_with_flags(words)
    if not rest:
        raise AnywarpError("no program to package; see `anywarp package --help`")
    check_output(chosen.output)
    asked = Toolchain(chosen.host_target) if chosen.host_target is not None else None
    with tempfile.TemporaryDirectory(prefix="anywarp-") as spare:
        if _is_built_already(rest):
            binaries = gather([Path(word) for word in rest])
        else:
            binaries = gather(_build(rest, chosen.host_target or "", Path(spare)))
        toolchain = _toolchain_of(binaries[0], asked)
        architecture = toolchain.architecture if toolchain else platform.machine()
        codes = choose_codes(chosen.targets, architecture)
        runtime = toolchain.runtime(Path(spare)) if toolchain else installation.RUNTIME
        write_folder(binaries, runtime, codes, chosen.output, chosen.keep_going)
    return 0
