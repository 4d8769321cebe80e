"""The opencl and vulkan devices, on real drivers.

Each program runs on one driver, with SPIRV_TESTS=all on every one. Every module is validated.
"""

import os
import re
import struct
from itertools import cycle

import pytest

from drivers import DRIVERS, prefix_of, settings_for
from on_devices import SOURCES
from random_kernels.compare import compare
from support import TESTS, anywarp, execute, flags_of, hipcc, nvcc, succeeded, write_source

pytestmark = pytest.mark.slow
EVERYTHING = os.environ.get("SPIRV_TESTS") == "all"
REFUSED = {
    "calls_indirect": "the recursion in down(int) is not supported",
    "spin_lock_and_fence": "spin_lock_and_fence.cu:9: a loop that waits for a thread",
}
ADVANCED = "half_arithmetic groups_tiles graph_capture async_alloc ptx_bit_operations".split()
ADVANCED += ["texture_filtering", "nvrtc_driver"]
# Drivers take long over these.
LONG = ("math_special_values", "math_library", "groups_tiles")
CHECKING = ("device_code", "vectors")
PROGRAMS = [
    each
    for each in SOURCES
    if each.parent.name in ("core", "reported", "hip") or each.stem in ADVANCED
    if EVERYTHING or each.stem not in LONG
]
RUNS = list(zip(PROGRAMS, cycle(DRIVERS)))
if EVERYTHING:
    RUNS = [(source, driver) for source in PROGRAMS for driver in DRIVERS]


def validate_modules(cache, driver):
    """A cache entry starts with its code, and ends with that code's length and a checksum."""
    environment = "vulkan1.2" if driver == "lavapipe" else "spv1.4"
    entries = [each.read_bytes() for each in cache.glob("**/*") if each.is_file()]
    modules = [each for each in entries if each.startswith(struct.pack("<I", 0x07230203))]
    for entry in modules:
        (cache / "module").write_bytes(entry[: int.from_bytes(entry[-16:-8], "little")])
        validator = prefix_of("lavapipe") / "bin" / "spirv-val"
        succeeded(execute([validator, "--target-env", environment, cache / "module"]))
    return len(modules)


def build(source, folder):
    compiler = hipcc if source.suffix == ".hip" else nvcc
    succeeded(compiler(*flags_of(source), source, "-o", folder / "program"))
    return folder / "program"


def run(source, driver, folder, hidden=""):
    settings = settings_for(driver) | {
        "ANYWARP_HIDE": hidden,
        "ANYWARP_CACHE_DIR": folder / "cache",
    }
    result = execute([build(source, folder)], settings, timeout=600)
    assert validate_modules(folder / "cache", driver) or "error" in result.stderr
    return result


@pytest.mark.parametrize(("source", "driver"), RUNS, ids=lambda each: getattr(each, "stem", each))
def test_prints_what_a_gpu_prints_or_refuses_by_name(source, driver, tmp_path):
    result = run(source, driver, tmp_path)
    if source.stem in REFUSED:
        assert REFUSED[source.stem] in result.stderr and "cpu and nvidia have it" in result.stderr
    else:
        assert succeeded(result) == source.with_suffix(".out").read_text()


@pytest.mark.parametrize(
    ("name", "driver", "hidden"),
    [
        ("shuffle_widths", "intel", "all"),
        ("atomics_all_types", "intel", "all,usm"),
        ("structs_by_value", "pocl", "usm,fine-svm"),
        ("printf_formats", "pocl", "usm,svm"),
        ("barrier_predicates", "pocl", ""),
        ("early_return_bounds", "pocl", ""),
        ("bfloat16_operations", "lavapipe", ""),
        ("streams_ordering", "lavapipe", "same-addresses"),
        ("shared_tiles_and_scan", "lavapipe", "all,same-addresses"),
    ],
)
def test_emulates_what_a_driver_lacks(name, driver, hidden, tmp_path):
    (source,) = TESTS.glob(f"conformance/*/{name}.cu")
    assert (
        succeeded(run(source, driver, tmp_path, hidden)) == source.with_suffix(".out").read_text()
    )


