"""How long a small program takes from source with an empty cache, and once it is built."""

from __future__ import annotations

import sys
from pathlib import Path
from statistics import median

from bench import build
from bench.contender import anywarp_environment
from bench.suite import FOLDER

_PROGRAM = FOLDER.parent / "examples" / "saxpy.cu"
_COLD_RUNS, _WARM_RUNS = 3, 21


def _measure(command: list[str | Path], cache: Path) -> tuple[float, int]:
    """Seconds, and peak resident bytes."""
    environment = anywarp_environment("cpu") | {"ANYWARP_CACHE_DIR": str(cache)}
    seconds, kilobytes = build.output_of([build.stopwatch(), *command], environment).split()[-2:]
    return float(seconds), int(kilobytes) * 1024


def report(scratch: Path) -> None:
    from_source: list[str | Path] = [sys.executable, "-m", "anywarp", "run", _PROGRAM]
    cold = [_measure(from_source, scratch / f"cold-{run}")[0] for run in range(_COLD_RUNS)]
    print(f"cold `anywarp run` of {_PROGRAM.name}: {median(cold):.2f} s")

    executable = build.with_anywarp([_PROGRAM], scratch / _PROGRAM.stem)
    _, *warm = (_measure([executable], scratch / "warm") for _ in range(1 + _WARM_RUNS))
    seconds, peaks = zip(*warm, strict=True)
    print(f"warm run of its executable: {median(seconds) * 1e3:.1f} ms, {max(peaks) / 1e6:.1f} MB")
