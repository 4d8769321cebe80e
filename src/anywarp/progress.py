"""Shows on a terminal that a long compile is still going."""

from __future__ import annotations

import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_QUIET_SECONDS = 1.0
_ERASE = "\x1b[K"


def _is_watched() -> bool:
    return sys.stderr.isatty() and os.environ.get("TERM") != "dumb"


def _draw(text: str) -> None:
    """The cursor goes back to where it was, so that the program's own line is left alone."""
    with suppress(OSError):
        room = (os.get_terminal_size(sys.stderr.fileno()).columns or 80) - 1
        text = "".join(letter if letter.isprintable() else "?" for letter in text[:room])
        sys.stderr.write(_ERASE + text + "\b" * len(text))
        sys.stderr.flush()


@contextmanager
def compiling(subject: str) -> Iterator[None]:
    if not _is_watched():
        yield
        return
    started, finished = time.monotonic(), threading.Event()

    def count_seconds() -> None:
        is_drawn = False
        while not finished.wait(_QUIET_SECONDS):
            _draw(f"anywarp: note: {time.monotonic() - started:.0f} s into compiling {subject}")
            is_drawn = True
        if is_drawn:
            _draw("")

    counter = threading.Thread(target=count_seconds, daemon=True)
    counter.start()
    try:
        yield
    finally:
        finished.set()
        counter.join()