@pytest.mark.parametrize(
    ("name", "driver", "hidden"),
    [
        ("rounding", "lavapipe", ""),
        ("rounding", "intel", ""),
        ("rounding", "intel", "all"),
        ("atomics_in_warps", "intel", ""),
        ("nested_loops", "pocl", ""),
        ("guarded_accesses", "lavapipe", ""),
        ("narrowed_products", "lavapipe", ""),
        ("narrowed_products", "intel", ""),
    ],
)
def test_a_program_that_checks_itself_passes(name, driver, hidden, tmp_path):
    (source,) = (each for each in TESTS.glob(f"*/{name}.cu") if each.parent.name in CHECKING)
    assert succeeded(run(source, driver, tmp_path, hidden)) == "ok\n"


def test_memory_suits_textures_and_a_surface_overrun_is_an_error(tmp_path):
    text = """#include <cstdio>
        __global__ void k(cudaSurfaceObject_t s, int* out) { *out = surf1Dread<int>(s, 64); }
        int main() {
          int* memory;
          for (int i = 0; i < 20; i++) cudaMalloc(&memory, 8), printf("%zu", (size_t)memory % 512);
          cudaResourceDesc resource = {};
          cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
          cudaMallocArray(&resource.res.array.array, &format, 4, 0, cudaArraySurfaceLoadStore);
          cudaSurfaceObject_t surface;
          cudaCreateSurfaceObject(&surface, &resource);
          k<<<1, 1>>>(surface, memory);
          printf(" %d", cudaDeviceSynchronize());
        }"""
    assert run(write_source(tmp_path, text), "intel", tmp_path).stdout == "0" * 20 + " 700"


@pytest.mark.parametrize(("driver", "first"), [("intel", 100), ("pocl", 110), ("lavapipe", 120)])
def test_random_kernels_agree_with_cpu_threads(driver, first):
    settings = settings_for(driver)
    found = compare(
        range(first, first + 6), [settings.pop("ANYWARP_DEVICE"), "cpu-threads"], settings
    )
    assert not found.differing
    assert not found.crashes
    assert found.compared


@pytest.mark.parametrize(
    ("body", "hidden", "message"),
    [
        (
            "*p = *(double*)p * 3;",
            "doubles",
            "program.cu:2: the kernel k(int*) needs double precision",
        ),
        ("*p = *(int*)malloc(4);", "", "program.cu:2: on vulkan, malloc or new"),
        (
            "__shared__ int s[10000]; s[*p] = 1; *p = s[p[1]];",
            "",
            "needs 40000 bytes of shared memory",
        ),
        ("__trap();", "", "the kernel k(int*) failed: it trapped at"),
    ],
)
def test_a_launch_that_cannot_run_fails_and_says_why(body, hidden, message, tmp_path):
    text = f"""#include <cstdio>
        __global__ void k(int* p) {{ {body} }}
        int main() {{
          int* p;
          cudaMalloc(&p, 8), k<<<1, 1>>>(p);
          printf("%d", cudaGetLastError() || cudaDeviceSynchronize());
        }}"""
    result = run(write_source(tmp_path, text), "lavapipe", tmp_path, hidden)
    assert result.stdout == "1" and message in result.stderr


def test_only_the_first_barrier_after_a_global_access_orders_buffers(tmp_path):
    text = """__global__ void k(int* p) {
          __shared__ int s[64];
          s[threadIdx.x] = p[threadIdx.x], __syncthreads();
          s[63 - threadIdx.x] += s[0], __syncthreads();
          if (s[1]) p[s[2]] = 1;
          __syncthreads(), s[3] = p[4], p[5] = s[threadIdx.x];
        }"""
    module = tmp_path / "k.spv"
    succeeded(anywarp("emit", "--target", "vulkan", write_source(tmp_path, text), "-o", module))
    listing = succeeded(execute([prefix_of("lavapipe") / "bin" / "spirv-dis", module]))
    orders = re.findall(r"OpControlBarrier .* %uint_(\d+)$", listing, re.M)
    assert [bool(int(each) & 0x40) for each in orders] == [True, False, True]


