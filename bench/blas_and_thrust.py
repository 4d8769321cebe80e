"""python -m bench.blas_and_thrust: GEMM beside OpenBLAS, and Thrust beside std::sort and triad."""

from __future__ import annotations

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from anywarp import installation, libraries
from anywarp.cli import reporting_errors
from bench import build
from bench.contender import anywarp_environment

_ORDER, _LENGTH = 2048, 1 << 24


def main() -> int:
    blas = installation.LIBRARIES / "libanywarp_blas.so.1"
    (openblas,) = libraries.opened_by(blas.name, blas.read_bytes())
    with TemporaryDirectory(prefix="anywarp-bench-") as scratch:
        program = build.with_anywarp([Path(__file__).with_suffix(".cu")], Path(scratch, "program"))
        command: list[str | Path] = [program, openblas, str(_ORDER), str(_LENGTH)]
        lines = build.output_of(command, anywarp_environment("cpu")).splitlines()
    print("| call | ms | peer | peer's ms | speed, as a ratio |\n|---|---|---|---|---|")
    for name, peer, *seconds in (line.split("\t") for line in lines):
        ours, theirs = (float(each) * 1e3 for each in seconds)
        print(f"| {name} | {ours:.1f} | {peer} | {theirs:.1f} | {theirs / ours:.2f} |")
    return 0


if __name__ == "__main__":
    sys.exit(reporting_errors(main))
