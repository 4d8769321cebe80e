"""python -m bench.stage2: how long a first launch spends compiling, and how that grows."""

from __future__ import annotations

import resource
import statistics
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from anywarp.bundle import Bundle
from anywarp.cli import reporting_errors
from anywarp.frontend.compiler import compile_device_code
from anywarp.frontend.flags import parse_flags
from anywarp.jit.program import Program
from anywarp.passes.base import Runner
from anywarp.targets import find_target
from anywarp.targets.base import Specialization
from bench.suite import KERNELS, SIZES

# One step of a kernel that is made as long as wanted.
_STEPS = {
    "arithmetic": "x = x * y + {0}.5f; y = y * 0.25f - x;",
    "accesses": "x += in[i + {0} * n]; out[i + {0} * n] = x * y;",
    "branches": "if (x > {0}) y += in[i + {0}]; else x = x * y + 1;",
    "barriers": "tile[t] = x; __syncthreads(); x += y * tile[(t + {0}) % 256]; __syncthreads();",
}
_SHORT, _GROWTH = 40, 10


def _bundle(source: Path) -> bytes:
    options = parse_flags([str(source)])
    return compile_device_code(options.sources[0], options).encode()


def _cost(bundle: bytes) -> tuple[float, float]:
    """Seconds of CPU time, and the megabytes that this process grew by."""
    sys.setrecursionlimit(100_000)
    target = find_target("cpu")
    before, started = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, time.process_time()
    program = Program([Bundle.decode(bundle)], Runner())
    module = program.cut(program.kernel_names[0], target.capabilities)
    target.compile(module, Specialization((256, 1, 1)), Runner())
    grown = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before
    return time.process_time() - started, grown / 1024


def _costs(sources: list[Path]) -> Iterator[tuple[float, float]]:
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        yield from pool.map(_cost, map(_bundle, sources))


def _long_kernel(folder: Path, step: str, count: int) -> Path:
    steps = "\n".join(map(step.format, range(count)))
    (source := folder / f"{count}.cu").write_text(
        "__global__ void k(const float* in, float* out, int n) { __shared__ float tile[256];\n"
        "int t = threadIdx.x, i = blockIdx.x * 256 + t; float x = in[i], y = in[i + n];\n"
        f"{steps}\nout[i] = x + y; }}\n"
    )
    return source


def main() -> int:
    times = [seconds for seconds, _ in _costs([KERNELS / f"{name}.cu" for name in SIZES])]
    print(f"{len(times)} kernels: median {statistics.median(times):.2f} s, most {max(times):.2f} s")
    print(f"\n| steps of | {_SHORT} | {_SHORT * _GROWTH} | time | memory |\n|---|--:|--:|--:|--:|")
    with TemporaryDirectory(prefix="anywarp-bench-") as scratch:
        for name, step in _STEPS.items():
            sources = [_long_kernel(Path(scratch), step, _SHORT * each) for each in (1, _GROWTH)]
            (short, little), (long, much) = _costs(sources)
            growth = f"{long / short:.1f}x | {much / max(little, 1):.1f}x"
            print(f"| {name} | {short:.2f} s | {long:.2f} s | {growth} |", flush=True)
    return 0


if __name__ == "__main__":
    sys.exit(reporting_errors(main))
