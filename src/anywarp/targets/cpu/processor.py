"""The processor that code is made for."""

from __future__ import annotations

from dataclasses import dataclass

from anywarp.errors import AnywarpError
from anywarp.ir import llvm

_AVX2 = "avx avx2 fma f16c bmi bmi2".split()
_LEVELS = {
    "x86-64-v2": [],
    "x86-64-v3": _AVX2,
    "x86-64-v4": [*_AVX2, "avx512f", "avx512bw", "avx512dq", "avx512vl"],
}


@dataclass(frozen=True)
class Processor:
    triple: str
    name: str
    features: str

    def has(self, feature: str) -> bool:
        return f"+{feature}" in self.features.split(",")

    @property
    def vector_bytes(self) -> int:
        return 64 if self.has("avx512bw") else 32 if self.has("avx2") else 16

    @property
    def machine(self) -> llvm.Machine:
        return llvm.machine(self.triple, self.name, self.features)


def choose_processor(level: str = "") -> Processor:
    """This machine's processor, or a level of its architecture as ANYWARP_CPU names one."""
    host = Processor(*llvm.host())
    if level in ("", "native"):
        return host
    if level == "baseline":
        return Processor(host.triple, "", "")
    if level not in _LEVELS or not host.triple.startswith("x86_64"):
        known = ["native", "baseline", *(_LEVELS if host.triple.startswith("x86_64") else [])]
        raise AnywarpError(f"unknown processor '{level}'; choose from {', '.join(known)}")
    return Processor(host.triple, level, ",".join(f"+{each}" for each in _LEVELS[level]))
