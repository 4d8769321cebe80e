"""Reads what native/runtime/core/profile.cpp writes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from anywarp.jit.record import Record
from anywarp.symbols import demangle, shorten_sycl_kernel

_DETAILS = ("grid", "block", "bytes")


@dataclass(frozen=True)
class Event:
    kind: str
    name: str
    process: int
    track: str
    # In nanoseconds.
    start: int
    duration: int
    details: dict[str, str]


@dataclass(frozen=True)
class Variant:
    kernel: str
    block: str
    summary: str
    # Each is a source location and what happens there.
    remarks: tuple[tuple[str, str], ...]


@dataclass
class Profile:
    events: list[Event] = field(default_factory=list)
    variants: list[Variant] = field(default_factory=list)
    # What a simulator counted, by kernel, over all its launches.
    counts: dict[str, Counter[str]] = field(default_factory=dict)


def _records(data: bytes) -> Iterator[Record]:
    position = 0
    while position + 8 <= len(data):
        end = position + 8 + int.from_bytes(data[position : position + 8], "little")
        if end <= len(data):
            yield Record(data[position + 8 : end])
        position = end


def _event(record: Record, name: str) -> Event:
    kind = record.text("kind")
    stream = f"device {record.text('device')}, stream {record.text('stream')}"
    process, start, duration = (int(record.text(key)) for key in ("process", "start", "duration"))
    details = {key: value for key in _DETAILS if (value := record.text(key))}
    track = "compiler" if kind == "compile" else stream
    return Event(
        kind, name or "the program's device code", process, track, start, duration, details
    )


def read_profile(path: Path) -> Profile:
    profile, names = Profile(), dict[str, str]()
    for record in _records(path.read_bytes() if path.exists() else b""):
        symbol = record.text("name")
        name = names.get(symbol) or names.setdefault(symbol, shorten_sycl_kernel(demangle(symbol)))
        if record.text("kind") == "counts":
            counted = Record(record.values("counts")[0]).fields
            own = profile.counts.setdefault(name, Counter())
            own.update({key.decode(): int(value) for key, value in counted})
            continue
        if record.text("kind") != "variant":
            profile.events.append(_event(record, name))
            continue
        parts = record.text("remarks").split("\0")
        remarks = tuple(zip(parts[::2], parts[1::2], strict=False))
        variant = Variant(name, record.text("block"), record.text("summary"), remarks)
        if variant not in profile.variants:
            profile.variants.append(variant)
    return profile
