"""anywarp package"""

from __future__ import annotations

import platform
import tempfile
from pathlib import Path

from anywarp import installation
from anywarp.cli.arguments import Parser
from anywarp.cli.run import read_flags
from anywarp.errors import AnywarpError
from anywarp.frontend.options import Options
from anywarp.packaging.binaries import gather
from anywarp.packaging.cross import HOST_TARGETS, Toolchain
from anywarp.packaging.folder import check_output, choose_codes, write_folder
from anywarp.targets import TARGETS

_USAGE = """anywarp package EXE [LIBRARY...] [--for TARGETS] -o DIR
       anywarp package --host-target TRIPLE [compiler flags] FILE... [--for TARGETS] -o DIR"""


def _parser() -> Parser:
    parser = Parser("package", _USAGE)
    add = parser.add_argument
    add("--for", dest="targets", default="cpu",
        help=f"a list from {', '.join(TARGETS)}; T:MODEL names a processor")  # fmt: skip
    add("--host-target", metavar="TRIPLE", help=f"build sources for {' or '.join(HOST_TARGETS)}")
    add("--keep-going", action="store_true", help="package even if some kernels do not compile")
    add("-o", dest="output", metavar="DIR", type=Path, required=True, help="the folder to make")
    return parser


def _built_files(words: list[str]) -> list[Path]:
    if not words:
        raise AnywarpError("no program to package; see `anywarp package --help`")
    if flag := next((word for word in words if word.startswith("-")), None):
        raise AnywarpError(f"unknown option '{flag}'; compiler flags need --host-target")
    return [Path(word) for word in words]


def _cross_options(words: list[str]) -> Options:
    options = read_flags(words)
    if not options.sources:
        raise AnywarpError("--host-target builds from source files, and none was given")
    if options.compile_only or options.output:
        raise AnywarpError("`anywarp package` links, and writes only the folder that -o names")
    options.optimization = options.optimization or "2"
    return options


def main(words: list[str]) -> int:
    chosen, rest = _parser().parse_with_flags(words)
    check_output(chosen.output)
    toolchain = Toolchain(chosen.host_target) if chosen.host_target is not None else None
    codes = choose_codes(
        chosen.targets, toolchain.architecture if toolchain else platform.machine()
    )
    with tempfile.TemporaryDirectory(prefix="anywarp-") as spare:
        if toolchain:
            options = _cross_options(rest)
            runtime = toolchain.runtime(Path(spare))
            program = Path(tempfile.mkdtemp(dir=spare), options.sources[0].path.stem)
            toolchain.build_program(options, runtime, program)
            given = (each for each in options.inputs if isinstance(each, Path))
            files = [program, *(each for each in given if ".so" in each.suffixes)]
        else:
            runtime, files = installation.RUNTIME, _built_files(rest)
        write_folder(gather(files), runtime, codes, chosen.output, chosen.keep_going)
    return 0
