"""What can be checked of the nvidia and amd targets without a GPU. on_devices.py does the rest."""

import re
import shutil
import struct
from functools import cache

import msgpack
import pytest

from anywarp.cli.run import read_flags
from anywarp.frontend import elf
from anywarp.frontend.compiler import compile_device_code
from anywarp.jit.program import Program
from anywarp.jit.record import Record
from anywarp.passes.base import Runner
from anywarp.targets import find_target
from anywarp.targets.base import Specialization
from on_devices import SOURCES, name_of
from support import ROOT, TESTS, anywarp, execute, flags_of, nvcc, succeeded, write_source

# Thrust and CUB instantiate many large kernels that a program never launches.
OWN = [each for each in SOURCES if each.parent.name != "libraries"]
CORE = [each for each in SOURCES if each.parent.name == "core"]
# Each processor's number in an ELF header, and its lanes in a wave.
AMD_PROCESSORS = {"gfx90a": (0x3F, 64), "gfx942": (0x4C, 64), "gfx1100": (0x41, 32)}


@cache
def program_of(source):
    options = read_flags([*flags_of(source), str(source)])
    return Program([compile_device_code(options.sources[0], options)], Runner())


def compiled_kernels(source, target_name, processor, block=None):
    """Each kernel's description, and its code."""
    program, target = program_of(source), find_target(target_name, processor)
    for described in map(Record, Record(program.description).values("kernel")):
        module = program.cut(described.text("name"), target.capabilities)
        yield described, target.compile(module, Specialization(block), Runner(verifies=True))


def check_ptx(ptx, processor, folder):
    """Assembles it, if NVIDIA's assembler is installed."""
    if shutil.which("ptxas"):
        path = write_source(folder, ptx, "kernel.ptx")
        succeeded(execute(["ptxas", "-O1", f"-arch={processor}", path, "-o", folder / "kernel"]))


@pytest.mark.slow
@pytest.mark.parametrize("source", [*OWN, *sorted(TESTS.glob("device_code/*.cu"))], ids=name_of)
def test_every_kernel_becomes_ptx(source, tmp_path):
    for described, compiled in compiled_kernels(source, "nvidia", "sm_80"):
        ptx = compiled.code.decode()
        signature = re.search(rf"\.entry {re.escape(compiled.facts['entry'])}\((.*?)\)", ptx, re.S)
        assert signature[1].count(".param") - len(described.values("parameter")) in (0, 1)
        externals = set(re.findall(r"^\.extern \.func (?:\(.*?\) )?(\w+)", ptx, re.M))
        assert externals <= {"vprintf", "__assertfail", "malloc", "free"}
        check_ptx(ptx, "sm_80", tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["half_arithmetic", "wmma_gemm", "ptx_bit_operations"])
def test_a_card_before_sm_80_gets_only_its_own_instructions(name, tmp_path):
    source = TESTS / "conformance" / "advanced" / f"{name}.cu"
    for _, compiled in compiled_kernels(source, "nvidia", "sm_75", (32, 1, 1)):
        assert b".target sm_75" in compiled.code
        check_ptx(compiled.code.decode(), "sm_75", tmp_path)


def ptx_of(folder, text, *options):
    return succeeded(anywarp("emit", "--target", "nvidia", *options, write_source(folder, text)))


def test_ptx_uses_the_hardware(tmp_path):
    ptx = ptx_of(
        tmp_path,
        """
        __constant__ float read[4], escapes[4];
        __global__ void k(float4* v, float* f, int* i, const float** kept) {
          v[0] = v[9];
          *f = read[*i] + __expf(f[1]);
          *kept = escapes;
          i[1] = __reduce_add_sync(~0u, int(f[2]));
          atomicAdd_system(i + 2, 1);
          __atomic_fetch_or(i + 3, 1, __ATOMIC_RELEASE);
          asm volatile("pmevent 1;");
        }""",
    )
    expected = "ex2.approx cvt.rzi.s32.f32 redux.sync.add atom.sys fence.acq_rel pmevent"
    assert [word for word in expected.split() if word not in ptx] == []
    assert re.search(r"ld\.global\.(v4\.b32|v2\.b64)", ptx)
    assert set(re.findall(r"\.const .* (anywarp_\w+)\[", ptx)) == {
        "anywarp_mirror_0",
        "anywarp_addresses",
    }


