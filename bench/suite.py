"""The kernels, their problem sizes, and the spellings of their OpenCL twins."""

from __future__ import annotations

import re
from pathlib import Path
from typing import NamedTuple

FOLDER = Path(__file__).resolve().parent
KERNELS = FOLDER / "kernels"


class Sizes(NamedTuple):
    """Elements, rows or the side of a square, as host/problems.cpp reads it."""

    tiny: int
    cpu: int
    scaling: int
    gpu: int


_M = 1 << 20
SIZES = {
    "triad": Sizes(1000, 16 * _M, 48 * _M, 64 * _M),
    "reduction": Sizes(1000, 8 * _M, 32 * _M, 64 * _M),
    "dot_product": Sizes(3000, 16 * _M, 48 * _M, 64 * _M),
    "matmul_naive": Sizes(37, 640, 1280, 2048),
    "matmul_tiled": Sizes(48, 640, 1280, 2048),
    "stencil": Sizes(45, 4000, 8000, 8000),
    "nbody": Sizes(512, 8192, 32768, 131072),
    "black_scholes": Sizes(1000, 4 * _M, 16 * _M, 32 * _M),
    "mandelbrot": Sizes(50, 1024, 3072, 8192),
    "histogram": Sizes(3000, 8 * _M, 64 * _M, 256 * _M),
    "spmv": Sizes(3000, _M // 2, 2 * _M, 2 * _M),
    "transpose": Sizes(45, 4000, 8000, 8000),
    # Whole blocks of 8 rows: PoCL loses results when only some sub-groups return early.
    "softmax": Sizes(24, 16384, 65536, 131072),
    "particles": Sizes(1000, 2 * _M, 8 * _M, 16 * _M),
    "laplace": Sizes(21, 200, 320, 400),
    "nearest": Sizes(300, 32768, 131072, _M),
    "alignment": Sizes(5, 2048, 8192, 65536),
    "bitonic": Sizes(3, 1024, 4096, 32768),
    "digest": Sizes(1000, _M, 4 * _M, 8 * _M),
    "probing": Sizes(1000, 2 * _M, 8 * _M, 16 * _M),
    "frontier": Sizes(1000, _M, 4 * _M, 4 * _M),
    "lookups": Sizes(1000, _M // 8, _M // 2, 8 * _M),
    "cosines": Sizes(24, 3072, 6144, 8192),
    "lone_threads": Sizes(20, 131072, 524288, 262144),
    "polynomial": Sizes(2500, 8 * _M, 32 * _M, 64 * _M),
    "tiny_steps": Sizes(1000, 1000, 1000, 1000),
}
# Timed as one among many queued launches.
QUEUED = {"tiny_steps"}
_INDEX_TYPES = ("int", "uint", "long", "size_t")


def spellings(kernel: str) -> dict[str, str]:
    """Build options by name: each index type, alone and with any macro that `// also:` names."""
    source = (KERNELS / f"{kernel}.cl").read_text()
    types = _INDEX_TYPES if "INDEX" in source else _INDEX_TYPES[:1]
    plain = {name: f"-cl-std=CL3.0 -DINDEX={name}" for name in types}
    return plain | {
        f"{name}, {macro}": f"{options} -D{macro}"
        for macro in re.findall(r"^// also: (\w+)", source, re.M)
        for name, options in plain.items()
    }
