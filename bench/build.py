"""Builds the contenders' executables. Only `with_anywarp` needs anywarp's own compiler."""

from __future__ import annotations

import hashlib
import os
import platform
import shlex
import shutil
import subprocess
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from anywarp.errors import AnywarpError
from bench.suite import FOLDER, KERNELS

HOST = FOLDER / "host"
PRODUCTS = FOLDER.parent / "build" / "bench"
_GXX = ("g++", "-std=c++17", "-O2", "-Wall", "-Wextra", *shlex.split(os.getenv("CXXFLAGS", "")))


def output_of(command: Sequence[str | Path], environment: Mapping[str, str] | None = None) -> str:
    """Runs a command that must succeed, with `environment` added to ours."""
    if not shutil.which(command[0]):
        raise AnywarpError(f"{command[0]} is not installed")
    added = os.environ | dict(environment or {})
    result = subprocess.run(command, env=added, capture_output=True, text=True, check=False)
    if result.returncode:
        said = (result.stdout + result.stderr).strip()
        raise AnywarpError(f"`{' '.join(map(str, command))}` failed:\n{said}")
    return result.stdout


def _product(name: str, key: object, write: Callable[[Path], object]) -> Path:
    """The file that `write` makes, once for each key."""
    product = PRODUCTS / f"{hashlib.sha256(ascii(key).encode()).hexdigest()[:12]}-{name}"
    if not product.exists():
        PRODUCTS.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=PRODUCTS) as workshop:
            write(Path(workshop, name))
            Path(workshop, name).replace(product)
    return product


def _built(name: str, command: Sequence[str | Path]) -> Path:
    """What the command writes, reused until it or any of the benchmark's sources changes."""
    sources = sorted([*HOST.iterdir(), *KERNELS.glob("*.cu")])
    key = (command, [source.read_bytes() for source in sources])
    return _product(name, key, lambda path: output_of([*command, "-o", path]))


def common_objects() -> list[Path]:
    """g++ builds the references and the timing loop, so no contender judges itself."""
    names = ("problems", "irregular", "contender")
    return [_built(f"{name}.o", [*_GXX, "-c", HOST / f"{name}.cpp"]) for name in names]


def _main_source(kernels: Sequence[str], suffix: str, host: str, *first: str) -> Path:
    names = sorted({*kernels, "empty"})
    lines = [
        *first,
        *(f'#include "kernels/{name}{suffix}"' for name in names),
        f"#define FOR_EACH_KERNEL(X) {' '.join(f'X({name})' for name in names)}",
        f'#include "host/{host}"',
    ]
    name = f"main{Path(host).suffix}"
    return _product(name, lines, lambda path: path.write_text("\n".join(lines) + "\n"))


def cuda_source(kernels: Sequence[str]) -> Path:
    return _main_source(kernels, ".cu", "cuda.cu")


def _cuda_arguments(kernels: Sequence[str]) -> list[str | Path]:
    """What either CUDA compiler is given for a contender that holds these kernels."""
    return ["-std=c++17", "-I", FOLDER, cuda_source(kernels), *common_objects()]


def with_anywarp(arguments: Sequence[str | Path], output: Path) -> Path:
    from anywarp.frontend.build import build_cached
    from anywarp.frontend.flags import parse_flags

    with TemporaryDirectory() as spare:
        shutil.copy(build_cached(parse_flags(["-O3", *map(str, arguments)]), Path(spare)), output)
    return output


def anywarp_contender(kernels: Sequence[str], output: Path) -> Path:
    return with_anywarp(_cuda_arguments(kernels), output)


def sycl_contender(kernels: Sequence[str], output: Path) -> Path:
    source = _main_source(kernels, ".hpp", "sycl.cpp", "#include <sycl/sycl.hpp>")
    return with_anywarp(["-fsycl", "-I", FOLDER, source, *common_objects()], output)


def nvcc_contender(kernels: Sequence[str], architecture: str) -> Path:
    return _built("nvcc", ["nvcc", "-O3", f"-arch={architecture}", *_cuda_arguments(kernels)])


def opencl_contender(loader: Path) -> Path:
    linked = (loader, "-Xlinker", "-rpath-link", "-Xlinker", loader.parent)
    return _built("opencl", [*_GXX, HOST / "opencl.cpp", *common_objects(), *linked])


def stopwatch() -> Path:
    return _built("stopwatch", [*_GXX, HOST / "stopwatch.cpp"])


def ceilings() -> Path:
    native = ["-march=native"] * (platform.machine() == "x86_64")
    flags = ("-fopenmp", "-ffp-contract=fast", *native)
    return _built("ceilings", [*_GXX, *flags, HOST / "ceilings.cpp"])
