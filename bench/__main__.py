"""python -m bench"""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from anywarp import messages
from anywarp.cli import reporting_errors
from anywarp.errors import AnywarpError
from bench import build, ceilings, compile_time, fft, peers, python_launch, startup, vortex
from bench.contender import Contender, fallback_of, start_anywarp
from bench.race import Method, race
from bench.report import Table
from bench.suite import KERNELS, QUEUED, SIZES


def _cpu_contenders(executable: Path, chosen: argparse.Namespace) -> Iterator[Contender]:
    yield start_anywarp(executable, "cpu")
    for name in chosen.peers:
        if name != "none" and peers.is_available(peers.PEERS[name]):
            yield peers.start(peers.PEERS[name])


def _gpu_contenders(executable: Path, chosen: argparse.Namespace) -> Iterator[Contender]:
    yield start_anywarp(executable, "nvidia")
    yield Contender("nvcc", [build.nvcc_contender(chosen.kernels, chosen.arch)], {})


def _vulkan_contenders(executable: Path, chosen: argparse.Namespace) -> Iterator[Contender]:
    yield start_anywarp(executable, "vulkan:nvidia")
    yield Contender("nvcc", [build.nvcc_contender(chosen.kernels, chosen.arch)], {})


def _opencl_contenders(executable: Path, chosen: argparse.Namespace) -> Iterator[Contender]:
    peer = peers.PEERS.get(chosen.peers[0])
    if peer is None or not peers.is_available(peer):
        raise AnywarpError("the opencl mode needs the first of --peers")
    yield start_anywarp(executable, "opencl", "anywarp", **peers.settings_for(peer))
    yield peers.start(peer)


def _sycl_contenders(executable: Path, chosen: argparse.Namespace) -> Iterator[Contender]:
    device = "nvidia" if chosen.mode == "sycl-gpu" else "cpu"
    with TemporaryDirectory(prefix="anywarp-bench-") as scratch:
        twin = chosen.sycl or build.sycl_contender(chosen.kernels, Path(scratch, "sycl"))
        yield start_anywarp(executable, device, "CUDA")
        yield start_anywarp(twin, device, "SYCL")


def _scaling_contenders(executable: Path, chosen: argparse.Namespace) -> Iterator[Contender]:
    most = chosen.threads
    for count in sorted({most, *(1 << power for power in range(most.bit_length()))}):
        yield start_anywarp(executable, "cpu", f"T{count}", ANYWARP_CPU_THREADS=str(count))


def _check_contenders(executable: Path, chosen: argparse.Namespace) -> Iterator[Contender]:
    yield start_anywarp(executable, "cpu-threads", "cpu-threads")
    yield start_anywarp(executable, "cpu-threads", "check", ANYWARP_CHECK="1")


@dataclass(frozen=True)
class Mode:
    contenders: Callable[[Path, argparse.Namespace], Iterator[Contender]]
    method: Method
    launch_costs: tuple[str, ...]


MODES = {
    "cpu": Mode(_cpu_contenders, Method("synchronous", 1, 0.3, 1.5), ("launch + sync",)),
    "gpu": Mode(_gpu_contenders, Method("events", 10, 1.5, 0.5), ("launch + sync", "launch")),
    "vulkan": Mode(_vulkan_contenders, Method("events", 10, 1.5, 0.5), ("launch + sync", "launch")),
    "opencl": Mode(_opencl_contenders, Method("synchronous", 1, 0.3, 1.5), ("launch + sync",)),
    "sycl": Mode(_sycl_contenders, Method("synchronous", 1, 2.0, 1.5), ("launch + sync",)),
    "sycl-gpu": Mode(_sycl_contenders, Method("queued", 10, 1.5, 0.5), ("launch + sync", "launch")),
    "scaling": Mode(_scaling_contenders, Method("synchronous", 1, 0.1, 1.0), ()),
    "check": Mode(_check_contenders, Method("synchronous", 1, 0.1, 1.0), ()),
}
_LAUNCH_COSTS = {
    "launch + sync": Method("synchronous", 1000, 0.3, 1.0),
    "launch": Method("queued", 1000, 0.3, 1.0),
}


