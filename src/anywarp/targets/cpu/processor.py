"""The processor that code is made for."""

from __future__ import annotations

from dataclasses import dataclass, replace

from anywarp.errors import AnywarpError
from anywarp.ir import llvm


@dataclass(frozen=True)
class Processor:
    triple: str
    name: str
    features: str

    def has(self, feature: str) -> bool:
        return f"+{feature}" in self.features.split(",")

    @property
    def architecture(self) -> str:
        return self.triple.partition("-")[0]

    @property
    def reorders_loads(self) -> bool:
        return self.architecture != "x86_64"

    @property
    def vector_bytes(self) -> int:
        return 64 if self.has("avx512bw") else 32 if self.has("avx2") else 16

    @property
    def registers(self) -> int:
        return 32 if self.architecture != "x86_64" or self.has("avx512bw") else 16

    def masks_accesses(self, element_bytes: int) -> bool:
        """Whether a vector load or store can leave out some lanes."""
        return self.has("avx512bw") or (self.has("avx2") and element_bytes >= 4)

    @property
    def masks_stores_freely(self) -> bool:
        """AVX2's masked store is many times slower than a plain one on AMD's processors."""
        return self.has("avx512bw")

    def gathers(self, element_bytes: int) -> bool:
        """Whether it has a gather that is faster than a loop over the lanes."""
        return self.scatters(element_bytes) or (self.has("fast-gather") and element_bytes >= 4)

    def scatters(self, element_bytes: int) -> bool:
        return self.has("avx512bw") and element_bytes >= 4 and not self.name.startswith("znver")

    @property
    def machine(self) -> llvm.Machine:
        abi = "lp64d" if self.architecture == "riscv64" else ""
        return llvm.machine(self.triple, self.name, self.features, abi)


def _level(architecture: str, name: str, features: str = "") -> Processor:
    enabled = ",".join(f"+{each}" for each in features.split())
    return Processor(f"{architecture}-unknown-linux-gnu", name, enabled)


_AVX2 = "avx avx2 fma f16c bmi bmi2"
# Each architecture's baseline comes first. native/runtime/platform/processor.cpp detects them.
LEVELS = {
    "x86-64": _level("x86_64", "x86-64"),
    "x86-64-v2": _level("x86_64", "x86-64-v2"),
    "x86-64-v3": _level("x86_64", "x86-64-v3", _AVX2),
    "x86-64-v4": _level("x86_64", "x86-64-v4", f"{_AVX2} avx512f avx512bw avx512dq avx512vl"),
    "armv8-a": _level("aarch64", "generic", "v8a fp-armv8 neon"),
    "rv64gc": _level("riscv64", "generic-rv64", "m a f d c"),
}


def levels_of(architecture: str) -> list[str]:
    """The levels of one architecture, from its baseline up."""
    levels = [name for name, level in LEVELS.items() if level.architecture == architecture]
    if not levels:
        raise AnywarpError(
            f"the CPU target supports x86-64, aarch64 and riscv64, not {architecture}"
        )
    return levels


def choose_processor(level: str = "") -> Processor:
    """This machine's processor, or a level as ANYWARP_CPU names one."""
    if level in LEVELS:
        return LEVELS[level]
    host = Processor(*llvm.host())
    baseline = LEVELS[levels_of(host.architecture)[0]]
    if level == "baseline":
        return baseline
    if level not in ("", "native"):
        known = ", ".join(["native", "baseline", *LEVELS])
        raise AnywarpError(f"unknown processor '{level}'; choose from {known}")
    # LLVM finds no features under an old kernel, and would then assume not even floating point.
    features = (baseline.features, host.features, "+fast-gather" * (host.name == "znver3"))
    return replace(host, features=",".join(filter(None, features)))
