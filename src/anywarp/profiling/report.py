"""The table of times, and how each kernel ran."""

from __future__ import annotations

import linecache
import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from anywarp.profiling.events import Event, Profile, Variant

_ROW = "{:<9}{:>8}{:>12}{:>12}{:>12}  {}"
_COUNTS = "{:>14}{:>10}{:>12}{:>12}{:>12}  {}"


def _total(events: Sequence[Event]) -> int:
    return sum(each.duration for each in events)


def _table(events: Sequence[Event]) -> Iterator[str]:
    groups: defaultdict[tuple[str, str], list[Event]] = defaultdict(list)
    for event in events:
        groups[event.kind, event.name].append(event)
    yield _ROW.format("kind", "calls", "total ms", "mean ms", "least ms", "name")
    for (kind, name), group in sorted(groups.items(), key=lambda item: -_total(item[1])):
        total = _total(group)
        times = (total, total / len(group), min(each.duration for each in group))
        moved = sum(int(each.details.get("bytes", 0)) for each in group)
        rate = f" ({moved} bytes, {moved / max(total, 1):.1f} GB/s)" if moved else ""
        yield _ROW.format(kind, len(group), *(f"{each / 1e6:.3f}" for each in times), name + rate)


def _counts(counts: Mapping[str, Mapping[str, int]]) -> Iterator[str]:
    yield _COUNTS.format("instructions", "lane use", "splits", "divergent", "preds", "kernel")
    for name, own in sorted(counts.items(), key=lambda item: -item[1]["instructions"]):
        use = f"{own['lanes_used'] / own['lanes_offered']:.0%}"
        splits = own["splits"], own["divergent_splits"], own["predicates"]
        yield _COUNTS.format(own["instructions"], use, *splits, name)


def _explanation(variant: Variant) -> Iterator[str]:
    yield f"{variant.kernel}, for blocks of {variant.block or 'any shape'}, {variant.summary}"
    by_line: defaultdict[tuple[str, int], list[str]] = defaultdict(list)
    for location, remark in variant.remarks:
        file, _, line = location.rpartition(":")
        by_line[(file, int(line)) if line.isdecimal() else (location, 0)].append(remark)
    for (file, number), remarks in sorted(by_line.items()):
        shown = file.removeprefix(os.getcwd() + os.sep) or "library code"
        yield (
            f"  {shown}:{number}: {linecache.getline(file, number).strip()}"
            if number
            else f"  {shown}"
        )
        yield from (f"      {remark}" for remark in remarks)


def describe(profile: Profile) -> str:
    paragraphs = [_table(profile.events), *([_counts(profile.counts)] if profile.counts else [])]
    paragraphs += (_explanation(each) for each in profile.variants if each.summary)
    return "\n\n".join("\n".join(lines) for lines in paragraphs)
