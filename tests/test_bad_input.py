"""Wrong programs, odd files and damaged caches get a clear message, or simply work."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from anywarp.bundle import HEADER_BYTES, MAGIC
from support import TESTS, anywarp, execute, nvcc, succeeded, write_source

HELLO = """// Grüße
__global__ void hello() { printf("hello \\
%d\\n", 7); }
int main() { hello<<<1, 1>>>(); return cudaGetLastError() ?: cudaDeviceSynchronize(); }
"""


@pytest.fixture(scope="module")
def hello(tmp_path_factory):
    source = write_source(tmp_path_factory.mktemp("hello"), HELLO)
    succeeded(nvcc(source, "-o", source.with_suffix("")))
    return source.with_suffix("")


@pytest.fixture(scope="module")
def faults(tmp_path_factory):
    executable = tmp_path_factory.mktemp("faults") / "faults"
    succeeded(nvcc(TESTS / "faults.cu", "-o", executable))
    return executable


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("__global__ void k() { undeclared(); }", "undeclared identifier 'undeclared'"),
        ("int host(); __global__ void k() { host(); }", "call to 'host'"),
        ("__global__ void k() { throw 1; }", "'throw'"),
        ("__global__ void k(long double x, double* y) { *y = x; }", "'long double'"),
        ("__global__ void k(double* y) { *y *= 1.5L; }", "'long double'"),
        (
            "struct S { long double x; }; __global__ void k(S s, int* y) { *y = s.x; }",
            "long double",
        ),
    ],
)
def test_a_compile_error_has_its_file_and_line(run_source, line, named):
    result = run_source(f"int main() {{}}\n{line}\n")
    errors = [each for each in result.stderr.splitlines() if "error:" in each]
    assert result.returncode == 1 and "Traceback" not in result.stderr
    assert "program.cu:2:" in errors[0] and named in errors[0]
    assert len(errors) == len(set(errors))


def test_long_double_is_free_on_the_host_and_keeps_a_struct_in_shape(run_source):
    text = """
    struct Mixed { char tag; long double hostOnly; int count; };
    template <class T> __host__ __device__ T twice(T x) { return x + x; }
    __global__ void show(Mixed mixed) { printf("%d\\n", twice(mixed.count)); }
    int main() { show<<<1, 1>>>({'a', twice(1.5L), 21}); return cudaDeviceSynchronize(); }
    """
    assert succeeded(run_source(text)) == "42\n"


def test_a_kernel_that_cannot_be_compiled_is_named_and_spares_the_others(run_source, engine):
    text = """extern __device__ int elsewhere(int);
    __global__ void odd() { asm volatile("frobnicate.b32;"); }
    __global__ void lacking(int* x) { *x = elsewhere(1); }
    __global__ void fine() { printf("fine\\n"); }
    int main() {
      for (int i = 0; i < 2; i++) odd<<<1, 1>>>(), printf("%d ", cudaGetLastError());
      lacking<<<1, 1>>>(0), printf("%d ", cudaGetLastError());
      fine<<<1, 1>>>();
      return cudaDeviceSynchronize();
    }"""
    result = run_source(text, engine)
    assert succeeded(result) == "801 801 218 fine\n"
    unsupported, undefined = result.stderr.splitlines()
    assert unsupported.startswith("anywarp: error: cannot compile the kernel odd()")
    assert "program.cu:2: " in unsupported and "frobnicate" in unsupported
    assert "lacking(int*)" in undefined and "program.cu:3: elsewhere(int)" in undefined


def test_a_struct_among_variable_arguments_is_refused(tmp_path):
    text = """#include <cstdarg>
    __device__ int last(int n, ...) { va_list v; va_start(v, n); return va_arg(v, int2).y; }
    __global__ void k(int* x) { *x = last(1, int2{1, 2}); }"""
    result = anywarp("emit", write_source(tmp_path, text))
    assert f"{tmp_path}/program.cu:2: a struct in a variable argument list" in result.stderr


@pytest.mark.parametrize(
    ("kernel", "code", "said"),
    [
        ("asserts", 710, "failed an assertion in block [1,0,0], thread [5,0,0]"),
        ("traps", 719, "trapped in block [1,0,0]"),
        ("aborts", 719, "trapped"),
        ("storesToNull", 700, "illegal access at address 0 "),
        ("loadsWildly", 700, "illegal access"),
        ("faultsBetweenBarriers", 700, "illegal access at address 0x14 "),
        ("faultsWhileOthersSpin", 719, "trapped"),
        ("recursesForever", 700, "overflowed its stack"),
        ("recursesForeverAfterBarrier", 700, "overflowed its stack"),
        ("callsNull", 719, "not a device function"),
    ],
)
def test_a_fault_names_its_kernel_and_lasts_until_a_reset(faults, engine, kernel, code, said):
    result = execute([faults, kernel], env={"ANYWARP_DEVICE": engine})
    assert succeeded(result) == f"sync {code} copy {code} launch {code} callback {code} reset 0\n"
    (message,) = (each for each in result.stderr.splitlines() if each.startswith("anywarp:"))
    assert message.startswith(f"anywarp: error: the kernel {kernel}(") and said in message
    if kernel == "asserts":
        assert "block: [1,0,0], thread: [5,0,0] Assertion `!chosen()` failed." in result.stderr


def test_what_a_warp_printed_survives_its_trap(faults, engine):
    result = execute([faults, "printsAndTraps"], env={"ANYWARP_DEVICE": engine})
    assert succeeded(result).startswith("0 1 2 sync 719")


def test_a_blocking_launch_reports_its_own_fault(run_source):
    text = "__global__ void k() { __trap(); } int main() { k<<<1, 1>>>(); "
    text += 'printf("%d", cudaGetLastError()); }'
    assert succeeded(run_source(text, env={"CUDA_LAUNCH_BLOCKING": 1})) == "719"


def test_a_fault_in_host_code_stays_the_programs_own(faults):
    result = execute([faults, "host"])
    assert (result.returncode, result.stderr) == (-11, "")


@pytest.mark.parametrize(
    ("name", "contents"),
    [
        ("é è/a $b #1 'c'.cu", b"\xef\xbb\xbf" + HELLO.replace("\n", "\r\n").encode()),
        ("latin-\udce9/b.cu", HELLO.encode("latin-1")),
    ],
    ids=["bom-crlf", "latin-1"],
)
def test_odd_names_and_encodings_work(tmp_path, name, contents):
    source = tmp_path / name
    source.parent.mkdir()
    source.write_bytes(contents)
    settings = {"ANYWARP_CACHE_DIR": source.parent, "TMPDIR": source.parent, "ANYWARP_DEBUG": 1}
    for is_first in (True, False):
        result = anywarp("run", source, env=settings)
        assert (succeeded(result), "compiling" in result.stderr) == ("hello 7\n", is_first)


def test_a_cache_that_cannot_be_written_only_costs_time(hello):
    # Nobody, root included, can make a folder inside a file.
    result = anywarp("run", hello.with_suffix(".cu"), env={"ANYWARP_CACHE_DIR": hello / "cache"})
    assert (succeeded(result), result.stderr) == ("hello 7\n", "")


@pytest.mark.slow
def test_runs_can_share_a_cold_cache(hello, tmp_path):
    def run(_):
        return anywarp("run", hello.with_suffix(".cu"), env={"ANYWARP_CACHE_DIR": tmp_path})

    with ThreadPoolExecutor(4) as pool:
        assert {succeeded(result) for result in pool.map(run, range(4))} == {"hello 7\n"}


@pytest.mark.parametrize("offset", [0, 16, HEADER_BYTES + 100], ids=["magic", "length", "bitcode"])
def test_damaged_device_code_is_refused(hello, tmp_path, offset):
    image = bytearray(hello.read_bytes())
    image[image.index(MAGIC) + offset] ^= 0x40
    damaged = tmp_path / "damaged"
    damaged.write_bytes(image)
    damaged.chmod(0o755)
    result = execute([damaged])
    assert (result.returncode, result.stdout) == (200, "") and "damaged" in result.stderr


@pytest.mark.parametrize("python", ["/absent", "false"])
def test_a_compiler_that_cannot_run_is_reported(hello, tmp_path, python):
    result = execute([hello], env={"ANYWARP_CACHE_DIR": tmp_path, "ANYWARP_PYTHON": python})
    assert result.returncode == 221 and result.stderr.startswith("anywarp: error: ")
    assert python in result.stderr
