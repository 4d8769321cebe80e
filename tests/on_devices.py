"""Builds the test programs once, and runs those same executables on each device.

python tests/on_devices.py                  on an NVIDIA machine: nvidia, then cpu
python tests/on_devices.py --build-into DIR only build, on any machine
python tests/on_devices.py --built DIR      only run, which needs no Clang
"""

import argparse
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from difflib import unified_diff
from pathlib import Path
from tempfile import TemporaryDirectory

from support import ROOT, TESTS, anywarp, flags_of, hipcc, nvcc


def _sources(pattern):
    return sorted(path for path in TESTS.glob(pattern) if path.suffix in (".cu", ".hip"))


SOURCES = _sources("conformance/*/*")
# The programs that check themselves, and what each folder's print when all is well.
_VERDICTS = {"device_code": "ok\n", "language": "done\n", "runtime": "ok\n", "gpu": "ok\n"}
_VERDICTS["libraries"] = "done\n"
# Each of these assumes what does not hold on a GPU.
_FOR_THE_CPU = {
    "peers": "there are two devices",
    "heap": "malloc has no overhead",
    "ptx": "%warpid follows the thread's index",
    "reciprocal_roots": "rsqrt is better than CUDA's bound",
    "streams": "an asynchronous copy from host to host never waits",
    "stream_calls": "a stream that waits for a value holds up no other",
}
_SELF_CHECKING = [
    each
    for folder in _VERDICTS
    for each in _sources(f"{folder}/*")
    if each.stem not in _FOR_THE_CPU
]


def name_of(source):
    return f"{source.parent.name}-{source.stem}"


def printed_by(source):
    recorded = source.with_suffix(".out")
    return recorded.read_text() if recorded.exists() else _VERDICTS[source.parent.name]


def build(source, folder):
    """Returns what went wrong, if anything."""
    compiler = hipcc if source.suffix == ".hip" else nvcc
    result = compiler("-O2", *flags_of(source), source, "-o", folder / name_of(source))
    return f"does not build\n{result.stderr}" if result.returncode else None


def run(source, folder, device):
    """Returns what went wrong, if anything."""
    try:
        result = anywarp("run", "--device", device, folder / name_of(source))
    except subprocess.TimeoutExpired:
        return "does not end"
    recorded = printed_by(source)
    if result.returncode == 0 and result.stdout == recorded:
        return None
    lines = (text.splitlines(keepends=True) for text in (recorded, result.stdout))
    changes = list(unified_diff(*lines, "recorded", device, n=0))[:20]
    return f"exits with {result.returncode}\n{''.join(changes)}{result.stderr[:2000]}"


def each_passes(title, step, sources, *arguments):
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        faults = list(pool.map(lambda source: step(source, *arguments), sources))
    for source, fault in zip(sources, faults, strict=True):
        if fault:
            print(f"{title}: {name_of(source)} {fault}")
    print(f"{title}: {faults.count(None)} of {len(sources)} pass", flush=True)
    return not any(faults)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--devices", default="nvidia,cpu", help="default: %(default)s")
    parser.add_argument("--only", default="", help="the programs whose name contains this")
    stage = parser.add_mutually_exclusive_group()
    stage.add_argument("--build-into", type=Path, metavar="DIR")
    stage.add_argument("--built", type=Path, metavar="DIR")
    chosen = parser.parse_args()
    sources = [each for each in (*SOURCES, *_SELF_CHECKING) if chosen.only in name_of(each)]
    if not sources:
        parser.error(f"no program's name contains '{chosen.only}'")
    os.environ["PYTHONPATH"] = str(ROOT / "src")
    with TemporaryDirectory(prefix="anywarp-") as spare:
        folder = chosen.built or chosen.build_into or Path(spare)
        outcomes = []
        if not chosen.built:
            folder.mkdir(parents=True, exist_ok=True)
            outcomes.append(each_passes("build", build, sources, folder))
        for device in [] if chosen.build_into else chosen.devices.split(","):
            outcomes.append(each_passes(device, run, sources, folder, device))
    return 0 if all(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())
