"""Fuzzes the parsers. From tests/: python -m fuzz --count 100000"""

import argparse
import sys
import tempfile
from contextlib import chdir

from fuzz.parsers import PARSERS
from fuzz.runner import fuzz, input_of


def main():
    parser = argparse.ArgumentParser("python -m fuzz", description=__doc__)
    parser.add_argument("--parsers", default=",".join(PARSERS), help="some of %(default)s")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=10_000, help="inputs for each parser")
    parser.add_argument("--show", type=int, metavar="SEED", help="print one input, and feed it")
    options, failed = parser.parse_args(), False
    for name in options.parsers.split(","):
        if options.show is not None:
            with tempfile.TemporaryDirectory(prefix="anywarp-") as folder, chdir(folder):
                chosen = PARSERS[name]()
                print(data := input_of(chosen, options.show), flush=True)
                chosen.feed(data)
            continue
        found = fuzz(name, range(options.first, options.first + options.count))
        print(f"{name}: {options.count} inputs, {sum(map(len, found.values()))} failed", flush=True)
        for fault, seeds in found.items():
            print(f"  {fault}: seeds {' '.join(map(str, seeds[:5]))}", flush=True)
        failed |= bool(found)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
