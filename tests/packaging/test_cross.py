"""Folders for other processors: each level of x86-64, and Arm and RISC-V under qemu-user.
CROSS_TESTS=all runs every program, not only a slice."""

import os
import platform
import shutil
from pathlib import Path

import pytest

from support import ENGINES, TESTS, anywarp, execute, flags_of, nvcc, succeeded, write_source

HERE = Path(__file__).parent
SLICE = ("atomics_all_types", "float_conversions", "shuffle_widths", "spin_lock_and_fence")
PROGRAMS = [
    source
    for folder in ("core", "reported", "hip")
    for source in sorted(TESTS.glob(f"conformance/{folder}/*"))
    if source.suffix != ".out" and (source.stem in SLICE or os.environ.get("CROSS_TESTS") == "all")
]
# The oldest 64-bit Raspberry Pi, and a board with nothing beyond RV64GC.
MODELS = {"aarch64-linux-gnu": "cortex-a53", "riscv64-linux-gnu": "sifive-u54"}
FIRST_BUILD_LIMIT = 1200


def emulator(triple):
    return f"qemu-{triple.partition('-')[0]}-static"


@pytest.fixture(scope="module", params=MODELS)
def triple(request, tmp_path_factory):
    """A host target whose runtime has been built."""
    name = request.param
    if not shutil.which(emulator(name)) or not Path("/usr", name, "lib/libc.so.6").exists():
        pytest.skip("needs qemu-user-static, libc6-arm64-cross and libc6-riscv64-cross")
    source = write_source(tmp_path_factory.mktemp("first"), "int main() {}", "empty.c")
    flags = ["--host-target", name, source, "-o", source.with_suffix("")]
    succeeded(nvcc(*flags, timeout=FIRST_BUILD_LIMIT))
    return name


def emulate(triple, program, engine="cpu"):
    command = [emulator(triple), "-cpu", MODELS[triple], "-L", f"/usr/{triple}", program]
    settings = {"ANYWARP_DEVICE": engine, "ANYWARP_PYTHON": os.devnull}
    return succeeded(execute(command, settings))


def package(triple, source, folder):
    flags = ["--host-target", triple, "--for", ",".join(ENGINES), *flags_of(source)]
    succeeded(anywarp("package", *flags, source, "-o", folder))
    return folder / source.stem


@pytest.mark.slow
@pytest.mark.parametrize("source", PROGRAMS, ids=lambda source: source.stem)
def test_prints_what_a_gpu_prints(triple, source, tmp_path):
    program = package(triple, source, tmp_path)
    for engine in ENGINES:
        assert emulate(triple, program, engine) == source.with_suffix(".out").read_text(), engine


@pytest.mark.slow
@pytest.mark.skipif(platform.machine() != "x86_64", reason="needs an x86-64 machine")
@pytest.mark.parametrize("source", PROGRAMS, ids=lambda source: source.stem)
def test_each_level_of_x86_prints_the_same(source, tmp_path):
    succeeded(anywarp("package", *flags_of(source), source, "-o", tmp_path))
    has_avx2 = "avx2" in Path("/proc/cpuinfo").read_text()
    for level in ("native", "baseline", *["x86-64-v3"] * has_avx2):
        printed = succeeded(execute([tmp_path / source.stem], {"ANYWARP_CPU": level}))
        assert printed == source.with_suffix(".out").read_text(), level


@pytest.mark.slow
def test_operations_that_some_processors_lack(triple, tmp_path):
    program = package(triple, HERE / "processors.cu", tmp_path)
    assert [emulate(triple, program, engine) for engine in ENGINES] == ["ok\n"] * len(ENGINES)


@pytest.mark.slow
def test_the_standard_library(triple, tmp_path):
    program = package(triple, HERE / "standard_library.cu", tmp_path)
    assert emulate(triple, program) == "thrown 10.625 30.75 2 9.5"


@pytest.mark.slow
def test_builds_in_steps_as_a_makefile_does(triple, tmp_path):
    succeeded(nvcc("--host-target", triple, "-c", HERE / "shapes.cu", cwd=tmp_path))
    succeeded(nvcc(f"--host-target={triple}", "shapes.o", "-o", "shapes", cwd=tmp_path))
    succeeded(anywarp("package", "shapes", "-o", "out", cwd=tmp_path))
    assert emulate(triple, tmp_path / "out/shapes") == "ok\n"


# An emulator on x86 never reorders loads, so only the instructions can show this.
@pytest.mark.parametrize(
    ("level", "fence", "acquiring"),
    [("armv8-a", "dmb\tishld", "ldaxr"), ("rv64gc", "fence\tr, rw", ".aq")],
)
def test_signals_between_blocks_are_ordered(tmp_path, engine, level, fence, acquiring):
    text = """
    __global__ void polls(volatile int* flag, int* data) { while (!*flag); data[1] = data[0]; }
    __global__ void locks(int* lock, int* data) { while (atomicCAS(lock, 0, 1)); data[0]++; }
    __global__ void isLast(int* done, int* data) { if (atomicAdd(done, 1) == 9) data[0]++; }
    __global__ void counts(int* sum, int* data) { atomicAdd(sum + data[threadIdx.x], 1); }
    __global__ void inBlock(int* data) {
      __shared__ volatile int near[64];
      near[threadIdx.x] = data[threadIdx.x];
      data[threadIdx.x] = near[threadIdx.x ^ 1];
    }
    """
    listing = anywarp("emit", "--target", f"{engine}:{level}", write_source(tmp_path, text))
    _, polls, locks, is_last, counts, in_block = succeeded(listing).split("/* _Z")
    assert fence in polls and acquiring in locks and acquiring in is_last
    assert not any(word in code for word in (fence, acquiring) for code in (counts, in_block))
