"""The Trace Event format, which Perfetto opens."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence

from anywarp.profiling.events import Event


def _entries(events: Sequence[Event]) -> Iterator[dict[str, object]]:
    tracks: dict[tuple[int, str], int] = {}
    ends: dict[int, int] = {}
    origin = min((each.start for each in events), default=0)
    for event in sorted(events, key=lambda each: each.start):
        key = (event.process, event.track)
        place = {"pid": event.process, "tid": (track := tracks.setdefault(key, len(tracks) + 1))}
        if track not in ends:
            yield {"ph": "M", "name": "thread_name", "args": {"name": event.track}, **place}
        # Rounding may start one a little before the last has ended, which Perfetto would reject.
        start = max(event.start - origin, ends.get(track, 0))
        ends[track] = start + event.duration + 1
        times = {"ts": start / 1000, "dur": event.duration / 1000}
        label = event.name if event.kind == "kernel" else f"{event.kind}: {event.name}"
        yield {"ph": "X", "name": label, "cat": event.kind, "args": event.details, **times, **place}


def as_trace(events: Sequence[Event]) -> str:
    return json.dumps({"traceEvents": list(_entries(events)), "displayTimeUnit": "ns"})