def _compare(contenders: Sequence[Contender], chosen: argparse.Namespace) -> list[str]:
    """Prints the table, and returns what went wrong."""
    mode, faults, work = MODES[chosen.mode], [], {}
    for each in contenders:
        print(f"{each.name}: {each.ask('describe')}")
    print()
    table = Table([each.name for each in contenders], speed_ups=chosen.mode == "scaling")

    def row(label: str, kernel: str, size: int, method: Method, unit: str) -> list[float]:
        if chosen.tiny:
            method = replace(method, warm_up_seconds=0, seconds=0)
        entries, notes = race(contenders, kernel, size, method), []
        for entry in entries:
            name = entry.contender.name
            if entry.spelling and size:
                notes.append(f"{name}: {entry.spelling}")
            if entry.fault:
                notes.append(f"{name} IS WRONG")
                faults.append(f"{kernel} is wrong under {name}: {entry.fault}")
        if chosen.mode in ("cpu", "scaling") and (reason := fallback_of(contenders[0], kernel)):
            notes.append("FELL BACK")
            faults.append(f"{kernel} fell back: {reason}")
        if size and kernel not in QUEUED:
            bytes_, operations = map(float, contenders[0].ask("work").split())
            work[kernel] = ceilings.Work(bytes_, operations, entries[0].best)
        return table.row(label, entries, notes, unit)

    sized_as = {"check": "cpu", "opencl": "cpu", "sycl": "cpu", "vulkan": "gpu", "sycl-gpu": "gpu"}
    column = "tiny" if chosen.tiny else sized_as.get(chosen.mode, chosen.mode)
    sizes = {name: getattr(SIZES[name], column) for name in chosen.kernels}
    timings = dict.fromkeys(QUEUED, (_LAUNCH_COSTS["launch"], "us"))
    table.means(
        [row(name, name, sizes[name], *timings.get(name, (mode.method, "ms"))) for name in sizes]
    )
    for label in mode.launch_costs if "launch" in chosen.only else ():
        row(label, "empty", 0, _LAUNCH_COSTS[label], "us")
    if chosen.mode == "cpu" and work and not chosen.tiny:
        ceilings.chart(work)
    return faults


def _names_among(known: Collection[str]) -> Callable[[str], list[str]]:
    def names(text: str) -> list[str]:
        for name in text.split(","):
            if name not in known:
                raise argparse.ArgumentTypeError(f"'{name}' is not one of {', '.join(known)}")
        return list(dict.fromkeys(text.split(",")))

    return names


def _parse() -> argparse.Namespace:
    rows = [*SIZES, "launch", "startup", "python", "fft"]
    parser = argparse.ArgumentParser("python -m bench", description="See docs/benchmarks.md.")
    add = parser.add_argument
    add("mode", nargs="?", default="cpu", choices=[*MODES, "vortex", "build", "compile"])
    add("--only", type=_names_among(rows), default=rows, metavar="NAME,...", help=", ".join(rows))
    add(
        "--peers",
        type=_names_among([*peers.PEERS, "none"]),
        default=list(peers.PEERS),
        metavar="NAME,...",
        help=f"{', '.join(peers.PEERS)} or none",
    )
    add("--tiny", action="store_true", help="small problems: checks results, times mean nothing")
    add(
        "--threads",
        type=int,
        default=len(os.sched_getaffinity(0)),
        metavar="N",
        help="the most threads in the scaling mode (default: %(default)s)",
    )
    add("--executable", type=Path, help="one that `build` wrote, perhaps on another machine")
    add("--sycl", type=Path, metavar="FILE", help="the SYCL executable, which `build` then writes")
    add("--arch", default="sm_90", help="nvcc's -arch in the gpu mode (default: %(default)s)")
    add("-o", dest="output", type=Path, help="where `build` writes anywarp's executable")
    chosen = parser.parse_args()
    if (chosen.mode == "build") != bool(chosen.output):
        parser.error("`build` and -o FILE go together")
    if chosen.threads < 1:
        parser.error("--threads must be at least 1")
    chosen.kernels = [name for name in chosen.only if name in SIZES]
    if chosen.sycl or chosen.mode.startswith("sycl"):
        chosen.kernels = [name for name in chosen.kernels if (KERNELS / f"{name}.hpp").exists()]
    return chosen


def main() -> int:
    chosen = _parse()
    if chosen.mode == "build":
        build.anywarp_contender(chosen.kernels, chosen.output)
        if chosen.sycl:
            build.sycl_contender(chosen.kernels, chosen.sycl)
        return 0
    faults = []
    with TemporaryDirectory(prefix="anywarp-bench-") as scratch:
        if chosen.mode == "compile":
            compile_time.report(Path(scratch), chosen.arch, chosen.tiny)
            return 0
        if chosen.kernels or "launch" in chosen.only:
            executable = chosen.executable or build.anywarp_contender(
                chosen.kernels, Path(scratch, "contender")
            )
            if chosen.mode == "vortex":
                vortex.report(executable, chosen.kernels, is_timed=not chosen.tiny)
                return 0
            with ExitStack() as running:
                started = MODES[chosen.mode].contenders(executable, chosen)
                faults = _compare([running.enter_context(each) for each in started], chosen)
        if chosen.mode == "cpu" and "startup" in chosen.only:
            print()
            startup.report(Path(scratch))
        if chosen.mode == "cpu" and "python" in chosen.only:
            python_launch.report()
        if chosen.mode == "cpu" and "fft" in chosen.only:
            fft.report(chosen.tiny)
    for fault in faults:
        messages.error(fault)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(reporting_errors(main))
