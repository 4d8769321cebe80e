"""A Markdown table of times and ratios, printed as its rows arrive."""

from __future__ import annotations

from collections.abc import Sequence
from statistics import geometric_mean

from bench.race import Entry

_UNITS = {"ms": 1e3, "us": 1e6}


class Table:
    """Each ratio is a time over the first contender's, or with `speed_ups` the inverse."""

    def __init__(self, names: Sequence[str], speed_ups: bool = False) -> None:
        first, *others = names
        self._speed_ups = speed_ups
        ratios = [f"{first}/{name}" if speed_ups else f"{name}/{first}" for name in others]
        headings = ["kernel", *names, *ratios]
        self._widths = [14, *(max(len(heading), 10) for heading in headings[1:])]
        self._times = len(names)
        self._print(headings, "notes")
        self._print(["-" * 14, *("-" * (width - 1) + ":" for width in self._widths[1:])], "-----")

    def _print(self, cells: Sequence[str], notes: str = "") -> None:
        padded = map(str.rjust, cells[1:], self._widths[1:])
        print("|", " | ".join([cells[0].ljust(self._widths[0]), *padded, notes]), "|", flush=True)

    def row(
        self, label: str, entries: Sequence[Entry], notes: Sequence[str], unit: str
    ) -> list[float]:
        first, *others = (entry.best for entry in entries)
        ratios = [first / time if self._speed_ups else time / first for time in others]
        times = (f"{entry.best * _UNITS[unit]:.3f} {unit}" for entry in entries)
        self._print([label, *times, *(f"{ratio:.2f}" for ratio in ratios)], "; ".join(notes))
        return ratios

    def means(self, rows: Sequence[Sequence[float]]) -> None:
        if means := [f"{geometric_mean(column):.2f}" for column in zip(*rows, strict=True)]:
            self._print(["geometric mean", *[""] * self._times, *means])
