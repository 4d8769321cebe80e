"""An executable that was built earlier: its bundle, and what compiling needs."""

import importlib.util
import shutil
import struct
import venv
import zlib
from pathlib import Path

import pytest

from anywarp.bundle import HEADER_BYTES, MAGIC
from support import anywarp, execute, nvcc, succeeded, write_source

PROGRAM = """
#include <cstdio>
__global__ void answer(int* x) { *x = 42; }
int main() {
  int* x;
  cudaMallocManaged(&x, 4);
  for (int i = 0; i < 3; i++) answer<<<1, 1>>>(x);
  cudaError_t status = cudaGetLastError();
  cudaDeviceSynchronize();
  status ? puts(cudaGetErrorName(status)) : printf("%d\\n", *x);
}
"""


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    folder = tmp_path_factory.mktemp("program")
    succeeded(nvcc(write_source(folder, PROGRAM), "-o", folder / "answer"))
    return folder / "answer"


def flip(offset):
    def change(bundle):
        bundle[offset] ^= 0x40

    return change


def make_newer(bundle):
    struct.pack_into("<I", bundle, len(MAGIC), 99)
    struct.pack_into("<I", bundle, HEADER_BYTES - 4, zlib.crc32(bundle[: HEADER_BYTES - 4]))


@pytest.mark.parametrize(
    ("change", "message", "code"),
    [
        (flip(0), "damaged", "cudaErrorInvalidKernelImage"),
        (flip(9), "damaged", "cudaErrorInvalidKernelImage"),
        (flip(21), "damaged", "cudaErrorInvalidKernelImage"),
        (flip(HEADER_BYTES + 500), "damaged", "cudaErrorInvalidKernelImage"),
        (make_newer, "newer anywarp", "cudaErrorUnsupportedPtxVersion"),
    ],
    ids=["magic", "version", "length", "payload", "newer"],
)
def test_a_bad_bundle_gives_one_message(program, tmp_path, change, message, code):
    assert succeeded(execute([program])) == "42\n"  # A warm cache must not hide the damage.
    image, bad = bytearray(program.read_bytes()), Path(shutil.copy(program, tmp_path))
    change(memoryview(image)[image.index(MAGIC + b"\1\0\0\0") :])
    bad.write_bytes(image)
    ran, packaging = execute([bad]), anywarp("package", bad, "-o", tmp_path / "out")
    assert succeeded(ran) == f"{code}\n"
    assert packaging.returncode == 1 and not (tmp_path / "out").exists()
    for result in (ran, packaging):
        (line,) = result.stderr.splitlines()
        assert line.startswith("anywarp: error: ") and message in line


def test_needs_only_llvmlite_and_the_linker(program, tmp_path):
    venv.create(tmp_path / "python", symlinks=True)
    (packages,) = tmp_path.glob("python/lib/python*/site-packages")
    (packages / "llvmlite").symlink_to(Path(importlib.util.find_spec("llvmlite").origin).parent)
    (tools := tmp_path / "tools").mkdir()
    settings = {"ANYWARP_PYTHON": tmp_path / "python/bin/python", "PATH": tools, "PYTHONPATH": ""}
    settings["ANYWARP_CACHE_DIR"] = tmp_path / "cache"
    assert "the linker `ld` is missing" in execute([program], settings).stderr
    (tools / "ld").symlink_to(shutil.which("ld"))
    assert succeeded(execute([program], settings)) == "42\n"
    (packages / "llvmlite").unlink()
    result = execute([program], settings | {"ANYWARP_CACHE_DIR": tmp_path / "cold"})
    assert result.stdout == "cudaErrorJitCompilerNotFound\n"
    (line,) = result.stderr.splitlines()
    assert "llvmlite" in line and "ANYWARP_PYTHON" in line
