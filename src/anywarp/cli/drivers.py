"""anywarp-nvcc and anywarp-hipcc."""

from __future__ import annotations

import sys

from anywarp import __version__
from anywarp.cli import reporting_errors
from anywarp.frontend.build import build
from anywarp.frontend.flags import parse_flags


def _drive(words: list[str], hip: bool) -> int:
    options = parse_flags(words, hip)
    if options.show_version:
        print(f"anywarp-{'hipcc' if hip else 'nvcc'} {__version__}")
    else:
        build(options)
    return 0


def nvcc() -> int:
    return reporting_errors(lambda: _drive(sys.argv[1:], hip=False))


def hipcc() -> int:
    return reporting_errors(lambda: _drive(sys.argv[1:], hip=True))
