"""anywarp emit"""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from anywarp.cli.arguments import Parser
from anywarp.cli.run import read_flags
from anywarp.errors import AnywarpError
from anywarp.frontend.compiler import compile_device_code
from anywarp.frontend.options import Options
from anywarp.ir.printer import to_text
from anywarp.jit.channel import DEEPEST_RECURSION
from anywarp.jit.lone_passes import pass_names, run_on_text
from anywarp.jit.program import Program
from anywarp.passes.base import Runner, StoppedAfterPass
from anywarp.passes.specialize import parse_block_shape
from anywarp.symbols import demangle
from anywarp.targets import TARGETS, find_target
from anywarp.targets.base import Specialization


def _parser() -> Parser:
    parser = Parser("emit", "anywarp emit [--target T] [options] [compiler flags] FILE [-o OUT]")
    add = parser.add_argument
    add("--target", default="cpu", help=f"{', '.join(TARGETS)}; T:MODEL names a processor")
    add("--block", help="specialise for a block shape such as 256 or 16x16")
    add("--arguments", default="", metavar="I=VALUE,J%16",
        help="specialise for the value or alignment of parameters, counted from 0")  # fmt: skip
    add("--kernel", default="", help="only the kernels whose name contains this")
    add("--after", metavar="PASS", help="write the IR as this pass leaves it")
    add("--pass", dest="passes", action="append", metavar="PASS[:KEY=VALUE,...]",
        help="run only this pass, on a file of textual IR; may be repeated")  # fmt: skip
    add("--list-passes", action="store_true", help="name every pass")
    add("-o", dest="output", type=Path, help="the file to write, instead of stdout")
    return parser


def _emit_kernels(chosen: argparse.Namespace, options: Options) -> bytes:
    target = find_target(*chosen.target.split(":", 1))
    block = parse_block_shape(chosen.block) if chosen.block else None
    variant = Specialization(block, chosen.arguments)
    runner = Runner(chosen.after, verifies=True)
    try:
        program = Program([compile_device_code(options.sources[0], options)], runner)
    except StoppedAfterPass as stop:
        return to_text(stop.module).encode()
    names = [name for name in program.kernel_names if chosen.kernel in demangle(name)]
    if chosen.kernel and not names:
        raise AnywarpError(f"no kernel's name contains '{chosen.kernel}'")
    listings = []
    for name in names:
        try:
            listings.append(target.listing(program.cut(name, target.capabilities), variant, runner))
        except StoppedAfterPass as stop:
            listings.append(to_text(stop.module).encode())
    if chosen.after and names and chosen.after not in runner.ran:
        ran = ", ".join(dict.fromkeys(runner.ran))
        raise AnywarpError(f"the pass '{chosen.after}' did not run; these did: {ran}")
    if chosen.after:
        return b"\n".join(listings)
    if (readable := target.readable(listings)) is not None:
        if not chosen.output or chosen.output.suffix == ".s":
            return readable
        if chosen.output.is_file() or not chosen.output.exists():
            Path(f"{chosen.output}.s").write_bytes(readable)
    return target.combine(listings)


def main(words: list[str]) -> int:
    chosen, flags = _parser().parse_with_flags(words)
    sys.setrecursionlimit(DEEPEST_RECURSION)
    if chosen.list_passes:
        print("\n".join(pass_names()))
        return 0
    options = Options() if chosen.passes else read_flags(flags)
    files = (
        flags if chosen.passes else [s.path for s in options.sources if s.language.has_device_code]
    )
    if len(files) != 1:
        raise AnywarpError("emit takes one file of device code, or with --pass one file of IR")
    if chosen.output and chosen.output.exists() and chosen.output.samefile(files[0]):
        raise AnywarpError(f"the output {chosen.output} would overwrite the input")
    if chosen.passes:
        result = run_on_text(Path(files[0]).read_text(errors="replace"), chosen.passes).encode()
    else:
        result = _emit_kernels(chosen, options)
    if chosen.output:
        chosen.output.write_bytes(result)
    elif sys.stdout.isatty() and b"\0" in result:
        raise AnywarpError(f"the code for {chosen.target} is binary; give -o FILE, or a pipe")
    else:
        sys.stdout.buffer.write(result)
    return 0
