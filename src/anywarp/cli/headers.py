"""anywarp headers"""

from __future__ import annotations

import shlex
from pathlib import Path

from anywarp import cache, installation
from anywarp.cli.arguments import Parser
from anywarp.errors import AnywarpError
from anywarp.translate import files, headers


def _cached(tree: files.Translation) -> Path:
    if not (part := cache.part("portability")):
        raise AnywarpError("the cache cannot hold the headers; give -o DIR")
    folder = part / installation.build_id()
    wanted = {folder / place: output.data for place, output in tree.outputs.items()}
    if not all(path.is_file() and path.read_bytes() == data for path, data in wanted.items()):
        files.write(tree, folder, force=True)
    return folder


def main(words: list[str]) -> int:
    parser = Parser("headers", "anywarp headers [-o DIR] [--flags --from LANGUAGE --to LANGUAGE]")
    add = parser.add_argument
    add("-o", dest="output", type=Path, metavar="DIR", help="the folder of the headers")
    add("--force", action="store_true", help="overwrite files that exist there")
    add("--flags", action="store_true",
        help="print the compiler's flags; without -o, for a copy in the cache")  # fmt: skip
    add("--from", dest="source", choices=("cuda", "hip", "gpu"), help="the program's names")
    add("--to", dest="target", choices=("cuda", "hip"), help="the compiler's")
    chosen = parser.parse_args(words)
    if chosen.flags and not (chosen.source and chosen.target):
        parser.error("--flags needs --from and --to")
    if not chosen.flags and not chosen.output:
        parser.error("give -o DIR, or --flags")
    folder, tree = chosen.output, headers.tree()
    if not folder:
        folder = _cached(tree)
    elif chosen.force or not (chosen.flags and all((folder / p).exists() for p in tree.outputs)):
        files.write(tree, folder, chosen.force)
    if chosen.flags:
        print(shlex.join(headers.flags(folder.absolute(), chosen.source, chosen.target)))
    return 0
