"""anywarp devices"""

from __future__ import annotations

from anywarp.cli.arguments import Parser
from anywarp.runtime import list_devices


def main(words: list[str]) -> int:
    Parser("devices").parse_args(words)
    devices = list_devices()
    for selector, description in devices:
        print(f"{selector:15}{description}")
    return 0 if devices else 1
