"""anywarp cache"""

from __future__ import annotations

import shutil

from anywarp import installation
from anywarp.cli.arguments import Parser

# Only these are ours: the folder may be one that the user keeps other things in.
_PARTS = ("builds", "headers", "kernels")


def main(words: list[str]) -> int:
    parser = Parser("cache")
    parser.add_argument("action", nargs="?", choices=("info", "dir", "clear"), default="info")
    action, folder = parser.parse_args(words).action, installation.cache_folder()
    if action != "clear":
        print(folder)
    for part in (folder / name for name in _PARTS):
        if action == "info":
            sizes = [path.stat().st_size for path in part.rglob("*") if path.is_file()]
            print(f"  {part.name}: {len(sizes)} files, {sum(sizes) / 2**20:.1f} MiB")
        elif action == "clear" and part.exists():
            shutil.rmtree(part)
    return 0