def test_the_low_half_of_a_sum_is_masked_before_it_is_stored(tmp_path):
    ptx = ptx_of(tmp_path, "__global__ void k(int* p, double x) { *p = __double2loint(x + 1); }")
    assert re.search(r"and\.b64 low0, %rd\d+, 4294967295; st\.global\.b32\s+\S+ low0;", ptx)


def test_the_high_half_of_a_product_is_shifted_out(tmp_path):
    loop = "while (x) *p = x = p[unsigned(1ull * x * a >> 32) * b % 1000]"
    ptx = ptx_of(
        tmp_path,
        f"using U = unsigned; __global__ void k(U* p, U x, U a, U b) {{ {loop}; }}",
    )
    assert "shr.u64 high" in ptx and not re.search(r"mov\.b64\s+\{", ptx)


def test_only_loops_without_global_loads_are_unrolled_for_an_unknown_count(tmp_path):
    loop = "__global__ void k(float* p, int n, float x) {{ while (n--) x = x * x + {}; *p = x; }}"
    assert ptx_of(tmp_path, loop.format("p[n]")).count("fma.rn") == 1
    assert ptx_of(tmp_path, loop.format("2")).count("fma.rn") > 4


def test_narrow_floats_are_negated_by_the_hardware(tmp_path):
    ptx = ptx_of(
        tmp_path,
        """
        #include <cuda_bf16.h>
        #include <cuda_fp16.h>
        __global__ void k(unsigned* p) {
          p[0] = __half_as_ushort(__hneg(__ushort_as_half(p[0])));
          p[1] = __bfloat16_as_ushort(__hneg(__ushort_as_bfloat16(p[1])));
        }""",
    )
    assert "neg.f16 %" in ptx and "neg.bf16 %" in ptx


def test_a_later_card_gets_the_latest_known_ptx(tmp_path):
    source = write_source(tmp_path, "__global__ void k() {}")
    assert ".target sm_90" in succeeded(anywarp("emit", "--target", "nvidia:sm_120", source))


@pytest.mark.parametrize("target", ["nvidia:sm_61", "nvidia:hopper", "amd:gfx803"])
def test_an_unknown_processor_is_named(tmp_path, target):
    result = anywarp("emit", "--target", target, write_source(tmp_path, "__global__ void k() {}"))
    assert result.returncode != 0
    assert f"'{target.partition(':')[2]}'" in result.stderr


def amd_metadata(image):
    note = elf.contents(image, elf.sections(image)[".note"])
    _, size, _ = struct.unpack_from("<III", note)
    return msgpack.unpackb(note[20 : 20 + size])


@pytest.mark.slow
@pytest.mark.parametrize("source", CORE, ids=name_of)
@pytest.mark.parametrize("processor", AMD_PROCESSORS)
def test_every_core_kernel_links_for_amd(source, processor):
    number, lanes = AMD_PROCESSORS[processor]
    for described, compiled in compiled_kernels(source, "amd", processor):
        image = compiled.code
        assert image[0x30] == number
        assert elf.undefined_symbols(image) <= {""}
        metadata = amd_metadata(image)
        assert metadata["amdhsa.target"] == f"amdgcn-amd-amdhsa--{processor}"
        (kernel,) = metadata["amdhsa.kernels"]
        assert kernel[".name"] == compiled.facts["entry"]
        assert kernel[".wavefront_size"] == lanes
        assert kernel[".max_flat_workgroup_size"] == int(described.text("max_threads"))
        assert bool(kernel[".group_segment_fixed_size"]) >= bool(
            int(described.text("shared_bytes"))
        )
        declared = [each for each in kernel[".args"] if "hidden" not in each[".value_kind"]]
        assert [(each[".offset"], each[".size"]) for each in declared] == [
            (int(each.text("offset")), int(each.text("bytes")))
            for each in map(Record, described.values("parameter"))
        ]


