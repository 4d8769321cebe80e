"""Compares devices on random kernels. From tests/: python -m random_kernels --count 2000"""

import argparse
import sys
from concurrent.futures import ThreadPoolExecutor

from random_kernels.compare import compare
from random_kernels.kernels import program


def main():
    parser = argparse.ArgumentParser("python -m random_kernels", description=__doc__)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=100, help="how many kernels")
    parser.add_argument("--jobs", type=int, default=1, help="programs to run at once")
    parser.add_argument("--batch", type=int, default=25, help="kernels in one program")
    parser.add_argument("--devices", default="cpu,cpu-threads", help="separated by commas")
    parser.add_argument("--show", type=int, metavar="SEED", help="print one kernel's program")
    options = parser.parse_args()
    if options.show is not None:
        print(program([options.show]), end="")
        return 0
    seeds = range(options.first, options.first + options.count)
    batches = [seeds[i : i + options.batch] for i in range(0, len(seeds), options.batch)]
    differing = crashes = fallbacks = 0
    with ThreadPoolExecutor(options.jobs) as pool:
        for found in pool.map(lambda batch: compare(batch, options.devices.split(",")), batches):
            lines = [f"differs: seed {seed}" for seed in found.differing]
            lines += [f"crashed: {crash}" for crash in found.crashes]
            lines += [f"fell back: seed {seed}{why}" for seed, why in found.fallbacks.items()]
            print(*(f"{line}\n" for line in lines), sep="", end="", flush=True)
            differing += len(found.differing)
            crashes += len(found.crashes)
            fallbacks += len(found.fallbacks)
    print(f"{len(seeds)} kernels: {differing} differ, {crashes} crashes, {fallbacks} fell back")
    return 1 if differing or crashes else 0


sys.exit(main())
