"""anywarp devices"""

from __future__ import annotations

import ctypes

from anywarp import installation
from anywarp.cli.arguments import Parser


def list_devices() -> list[tuple[str, str]]:
    """Each device's selector and description, as the runtime itself finds them."""
    query = ctypes.CDLL(str(installation.RUNTIME)).anywarpListDevices
    query.restype = ctypes.c_char_p
    rows = (line.partition("\t") for line in query().decode(errors="replace").splitlines())
    return [(selector, description) for selector, _, description in rows]


def main(words: list[str]) -> int:
    Parser("devices").parse_args(words)
    devices = list_devices()
    for selector, description in devices:
        print(f"{selector:15}{description}")
    return 0 if devices else 1
