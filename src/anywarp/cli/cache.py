"""anywarp cache"""

from __future__ import annotations

from anywarp import cache, installation
from anywarp.cli.arguments import Parser


def main(words: list[str]) -> int:
    parser = Parser("cache")
    parser.add_argument("action", nargs="?", choices=("info", "dir", "clear"), default="info")
    action = parser.parse_args(words).action
    if action != "clear":
        print(installation.cache_folder())
    if action == "dir":
        return 0
    for name in cache.PARTS:
        entries = cache.entries(name)
        if action == "clear":
            for entry in entries:
                entry.remove()
        else:
            size = sum(entry.size for entry in entries)
            print(f"  {name}: {len(entries)} entries, {size / 2**20:.1f} MiB")
    if action == "info":
        print(f"  limit: {cache.size_limit() >> 20} MiB")
    return 0
