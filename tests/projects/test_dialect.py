import shutil
from pathlib import Path

import pytest

from support import execute, nvcc, succeeded, write_source

HERE = Path(__file__).parent
PRINTED = """\
10 4 21 11 12 16
21 22 23 24 16 0
1 31 32 33 34 41
9 0 k << <1, 1 >> > () line 79
"""


@pytest.mark.slow
def test_forms_that_only_nvcc_accepts_keep_their_meaning(tmp_path):
    folder = tmp_path / 'a "folder"'
    folder.mkdir()
    originals = {name: (HERE / name).read_text() for name in ("dialect.cu", "dialect.h")}
    for name in originals:
        shutil.copy(HERE / name, folder)
    succeeded(nvcc("-MMD", "dialect.cu", "-o", "program", cwd=folder))
    assert succeeded(execute([folder / "program"])) == PRINTED
    assert {name: (folder / name).read_text() for name in originals} == originals
    rule = (folder / "program.d").read_text().split()
    assert rule == ["program", ":", "dialect.cu", "\\", "dialect.h"]


def test_only_files_that_do_not_know_clang_see_nvccs_macros(run_source, tmp_path):
    portable = "#if defined(__NVCC__) || !defined(__clang__)\n#error\n#endif"
    write_source(tmp_path, portable, "portable.h")
    write_source(tmp_path, "#ifdef __NVCC__\n#define DEVICE __device__\n#endif", "simple.h")
    result = run_source("""
        #include "portable.h"
        #include "simple.h"
        DEVICE int version() { return __CUDACC_VER_MAJOR__; }
        __global__ void kernel() { printf("__NVCC__ %d", version()); }
        int main() { kernel<<<1, 1>>>(); cudaDeviceSynchronize(); }
    """)
    assert succeeded(result) == "__NVCC__ 13"


def test_vectors_are_constructed_as_on_amds_platform(run_source):
    source = """
        #include <hip/hip_common.h>
        #include <hip/hip_fp16.h>
        #include <hip/math_functions.h>
        __global__ void kernel(int n) {
          float2 named(n, fmaxf(2, (3)));
          int3 sum = int3(1, 2, n) + int3(10, 20, 30);
          printf("%g %g %d %g", named.x, named.y, sum.z, float(half2(n).y));
        }
        int main() { kernel<<<1, 1>>>(5); hipDeviceSynchronize(); }
    """
    assert succeeded(run_source(source, "cpu", "-std=c++11", name="program.hip")) == "5 3 35 5"


def test_a_dependent_template_needs_no_keyword(run_source):
    result = run_source("""
        template <class T> struct Scale {
          template <int N> __device__ static void show(int a, int b) { printf("%d ", N * a + b); }
          template <int N> __device__ static int of(int a) { return N * a; }
        };
        template <class T, int N> __global__ void kernel() {
          Scale<T>::show<N>(2, 1);
          printf("%d", Scale<T>::of<N>(5));
        }
        int main() { kernel<float, 3><<<1, 1>>>(); cudaDeviceSynchronize(); }
    """)
    assert succeeded(result) == "7 15"


def test_overloads_on_the_execution_space_stay_distinct(run_source):
    result = run_source("""
        __device__ int where() { return 1; }
        int where() { return 2; }
        __global__ void kernel() { printf("%d", where()); }
        int main() { kernel<<<1, 1>>>(); cudaDeviceSynchronize(); printf("%d", where()); }
    """)
    assert (succeeded(result), result.stderr) == ("12", "")


@pytest.mark.parametrize(
    ("code", "advice"),
    [
        ("__global__ void k(void* p) { *(int*)(p + 4) = 1; }", "cast it to char*"),
        ("__global__ void k(int* p) { switch (*p) { case 0: int x = 1; case 1:; } }", "put braces"),
        ("int h(); __host__ __device__ int f() { return h(); } __global__ void k() { f(); }",
         "#ifndef __CUDA_ARCH__"),
    ],
)  # fmt: skip
def test_other_forms_get_advice(tmp_path, code, advice):
    result = nvcc("-c", write_source(tmp_path, code), cwd=tmp_path)
    assert result.returncode == 1
    assert "program.cu:1:" in result.stderr
    assert advice in result.stderr.partition("anywarp: note:")[2]


@pytest.mark.slow
def test_groups_may_follow_libcudacxx(tmp_path):
    text = """
        #include <cuda/barrier>
        #include <cooperative_groups.h>
        __global__ void kernel() { cooperative_groups::this_thread_block().sync(); }
    """
    succeeded(nvcc("-c", write_source(tmp_path, text), cwd=tmp_path))