def test_a_block_with_16_mib_of_private_memory_runs_on_pocl(tmp_path):
    text = """#include <cstdio>
        __global__ void k(int* p) {
          int own[4096];
          for (int i = 0; i < 4096; i++) own[i] = i + threadIdx.x;
          __syncthreads();
          atomicAdd(p + 1, own[*p]);
        }
        int main() {
          int* p;
          cudaMallocManaged(&p, 8), p[0] = 1, p[1] = 0;
          k<<<1, 1024>>>(p), cudaDeviceSynchronize(), printf("%d", p[1]);
        }"""
    assert succeeded(run(write_source(tmp_path, text), "pocl", tmp_path)) == str(512 * 1025)


def test_cubs_reduction_is_right_on_pocl(tmp_path):
    text = """#include <cub/device/device_reduce.cuh>
        int main() {
          int* cells;
          size_t bytes = 4096;
          cudaMallocManaged(&cells, 2 * bytes);
          for (int i = 0; i < 100; i++) cells[i] = i;
          cub::DeviceReduce::Sum(cells + 1024, bytes, cells, cells + 100, 100);
          cudaDeviceSynchronize();
          printf("%d", cells[100]);
        }"""
    assert succeeded(run(write_source(tmp_path, text), "pocl", tmp_path)) == "4950"


def test_a_package_runs_on_both_without_python(tmp_path):
    source = TESTS / "conformance" / "hip" / "template_launch_reduce.hip"
    succeeded(anywarp("package", source, "--for", "opencl,vulkan", "-o", tmp_path / "folder"))
    for driver in ("intel", "lavapipe"):
        settings = settings_for(driver) | {"ANYWARP_PYTHON": os.devnull}
        printed = succeeded(execute([tmp_path / "folder" / source.stem], settings))
        assert printed == source.with_suffix(".out").read_text()


def test_a_software_driver_is_used_only_if_asked_for(tmp_path):
    source = write_source(tmp_path, "int main() { cudaFree(0); }")
    settings = settings_for("lavapipe") | {"ANYWARP_DEVICE": "", "ANYWARP_DEBUG": 1}
    assert "device 0 is llvmpipe" not in (
        said := execute([build(source, tmp_path)], settings).stderr
    )
    assert "device 0 is" in said


@pytest.mark.parametrize(("target", "environment"), [("opencl", "spv1.4"), ("vulkan", "vulkan1.2")])
def test_emit_writes_all_kernels_as_one_module(target, environment, tmp_path):
    source = TESTS / "conformance" / "core" / "early_return_bounds.cu"
    succeeded(anywarp("emit", "--target", target, source, "-o", module := tmp_path / "all.spv"))
    tools = prefix_of("lavapipe") / "bin"
    succeeded(execute([tools / "spirv-val", "--target-env", environment, module]))
    assert succeeded(execute([tools / "spirv-dis", module])).count("OpEntryPoint") == 2


@pytest.mark.parametrize("driver", ["intel", "lavapipe"])
def test_printf_finds_texts_in_every_memory(driver, tmp_path):
    text = r"""#include <cstdio>
        __device__ char variable[] = "global";
        __constant__ char constant[] = "constant";
        __global__ void k(int n) {
          __shared__ char shared[3];
          char own[3] = {};
          shared[0] = 's', shared[n] = 0, own[n - 1] = 'p';
          printf("%s %s %s %s %.*s %s\n", variable, constant, shared, own, n, variable, "literal");
          variable[0] = 'G';
        }
        int main() { k<<<1, 1>>>(1), cudaDeviceSynchronize(); }"""
    printed = succeeded(run(write_source(tmp_path, text), driver, tmp_path))
    assert printed == "global constant s p g literal\n"
