"""Makes docs/coverage.md: python -m anywarp.catalog.coverage > docs/coverage.md"""

from __future__ import annotations

from collections import Counter
from itertools import groupby

from anywarp.catalog import DRIVER, RTC, RUNTIME, Entry, Status, entries, hip_reference

_INTRODUCTION = """\
# API coverage

<!-- Generated: python -m anywarp.catalog.coverage > docs/coverage.md -->

Every function that `libanywarp` exports, from the table that also makes the headers.
[The runtime](runtime.md) gives behaviour and limits.

| Status | Meaning |
|---|---|
| works | Has its effect, which a program in `tests/runtime` or `tests/conformance` checks. |
| hint | Checks its arguments and succeeds. It only tunes, so no result depends on it. |
| absent | Prints a message and returns `cudaErrorNotSupported`. |

A function that is not listed is not declared, so a program that calls it does not compile.
"""
_TITLES = {RUNTIME: "Runtime API", DRIVER: "Driver API", RTC: "NVRTC and hipRTC"}


def status_by_name() -> dict[str, Status]:
    statuses = {name: entry.status for entry in entries() for name in entry.exported_names}
    return statuses | {name: e.status for e in entries() for name in e.per_thread_names}


def _totals() -> list[str]:
    def row(title: str, statuses: list[Status]) -> str:
        counts = Counter(statuses)
        return f"| {title} | {len(statuses)} | {' | '.join(str(counts[s]) for s in Status)} |"

    named = [(e.family.prefix_of(name), e.status) for e in entries() for name in e.exported_names]
    statuses = status_by_name()
    return [
        "| Names | Total | Works | Hint | Absent |\n|---|--:|--:|--:|--:|",
        *(
            row(f"`{prefix}*`", [status for own, status in named if own == prefix])
            for family in _TITLES
            for prefix in family.prefixes
        ),
        row("HIP entry points that chipStar defines", [statuses[n] for n in hip_reference()]),
        "\nThe last row is a yardstick: the names in `src/anywarp/catalog/hip_reference.table`.",
    ]


def _row(entry: Entry) -> str:
    cells = [
        ", ".join(f"`{n}`" for n in entry.exported_names if entry.family.prefix_of(n) == prefix)
        for prefix in entry.family.prefixes
    ]
    return f"| {' | '.join(cells)} | {entry.status.value} |"


def page() -> str:
    lines = [_INTRODUCTION, *_totals()]
    for family, title in _TITLES.items():
        lines.append(f"\n## {title}")
        heads = [*("CUDA", "HIP")[: len(family.prefixes)], "Status"]
        own = (entry for entry in entries() if entry.family is family)
        for area, members in groupby(own, lambda entry: entry.area):
            lines.append(f"\n### {area.replace('_', ' ').capitalize()}\n")
            lines += [f"| {' | '.join(heads)} |", "|---" * len(heads) + "|", *map(_row, members)]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    print(page(), end="")
