"""Compares devices on random kernels. From tests/: python -m random_kernels --count 2000"""

import argparse
import math
import os
import sys
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor

from random_kernels.compare import Findings, compare
from random_kernels.kernels import program


def _options():
    parser = argparse.ArgumentParser("python -m random_kernels", description=__doc__)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=100, help="how many kernels")
    parser.add_argument("--jobs", type=int, default=1, help="programs to run at once")
    parser.add_argument("--batch", type=int, default=25, help="kernels in one program")
    parser.add_argument("--seconds", type=float, default=math.inf, help="stop after this long")
    parser.add_argument("--devices", default="cpu,cpu-threads", help="separated by commas")
    parser.add_argument("--show", type=int, metavar="SEED", help="print one kernel's program")
    return parser.parse_args()


def _listed(seeds, most=40):
    return " ".join(map(str, sorted(seeds)[:most])) + " ..." * (len(seeds) > most)


def _summary(found):
    for seed, said in list(found.crashes.items())[:5]:
        yield f"seed {seed} {said}"
    reasons = defaultdict(list)
    for seed, why in found.fallbacks.items():
        reasons[why.partition(" (")[0].partition(" at ")[0].strip(" ,:")].append(seed)
    for why, seeds in reasons.items():
        yield f"fell back, {why}: {_listed(seeds, 8)}"
    failures = {"refused": found.refusals, "crashed": found.crashes, "differ": found.differing}
    yield from (f"{name}: {_listed(seeds)}" for name, seeds in failures.items() if seeds)
    counts = [f"{len(seeds)} {name}" for name, seeds in reversed(failures.items())]
    counts.append(f"{len(found.fallbacks)} fell back")
    yield f"{found.compared} kernels compared: {', '.join(counts)}"


def main():
    options = _options()
    if options.show is not None:
        print(program([options.show]), end="")
        return 0
    start, devices = time.monotonic(), options.devices.split(",")
    seeds = range(options.first, options.first + options.count)
    batches = [seeds[i : i + options.batch] for i in range(0, len(seeds), options.batch)]
    if options.jobs > 1:  # Blocks still run side by side, without a thread for every core.
        os.environ.setdefault("ANYWARP_CPU_THREADS", "2")
    total, resume = Findings(), seeds.stop
    with ThreadPoolExecutor(options.jobs) as pool:
        runs = pool.map(lambda each: compare(each, devices, None, start + options.seconds), batches)
        for batch, found in zip(batches, runs, strict=True):
            total.add(found)
            if found.compared:
                resume = batch.stop
    print(*_summary(total), sep="\n")
    print(f"{time.monotonic() - start:.0f} s; go on with --first {resume}")
    return 1 if total.differing or total.crashes else 0


sys.exit(main())
