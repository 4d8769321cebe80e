"""Writes docs/features.md from what the test programs do on each device.

PYTHONPATH=. python tests/feature_table.py cpu intel    replaces these columns, keeps the others
"""

import argparse
import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from drivers import DRIVERS, settings_for
from on_devices import build, name_of, printed_by
from support import ROOT, TESTS, anywarp

PAGE = ROOT / "docs" / "features.md"
FEATURES = {
    "Barriers after early returns": "early_return_bounds barrier_after_upper_threads_exit",
    "Shared memory": "shared_tiles_and_scan",
    "Shuffles and votes": "shuffle_widths vote_divergent",
    "Warps in lock-step": "volatile_last_warp_sum",
    "Atomics": "atomics_all_types",
    "Contended locks": "spin_lock_and_fence",
    "`goto`, irreducible loops": "control_flow_goto",
    "Recursion": "calls_indirect",
    "Generic pointers": "generic_pointer_per_thread",
    "Device and constant variables": "globals_symbols",
    "`printf`": "printf_formats",
    "Maths library": "math_library float_conversions",
    "Half": "half_arithmetic",
    "bfloat16": "bfloat16_operations",
    "Cooperative-group tiles": "groups_tiles",
    "Grid barriers": "grid_sync_automaton",
    "Tensor-core fragments": "wmma_gemm",
    "Inline PTX": "ptx_bit_operations",
    "Textures and surfaces": "texture_addressing texture_filtering texture_kinds",
    "`malloc` in kernels": "heap_lists",
    "Launches from kernels": "nested_launch_rows",
    "Streams and events": "streams_ordering",
    "Graphs": "graph_capture",
    "Memory pools": "async_alloc",
    "NVRTC and the driver API": "nvrtc_driver",
    "HIP": "symbols_streams_events template_launch_reduce",
    "CUB": "cub_basics",
    "Thrust": "thrust_algorithms",
    "cuBLAS, cuSOLVER": "cublas_levels cusolver_dense",
    "cuFFT, cuRAND, cuSPARSE": "cufft_1d curand_streams cusparse_csr",
}
HEADINGS = {"intel": "opencl: Intel", "pocl": "opencl: PoCL", "lavapipe": "vulkan: lavapipe"}
HEADINGS["vulkan:nvidia"] = "vulkan: NVIDIA"
# From the best to the worst.
OUTCOMES = ("yes", "refused", "warned", "too slow", "fails")
INTRODUCTION = """\
# Features by device

<!-- Generated: PYTHONPATH=. python tests/feature_table.py DEVICE... -->

Each row is one to three programs of `tests/conformance`, run on that device and compared with what
an NVIDIA GPU printed. `amd` has not run on hardware, so it has no column. `vortex` was given
64 KiB of local memory.

| Entry | Meaning |
|---|---|
| yes | The output is the same |
| refused | A launch fails, with a message that names the construct or the limit |
| warned | The output differs, after a warning that the driver flushes subnormal floats |
| too slow | It did not finish in five minutes |
| fails | Anything else |

"""


def source_of(stem):
    (source,) = (each for each in TESTS.glob(f"conformance/*/{stem}.*") if each.suffix != ".out")
    return source


def outcome(source, folder, device):
    settings = settings_for(device) if device in DRIVERS else {"ANYWARP_DEVICE": device}
    settings["ANYWARP_VORTEX_LOCAL_BYTES"] = str(64 << 10)
    try:
        result = anywarp("run", folder / name_of(source), env=settings, timeout=300)
    except subprocess.TimeoutExpired:
        return "too slow"
    if result.returncode == 0 and result.stdout == printed_by(source):
        return "yes"
    if " have it" in result.stderr:
        return "refused"
    print(f"{device}: {source.stem}: {result.returncode}\n{result.stderr[:600]}")
    return "warned" if "may flush" in result.stderr and "error" not in result.stderr else "fails"


def read_columns():
    lines = PAGE.read_text().removeprefix(INTRODUCTION).splitlines() if PAGE.exists() else ["||"]
    headings, *rows = ([cell.strip() for cell in line.split("|")[1:-1]] for line in lines)
    return {
        heading: {row[0]: row[place] for row in rows[1:]}
        for place, heading in enumerate(headings)
        if place
    }


def page(columns):
    rows = [["Feature", *sorted(columns)]]
    rows += [[name, *(columns[each].get(name, "") for each in rows[0][1:])] for name in FEATURES]
    lines = [f"| {' | '.join(row)} |" for row in rows]
    return INTRODUCTION + "\n".join([lines[0], "|---" * len(rows[0]) + "|", *lines[1:], ""])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("devices", nargs="+", help=f"{', '.join(DRIVERS)}, or as in --device")
    parser.add_argument("--built", type=Path, help="holds programs that on_devices.py has built")
    parser.add_argument("--only", default="", help="the rows that this regular expression finds")
    chosen = parser.parse_args()
    rows = {name: stems.split() for name, stems in FEATURES.items() if re.search(chosen.only, name)}
    sources = {stem: source_of(stem) for stems in rows.values() for stem in stems}
    with TemporaryDirectory() as spare, ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        folder = chosen.built or Path(spare)
        unbuilt = [each for each in sources.values() if not (folder / name_of(each)).exists()]
        for fault in filter(None, pool.map(lambda source: build(source, folder), unbuilt)):
            raise SystemExit(fault)
        for device in chosen.devices:
            runs = {stem: pool.submit(outcome, sources[stem], folder, device) for stem in sources}
            found = {
                name: max((runs[stem].result() for stem in stems), key=OUTCOMES.index)
                for name, stems in rows.items()
            }
            columns = read_columns()
            columns.setdefault(HEADINGS.get(device, device), {}).update(found)
            PAGE.write_text(page(columns))


if __name__ == "__main__":
    main()
