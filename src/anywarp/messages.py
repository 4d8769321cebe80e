"""What anywarp says on stderr."""

from __future__ import annotations

import os
import sys


def error(text: str) -> None:
    print(f"anywarp: error: {text}", file=sys.stderr, flush=True)


def warning(text: str) -> None:
    print(f"anywarp: warning: {text}", file=sys.stderr, flush=True)


def note(text: str) -> None:
    print(f"anywarp: note: {text}", file=sys.stderr, flush=True)


def debug_level() -> int:
    level = os.environ.get("ANYWARP_DEBUG", "")
    return int(level) if level.isdecimal() else 0


def describe_system_error(error: OSError) -> str:
    return f"{error.filename}: {error.strerror}" if error.filename else str(error)


def describe_bug(error: Exception) -> str:
    """One line about a failure of anywarp's own. ANYWARP_DEBUG=1 also shows the traceback."""
    import traceback

    debug(1, "".join(traceback.format_exception(error)))
    return f"internal error, please report it: {type(error).__name__}: {error}"


def debug(level: int, text: str) -> None:
    if debug_level() >= level:
        note(text)
