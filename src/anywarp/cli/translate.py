"""anywarp translate"""

from __future__ import annotations

import sys
from pathlib import Path

from anywarp import messages
from anywarp.cli.arguments import Parser
from anywarp.translate import files, rename


def _parser() -> Parser:
    parser = Parser("translate", "anywarp translate --to LANGUAGE PATH... (-o DIR | --diff)")
    add = parser.add_argument
    add("paths", nargs="+", type=Path, metavar="PATH", help="a source file, or a project's folder")
    add("--to", dest="target", choices=("hip", "cuda"))
    add("-o", dest="output", type=Path, metavar="DIR", help="the folder to write to")
    add("--force", action="store_true", help="overwrite files that exist there")
    add("--diff", action="store_true", help="show the changes, and write nothing")
    return parser


def main(words: list[str]) -> int:
    parser = _parser()
    chosen = parser.parse_intermixed_args(words)
    if not chosen.target:
        parser.error("give --to")
    if not chosen.output and not chosen.diff:
        parser.error("give -o DIR, or --diff")
    translation = rename.translate(files.find_inputs(chosen.paths, chosen.output), chosen.target)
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
