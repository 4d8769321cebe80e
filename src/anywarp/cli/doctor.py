"""anywarp doctor"""

from __future__ import annotations

import importlib.util
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from anywarp import cache, installation
from anywarp.cli.arguments import Parser

_TRIAL = """
__global__ void twice(int* x) { *x *= 2; }
int main() {
  int* x;
  if (cudaMallocManaged(&x, sizeof *x)) return 1;
  *x = 21;
  twice<<<1, 1>>>(x);
  return cudaDeviceSynchronize() || *x != 42;
}
"""


def _has_package(name: str) -> bool:
    return importlib.util.find_spec(name) is not None


def _cache_is_writable() -> bool:
    if not (folder := cache.part("kernels")):
        return False
    try:
        with tempfile.TemporaryFile(dir=folder):
            return True
    except OSError:
        return False


def _kernel_runs() -> bool:
    with tempfile.TemporaryDirectory(prefix="anywarp-") as folder:
        source = Path(folder, "trial.cu")
        source.write_text(_TRIAL)
        command = [sys.executable, "-m", "anywarp", "run", str(source)]
        return subprocess.run(command, check=False).returncode == 0


# What is checked, the check, and the remedy.
_REQUIRED: list[tuple[str, Callable[[], object], str]] = [
    ("the runtime", installation.RUNTIME.exists, "reinstall anywarp, or run `make` in a checkout"),
    ("Clang", lambda: _has_package("ziglang"), "pip install ziglang==0.17.1"),
    ("LLVM", lambda: _has_package("llvmlite"), "pip install 'llvmlite==0.50.*'"),
    ("g++", lambda: shutil.which("g++"), "install g++ (apt install g++; dnf install gcc-c++)"),
    ("ld", lambda: shutil.which("ld"), "install binutils"),
]


def _report(what: str, passed: object, remedy: str) -> bool:
    print(f"ok       {what}" if passed else f"missing  {what}: {remedy}", flush=True)
    return bool(passed)


def main(words: list[str]) -> int:
    Parser("doctor").parse_args(words)
    results = [_report(what, check(), remedy) for what, check, remedy in _REQUIRED]
    advice = "every run will compile again; set ANYWARP_CACHE_DIR to a folder you can write"
    _report(f"a writable cache at {installation.cache_folder()}", _cache_is_writable(), advice)
    healthy = all(results) and _report("a working kernel", _kernel_runs(), "see the message above")
    return 0 if healthy else 1
