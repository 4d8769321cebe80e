"""Why a file cannot be compiled in one pass."""

from __future__ import annotations

import re

from anywarp.errors import AnywarpError
from anywarp.frontend.single_pass.listing import SYMBOL, Listing

LIBRARY_FILE = re.compile(r"/_native/include/|/include/c\+\+/|/(ziglang|cccl)/|^/usr/include/")


class NeedsTwoPassesError(AnywarpError):
    @property
    def reason(self) -> str:
        first = str(self).partition("\n")[0]
        return first.replace("device code cannot hold inline assembly", "it holds inline PTX")


class CannotRunError(NeedsTwoPassesError):
    """A kernel reaches what a device cannot run."""


def readable(name: str) -> str:
    from anywarp.symbols import demangle  # Loading ctypes would slow every compilation.

    return demangle(name.strip('"'))


def line_naming(text: str, name: str) -> str:
    return next((line for line in text.split("\n")[1:] if name in SYMBOL.findall(line)), text)


def cannot_run(
    listing: Listing, parents: dict[str, str], user: str, line: str, what: str
) -> CannotRunError:
    """`line` of the symbol `user` does `what`. `parents` lead from there to a kernel."""
    frames = []
    while user:
        is_function = listing.is_function(user)
        place = listing.place_of(line) if is_function else ""
        frames.append((place, f"in {readable(user)}"))
        user, called = parents[user], user
        line = line_naming(listing.symbols[user], called) if user else ""
    places = [place for place, _ in frames if place]
    headline = next((each for each in places if not LIBRARY_FILE.search(each)), "".join(places[:1]))
    chain = "".join(f"\n  {where}" + (f" at {place}" if place else "") for place, where in frames)
    return CannotRunError(f"{headline}{': ' * bool(headline)}device code cannot {what}{chain}")
