"""The examples of docs/extending.md."""

import re
import shutil
import sys

import pytest

from support import ROOT, execute, run_file, succeeded, write_source

pytestmark = pytest.mark.slow
EXAMPLES = ROOT / "examples" / "extending"


@pytest.mark.parametrize("device", ["vortex", "cpu"])
def test_a_custom_instruction(device):
    assert succeeded(run_file(EXAMPLES / "instruction.cu", device)).endswith("add up to 2500\n")


def test_an_intrinsic_whose_result_is_uniform(tmp_path):
    text = """extern "C" __device__ int __anywarp_vortex_vote_all(int);
        __global__ void k(int* p) { if (__anywarp_vortex_vote_all(p[threadIdx.x])) *p = 0; }"""
    command = [sys.executable, EXAMPLES / "intrinsic.py", "--target=vortex", "--block=32"]
    succeeded(execute([*command, write_source(tmp_path, text), "-o", tmp_path / "k.vxbin"]))
    code = (tmp_path / "k.vxbin.s").read_text().partition("kernel_0:")[2]
    assert "vx_vote_all" in code and "vx_split" not in code


def test_a_host_call(tmp_path):
    package, example, native = tmp_path / "anywarp", EXAMPLES / "host_call.cpp", ROOT / "native"
    shutil.copytree(ROOT / "src" / "anywarp", package, ignore=shutil.ignore_patterns("_native"))
    with (package / "catalog" / "entries" / "device.api").open("a") as entries:
        print(re.search(r"^//   (.*)", example.read_text(), re.M)[1], file=entries)
    generate = [sys.executable, "-S", "-m", "anywarp.catalog.generate", native / "include"]
    succeeded(execute([*generate, made := tmp_path / "made"], {"PYTHONPATH": tmp_path}))
    for prefix in ("cuda", "hip"):
        assert f"{prefix}DeviceGetSharedBytes(size_t* bytes" in (made / "exports.cpp").read_text()
    folders = (native / "runtime", native / "include", made, made / "include")
    succeeded(
        execute(["g++", "-std=c++17", "-fsyntax-only", *(f"-I{f}" for f in folders), example])
    )


def test_a_target():
    source = ROOT / "bench" / "kernels" / "triad.cu"
    counts = succeeded(execute([sys.executable, EXAMPLES / "target.py", "--target=census", source]))
    assert "  2 load\n" in counts and "  1 store\n" in counts
