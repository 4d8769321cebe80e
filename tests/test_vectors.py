"""The vectoriser, on code that it could get wrong, and its reasons for falling back."""

import re

import pytest

from anywarp.targets.cpu.vector.memory import MARGIN
from support import ROOT, TESTS, narrower_processor, run_file, succeeded

PROGRAMS = sorted(TESTS.glob("vectors/*.cu"))
SETTINGS = {
    "native": {},
    "narrower": {"ANYWARP_CPU": narrower_processor()},
    "baseline-any-shape": {"ANYWARP_CPU": "baseline", "ANYWARP_SPECIALIZE": 0},
}


@pytest.mark.slow
@pytest.mark.parametrize("setting", SETTINGS)
@pytest.mark.parametrize("source", PROGRAMS, ids=lambda source: source.stem)
def test_vector_code_is_right(source, setting):
    result = run_file(source, env=SETTINGS[setting] | {"ANYWARP_DEBUG": 1})
    assert succeeded(result) == "ok\n"
    assert "runs on vectors" in result.stderr and "runs on cpu-threads" not in result.stderr


def test_the_runtime_maps_the_margin_that_vector_code_reads():
    header = (ROOT / "native/runtime/devices/cpu/kernel_abi.h").read_text()
    assert int(re.search(r"kMargin = (\d+) << 10;", header)[1]) << 10 >= MARGIN


FALLBACKS = {
    "a loop may wait for another thread": (
        "while (atomicCAS(out + 1, 0, 1)) {} out[0] += 1; __threadfence(); atomicExch(out + 1, 0);"
    ),
    "lanes may meet at a warp operation across a branch": (
        "if (threadIdx.x & 1) atomicAdd(out, __shfl_xor_sync(~0u, 0, 1));"
        " else atomicSub(out, __shfl_xor_sync(~0u, 2, 1));"
    ),
}


@pytest.mark.parametrize("reason", FALLBACKS)
def test_a_fallback_gives_its_reason_and_line(run_source, reason):
    result = run_source(
        f"__global__ void kernel(int* out) {{ {FALLBACKS[reason]} }}\n"
        "int main() { int* out; cudaMallocManaged(&out, 8); cudaMemset(out, 0, 8);"
        ' kernel<<<1, 64>>>(out); cudaDeviceSynchronize(); printf("%d", *out); }',
        env={"ANYWARP_DEBUG": 1},
    )
    assert succeeded(result) == "64"
    assert f"runs on cpu-threads because {reason} at " in result.stderr
    assert "program.cu:1\n" in result.stderr