@pytest.mark.parametrize(
    ("body", "named"),
    [
        ("*p = (int*)malloc(4);", "malloc or new"),
        (
            "if (threadIdx.x & 1) **p = __shfl_xor_sync(~0u, **p, 1);"
            " else p[1][1] = 3 + __shfl_xor_sync(~0u, 2, 3);",
            "code in which lanes may meet at a warp operation across a branch",
        ),
    ],
)
def test_amd_refuses_by_name(tmp_path, body, named):
    source = write_source(tmp_path, f"\n__global__ void k(int** p) {{ {body} }}")
    result = anywarp("emit", "--target", "amd", source)
    assert result.returncode != 0
    assert f"program.cu:2: on amd, {named}" in result.stderr


def test_amd_warns_of_a_loop_that_waits(tmp_path):
    source = write_source(tmp_path, "__global__ void k(int* p) { while (atomicCAS(p, 0, 1)); }")
    ((_, compiled),) = compiled_kernels(source, "amd", "gfx90a")
    assert "program.cu:1: on amd this loop never ends if" in compiled.facts["warning"]


def test_the_amd_mailbox_delivers_what_is_printed(tmp_path):
    native, program = ROOT / "native", tmp_path / "mailbox"
    sources = [TESTS / "gpu" / "mailbox.cpp", native / "runtime" / "core" / "device_printf.cpp"]
    includes = [f"-I{native / 'runtime'}", f"-I{native / 'devicelib'}"]
    succeeded(execute(["g++", "-std=c++17", "-pthread", *includes, *sources, "-o", program]))
    first, taken, *lines = succeeded(execute([program])).splitlines()
    assert (first, taken) == ("  -7 gone ab abc 100% 2.5 x 1099511627776", "taken 9")
    for thread in range(4):
        own = [line for line in lines if line.startswith(f"{thread} ")]
        assert own == [f"{thread} {number} {'.' * 1000}" for number in range(3000)]
    assert [line for line in lines if line.startswith("lost")] == ["lost 0", "lost 1"]


@pytest.fixture(scope="module")
def counter(tmp_path_factory):
    folder = tmp_path_factory.mktemp("counter")
    text = """
        #include <cstdio>
        int main() { int count; puts(cudaGetErrorName(cudaGetDeviceCount(&count))); }"""
    succeeded(nvcc(write_source(folder, text), "-o", folder / "counter"))
    return folder / "counter"


def has_library(device):
    listed = succeeded(anywarp("devices")).splitlines()
    return not any(line.startswith(device) and "is not installed" in line for line in listed)


@pytest.mark.parametrize("device", ["nvidia", "amd"])
def test_a_missing_driver_gives_one_message(counter, device):
    if has_library(device):
        pytest.skip("this machine has the driver")
    result = execute([counter], {"ANYWARP_DEVICE": device})
    assert result.stdout == "cudaErrorInsufficientDriver\n"
    (message,) = result.stderr.splitlines()
    assert message.startswith("anywarp: error:") and "is not installed" in message


def test_an_old_driver_is_an_error_if_asked_for_and_a_warning_otherwise(counter, tmp_path):
    text = "int cuDriverGetVersion(int* version) { *version = 11080; return 0; }"
    source = write_source(tmp_path, text, "driver.c")
    succeeded(execute(["gcc", "-shared", "-fPIC", source, "-o", tmp_path / "libcuda.so.1"]))
    for device, status, severity in [
        ("nvidia", "cudaErrorInsufficientDriver", "error"),
        ("", "cudaSuccess", "warning"),
    ]:
        result = execute([counter], {"ANYWARP_DEVICE": device, "LD_LIBRARY_PATH": tmp_path})
        assert result.stdout == status + "\n"
        (message,) = result.stderr.splitlines()
        assert message.startswith(f"anywarp: {severity}:")
        assert "too old: it supports CUDA 11.8" in message


def test_devices_says_that_amd_is_untried():
    listed = succeeded(anywarp("devices")).splitlines()
    assert "never run on hardware" in next(line for line in listed if line.startswith("amd"))
