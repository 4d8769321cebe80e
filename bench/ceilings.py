"""How near each kernel comes to what the machine's memory or arithmetic allows."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from bench import build

_FULL_BAR = 40


class Work(NamedTuple):
    bytes: float
    operations: float
    seconds: float


def chart(kernels: Mapping[str, Work]) -> None:
    said = build.output_of([build.ceilings()], {"GLIBC_TUNABLES": "glibc.malloc.hugetlb=1"})
    bandwidth, arithmetic = map(float, said.split())
    print(f"\nceilings: {bandwidth / 1e9:.0f} GB/s, {arithmetic / 1e9:.0f} G multiply-adds/s")
    shares = {
        name: max((bytes_ / bandwidth / time, "memory"), (steps / arithmetic / time, "arithmetic"))
        for name, (bytes_, steps, time) in kernels.items()
    }
    for name in sorted(shares, key=shares.__getitem__, reverse=True):
        share, limit = shares[name]
        bar = "█" * round(_FULL_BAR * min(share, 1))
        print(f"{name:14}{bar:·<{_FULL_BAR}}{share:5.0%} of {limit}")
