"""anywarp translate"""

from __future__ import annotations

import argparse
import importlib.util
import sys
from pathlib import Path

from anywarp import messages
from anywarp.cli.arguments import Parser
from anywarp.errors import AnywarpError
from anywarp.translate import files, rename, report


def _parser() -> Parser:
    usage = "anywarp translate (--to LANGUAGE (-o DIR | --diff) | --report) [options] PATH..."
    parser = Parser("translate", usage)
    add = parser.add_argument
    add("paths", nargs="+", type=Path, metavar="PATH",
        help="a source file, a folder, or for opencl a compile_commands.json")  # fmt: skip
    add("--to", dest="target", choices=("hip", "cuda", "opencl"))
    add("-o", dest="output", type=Path, metavar="DIR", help="the folder to write to")
    add("--force", action="store_true", help="overwrite files that exist there")
    add("--diff", action="store_true", help="show the changes, and write nothing")
    add("--report", action="store_true", help="list what the code uses, and what supports that")
    for flag, value in (("-I", "FOLDER"), ("-D", "MACRO"), ("-U", "MACRO"), ("-std", "STANDARD")):
        add(flag, dest="flags", action="append", default=[], metavar=value,
            type=flag.__add__, help="as for nvcc; opencl needs what the build does")  # fmt: skip
    return parser


def _to_opencl(chosen: argparse.Namespace) -> files.Translation:
    if importlib.util.find_spec("clang") is None:
        raise AnywarpError("--to opencl needs libclang; run: pip install 'anywarp[opencl]'")
    from anywarp.translate.opencl import project, units

    given = [path for path in chosen.paths if path.suffix == ".json"]
    paths = [path for path in chosen.paths if path not in given]
    found = (path / units.DATABASE for path in paths if (path / units.DATABASE).is_file())
    inputs = files.find_inputs(paths, chosen.output) if paths else []
    database = next(iter([*given, *found]), None)
    return project.translate(inputs, database and files.absolute(database), chosen.flags)


def main(words: list[str]) -> int:
    parser = _parser()
    chosen = parser.parse_intermixed_args(words)
    if chosen.report:
        if chosen.target or chosen.output or chosen.diff:
            parser.error("--report takes only paths")
        print(report.page(files.find_inputs(chosen.paths, None)), end="")
        return 0
    if not chosen.target:
        parser.error("give --to, or --report")
    if not chosen.output and not chosen.diff:
        parser.error("give -o DIR, or --diff")
    if chosen.target == "opencl":
        translation = _to_opencl(chosen)
    else:
        translation = rename.translate(
            files.find_inputs(chosen.paths, chosen.output), chosen.target
        )
    if chosen.diff:
        sys.stdout.buffer.writelines(files.difference(translation))
        sys.stdout.flush()
    else:
        files.write(translation, chosen.output, chosen.force)
    for warning in sorted(set(translation.warnings)):
        messages.warning(str(warning))
    for problem in sorted(set(translation.problems)):
        messages.error(str(problem))
    return 1 if translation.problems else 0
