"""The language beyond its core. Each program in language/ checks itself, and prints "done"."""

import pytest

from support import TESTS, run_file, succeeded

pytestmark = pytest.mark.slow

PROGRAMS = sorted(TESTS.glob("language/*.cu"))


@pytest.mark.parametrize("source", PROGRAMS, ids=lambda source: source.stem)
def test_program_passes_its_checks(source, engine):
    assert succeeded(run_file(source, engine)) == "done\n"


def failure_of(run_source, kernel, *flags, head=""):
    """What a program says when one thread runs this kernel, which must not succeed."""
    main = "int main() { k<<<1, 1>>>(); return cudaGetLastError() || cudaDeviceSynchronize(); }"
    result = run_source(f"{head}\n__global__ void k() {{ {kernel} }}\n{main}", "cpu", *flags)
    assert result.returncode == 1, result.stderr
    return result.stderr


def test_grid_sync_needs_a_cooperative_launch(run_source):
    kernel, head = "cooperative_groups::this_grid().sync();", "#include <cooperative_groups.h>"
    assert "cudaLaunchCooperativeKernel" in failure_of(run_source, kernel, head=head)


def test_freeing_twice_is_reported(run_source):
    kernel = "void* volatile p = malloc(8); free(p); free(p);"
    assert "already free" in failure_of(run_source, kernel)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("frobnicate.b32 %0, 1;", "the PTX instruction 'frobnicate.b32 %0, 1'"),
        ("add.u32.twice %0, 1, 2;", ".twice in the PTX instruction"),
        ("add.u32 %0, 1, 2, 3;", "the PTX instruction 'add.u32 %0, 1, 2, 3'"),
        ("mov.u32 %0, %%pm0;", "the name %pm0 in"),
        ("mov.u32 %0, [1;", "the PTX text"),
        (".local .b32 spare;", "the PTX directive '.local .b32 spare'"),
    ],
)
def test_unknown_ptx_is_an_error_with_its_line(run_source, text, named):
    report = failure_of(run_source, f'int r; asm("{text}" : "=r"(r)); printf("%d", r);')
    assert f"program.cu:2: {named}" in report


def test_a_nested_launch_that_cannot_run_is_reported(run_source):
    head = "__global__ __launch_bounds__(32) void child() {}"
    report = failure_of(run_source, "child<<<1, 64>>>();", "-rdc=true", head=head)
    assert "a kernel's launch of child() failed" in report


def test_a_loop_that_cannot_be_unrolled_is_no_cause_for_a_warning(run_source):
    result = run_source("""
        __global__ void k(int rounds) {
          _Pragma("unroll") for (int i = 0; i < rounds; i++) rounds -= __syncthreads_count(i);
        }
        int main() { k<<<1, 2>>>(9); return cudaDeviceSynchronize(); }""")
    assert (result.returncode, result.stderr) == (0, "")
