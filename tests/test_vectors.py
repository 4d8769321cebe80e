"""The vectoriser, on code that it could get wrong, and its reasons for falling back."""

import re

import pytest

from anywarp.targets.cpu.vector.memory import MARGIN
from support import ROOT, TESTS, anywarp, narrower_processor, run_file, succeeded, write_source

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


def test_gangs_that_sweep_run_each_block_once_and_know_which_faults(run_source):
    result = run_source(
        """
        __global__ void count(int* cells, int width, size_t wild) {
          int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
          int at = (blockIdx.z * 48 + y) * width + x;
          if (x < width) cells[at + (blockIdx.x == 5 && blockIdx.y == 1) * wild] += at;
        }
        int main() {
          int *cells, total = 2 * 48 * 300, right = 0;
          cudaMallocManaged(&cells, total * sizeof(int));
          cudaMemset(cells, 0, total * sizeof(int));
          count<<<dim3(19, 3, 2), dim3(16, 16)>>>(cells, 300, 0);
          cudaDeviceSynchronize();
          for (int at = 0; at < total; at++) right += cells[at] == at;
          count<<<dim3(19, 3), dim3(16, 16)>>>(cells, 300, 1ull << 58);
          printf("%d %s", total - right, cudaGetErrorName(cudaDeviceSynchronize()));
        }""",
        env={"ANYWARP_DEBUG": 3},
    )
    assert succeeded(result) == "0 cudaErrorIllegalAddress"
    assert '"anywarp-sweeps"="1"' in result.stderr and "in block [5,1,0]" in result.stderr


@pytest.mark.parametrize("threads", [1, 17])
def test_with_avx512_a_narrowed_store_of_one_lane_stays_narrow(tmp_path, threads):
    source = write_source(
        tmp_path,
        "__global__ void k(short* out, const int* in, int n) {"
        f" int x = in[threadIdx.x] * n; if (threadIdx.x < {threads}) out[threadIdx.x] = x >> 3;"
        " out[100 + threadIdx.x] = x; }",
    )
    listing = succeeded(anywarp("emit", "--target=cpu:x86-64-v4", "--block=64", source))
    assert "#APP" in listing and not re.search(r"vmovd\s+%xmm\d+, -?\d*\(", listing)
