"""python -m bench vortex: what each divergence optimisation saves, and the simulator's speed."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory

from anywarp.errors import AnywarpError
from anywarp.profiling.events import read_profile
from anywarp.targets.vortex.machine import OPTIMISATIONS
from bench.contender import Contender, library_path, start_anywarp
from bench.suite import SIZES

_DRIVER = "ANYWARP_VORTEX_DRIVER"
_TIMED_SECONDS = 0.3
# These end soon on SimX, and fit the 2 KiB of local memory that it really has.
_SHORT = ("triad", "reduction", "stencil", "black_scholes")
# Otherwise a variant for known arguments would arrive in the middle of a timing.
_ONE_VARIANT = {"ANYWARP_SPECIALIZE": "0"}


@dataclass(frozen=True)
class _Run:
    executable: Path
    kernels: Sequence[str]
    scratch: Path

    def start(self, **settings: str) -> Contender:
        fixed = {_DRIVER: "", "ANYWARP_HIDE": "", "ANYWARP_SPECIALIZE": "1"}
        fixed["ANYWARP_VORTEX_LOCAL_BYTES"] = str(64 << 10)
        return start_anywarp(self.executable, "vortex", **fixed | settings)

    def counts(self, hidden: str, **settings: str) -> dict[str, int]:
        """The warp instructions of one checked launch of each kernel."""
        records = self.scratch / "records"
        records.unlink(missing_ok=True)
        with self.start(ANYWARP_HIDE=hidden, ANYWARP_PROFILE=str(records), **settings) as contender:
            for kernel in self.kernels:
                _check(contender, kernel)
        counts = read_profile(records).counts
        return {name.partition("(")[0]: own["instructions"] for name, own in counts.items()}

    def rate(self, counts: Mapping[str, int], **settings: str) -> float:
        """Warp instructions a CPU-second, as a geometric mean over the kernels."""
        rates = []
        with self.start(**_ONE_VARIANT | settings) as contender:
            for kernel in counts:
                _check(contender, kernel)
                start, launches = contender.processor_seconds(), 0
                while (spent := contender.processor_seconds() - start) < _TIMED_SECONDS:
                    contender.ask("queued 1")
                    launches += 1
                rates.append(launches * counts[kernel] / spent)
        return geometric_mean(rates)


def _check(contender: Contender, kernel: str) -> None:
    contender.ask(f"prepare {kernel} {SIZES[kernel].tiny}")
    if (verdict := contender.ask("check")) != "ok":
        raise AnywarpError(f"{kernel} is wrong on vortex: {verdict}")


def _print_row(label: str, cells: Iterable[str]) -> None:
    print(f"| {label:<14} |", " | ".join(f"{each:>12}" for each in cells), "|")


def _print_counts(ours: Mapping[str, int], others: Mapping[str, Mapping[str, int]]) -> None:
    print("Warp instructions, and how many times as many there are without each optimisation\n")
    _print_row("kernel", ["instructions", *others])
    _print_row("---", ["---:"] * (1 + len(others)))
    for name, count in ours.items():
        _print_row(name, [str(count), *(f"{each[name] / count:.2f}" for each in others.values())])
    means = [geometric_mean(each[k] / ours[k] for k in ours) for each in others.values()]
    _print_row("geometric mean", ["", *(f"{mean:.2f}" for mean in means)])
    _print_row("so it removes", ["", *(f"{1 - 1 / mean:.0%}" for mean in means)])


def report(executable: Path, kernels: Sequence[str], is_timed: bool) -> None:
    with TemporaryDirectory(prefix="anywarp-bench-") as scratch:
        run = _Run(executable, kernels, Path(scratch))
        with run.start() as contender:
            print(contender.ask("describe"), end="\n\n")
        ours = run.counts("")
        others = {name: run.counts(name) for name in OPTIMISATIONS}
        _print_counts(ours, others | {"all": run.counts(",".join(OPTIMISATIONS))})
        if not is_timed:
            return
        # SimX has no atomics, and both simulators must run the same code.
        counts = run.counts("atomics", **_ONE_VARIANT)
        rate = run.rate(counts, ANYWARP_HIDE="atomics")
        print(f"\nOur simulator runs {rate / 1e6:.1f} million a CPU-second")
        short = {kernel: count for kernel, count in counts.items() if kernel in _SHORT}
        if short and (driver := os.environ.get(_DRIVER)):
            rate = run.rate(short, **{_DRIVER: driver}, **library_path(Path(driver).parent))
            print(f"{driver} runs {rate / 1e6:.2f} million, on {', '.join(short)}")
