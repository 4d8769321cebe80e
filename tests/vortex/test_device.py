"""The vortex device, on our simulator.

A slice of the programs runs by default, and all with VORTEX_TESTS=all. With VORTEX_TESTS_DRIVER set
to a libvortex.so, those that succeed run on that.
"""

import os
import re
import struct
from dataclasses import fields
from itertools import cycle

import pytest

from anywarp.targets.spirv.features import Features
from on_devices import SOURCES
from random_kernels.compare import compare
from support import ROOT, TESTS, anywarp, execute, flags_of, nvcc, succeeded, write_source

pytestmark = pytest.mark.slow
HERE = TESTS / "vortex"
SLICE = """atomics_all_types barrier_predicates calls_indirect globals_symbols printf_formats
    spin_lock_and_fence vote_divergent volatile_last_warp_sum shuffle_widths
    barrier_after_upper_threads_exit generic_pointer_per_thread""".split()
PROGRAMS = {each.stem: each for each in SOURCES if each.parent.name in ("core", "reported")}
RUNS = list(zip(SLICE, cycle((4, 32))))
if os.environ.get("VORTEX_TESTS") == "all":
    RUNS = [(name, lanes) for name in PROGRAMS for lanes in (4, 32)]


def machine(hidden="", **sizes):
    named = {f"ANYWARP_VORTEX_{key.upper()}": value for key, value in sizes.items()}
    return {"ANYWARP_DEVICE": "vortex", "ANYWARP_HIDE": hidden} | named


def chosen_machine(hidden="", **sizes):
    return machine(hidden, driver=os.environ.get("VORTEX_TESTS_DRIVER", ""), **sizes)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("vortex")

    def build(source):
        if not (folder / source.stem).exists():
            succeeded(nvcc(*flags_of(source), source, "-o", folder / source.stem))
        return folder / source.stem

    return build


def assert_conforms(built, name, settings, folder):
    result = execute([built(PROGRAMS[name])], settings, cwd=folder, timeout=900)
    assert succeeded(result) == PROGRAMS[name].with_suffix(".out").read_text(), result.stderr


@pytest.mark.parametrize(("name", "lanes"), RUNS)
def test_prints_what_a_gpu_prints(built, name, lanes, tmp_path):
    assert_conforms(built, name, chosen_machine(lanes=lanes, local_bytes=32768), tmp_path)


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("atomics_all_types", machine("atomics", cores=2)),
        ("spin_lock_and_fence", machine(cores=3, warps=3, lanes=8)),
        ("barrier_predicates", machine("all", warps=1, lanes=1)),
        ("vote_divergent", machine(lanes=32)),
        ("barrier_after_upper_threads_exit", machine(lanes=6) | {"ANYWARP_SPECIALIZE": 0}),
    ],
)
def test_any_machine_will_do(built, name, settings, tmp_path):
    assert_conforms(built, name, settings, tmp_path)


@pytest.mark.parametrize("lanes", [4, 32])
def test_features(built, lanes, tmp_path):
    result = execute([built(HERE / "features.cu")], chosen_machine(lanes=lanes), cwd=tmp_path)
    assert succeeded(result) == "ok\n", result.stderr


@pytest.mark.parametrize(("first", "lanes"), [(130, 4), (140, 32)])
def test_random_kernels_agree_with_cpu_threads(first, lanes):
    settings = machine(lanes=lanes, cores=2, local_bytes=49152)
    found = compare(range(first, first + 5), ["vortex", "cpu-threads"], settings)
    assert not found.differing and not found.crashes


@pytest.mark.parametrize(
    ("kernel", "hidden", "error", "message"),
    [
        ("shared", "", "NotSupported", "shared(int*) needs 20000 bytes of shared memory"),
        ("stack", "", "NotSupported", "and a thread has 8192; raise ANYWARP_VORTEX_STACK_BYTES"),
        ("recursion", "", "NotSupported", "a stack overflow: the recursion in deep(int)"),
        ("doubles", "doubles", "NotSupported", "doubles(int*) needs double precision"),
        ("doubles", "zicond", "NotSupported", "needs the instructions czero.eqz"),
        ("instruction", "", "IllegalInstruction", "the device lacks the instruction 0x4"),
        ("promise", "", "LaunchFailure", "a divergent branch without split or pred"),
        ("address", "", "IllegalAddress", "wrote 4 bytes at 0x80000fa0, where it may not"),
        ("alignment", "", "MisalignedAddress", "at 0x80000001, which is misaligned"),
        ("assertion", "", "Assert", "thread: [1,0,0] Assertion `*p` failed"),
    ],
)
def test_a_launch_that_cannot_run_fails_and_says_why(built, kernel, hidden, error, message):
    result = execute([built(HERE / "failures.cu"), kernel], machine(hidden))
    assert result.stdout == f"cudaError{error}" and message in result.stderr


@pytest.mark.parametrize("kernel", ["shared", "stack", "recursion"])
def test_a_larger_machine_runs_what_a_smaller_refuses(built, kernel):
    settings = machine(local_bytes=32768, stack_bytes=65536)
    assert execute([built(HERE / "failures.cu"), kernel], settings).stdout == "cudaSuccess"


@pytest.mark.parametrize(
    ("sizes", "message"),
    [
        ({"lanes": 33}, "ANYWARP_VORTEX_LANES must be a number from 1 to 32, not '33'"),
        ({"warps": "many"}, "ANYWARP_VORTEX_WARPS must be a number"),
        ({"cores": 64, "warps": 64, "lanes": 32, "stack_bytes": 65536}, "no room for the stacks"),
        ({"driver": "/no/libvortex.so"}, "the driver in ANYWARP_VORTEX_DRIVER is not installed"),
        ({"hidden": "selects,region"}, "ANYWARP_HIDE has the unknown name 'region'"),
        ({"driver": "libm.so.6"}, "lacks vx_dev_open"),
    ],
)
def test_a_machine_that_cannot_be_had_is_an_error(built, sizes, message):
    result = execute([built(HERE / "failures.cu"), "doubles"], machine(**sizes))
    assert result.stdout != "cudaSuccess" and message in result.stderr


def test_each_feature_of_a_driver_may_be_hidden(built):
    names = ",".join(each.name.replace("_", "-") for each in fields(Features))
    assert execute([built(HERE / "failures.cu"), "doubles"], machine(names)).stdout == "cudaSuccess"


def test_other_devices_refuse_vortexs_instructions_and_ignore_its_annotation(built):
    program = built(HERE / "failures.cu")
    assert "an instruction or a control register" in execute([program, "instruction"]).stderr
    assert execute([program, "promise"]).stdout == "cudaSuccess"


def test_profile_shows_the_counts(built, tmp_path):
    program = built(PROGRAMS["vote_divergent"])
    said = anywarp("profile", "--device", "vortex", program, cwd=tmp_path).stderr
    row = re.search(r"lane use.*\n +(\d+) +(\d+)% +(\d+) +(\d+) +\d+  votes\(", said)
    instructions, use, splits, divergent = map(int, row.groups())
    assert instructions > splits > divergent > 0 and 25 < use < 100


def test_emit_writes_an_image_and_its_listing(tmp_path):
    text = """#include <anywarp/uniform.h>
        #include <anywarp/vortex.h>
        __device__ __noinline__ void set(int* p, int n) { if (n > 3) *p = 1; }
        __global__ void by_argument(int* p, int n) { set(p + threadIdx.x, n); }
        __global__ void by_register(int* p) { set(p, anywarp::vortex::read_register<0xCC1>()); }
        __global__ void by_promise(int* p) { set(p, anywarp::uniform(p[threadIdx.x])); }
        __global__ void by_stride(int* p) { set(p, threadIdx.x); }
        __global__ void by_lane(int* p) { set(p, p[threadIdx.x]); }
        __global__ void by_trips(int* p) { for (int i = threadIdx.x; p[i]; i = p[i]) p[i]--; }"""
    source, output = write_source(tmp_path, text), tmp_path / "all.vxbin"
    succeeded(anywarp("emit", "--target=vortex", "--block=64", source, "-o", output))
    start, end = struct.unpack("<QQ", output.read_bytes()[:16])
    assert (start, end - start) == (0x180000000, output.stat().st_size - 16)
    kernels = re.split(r"^# by_(\w+)", (tmp_path / "all.vxbin.s").read_text(), flags=re.M)[1:]
    managed = {
        name: (code.count("vx_split"), code.count("vx_join"), code.count("vx_pred"))
        for name, code in zip(kernels[::2], kernels[1::2], strict=True)
    }
    uniform = dict.fromkeys(("argument", "register", "promise", "stride"), (0, 0, 0))
    assert managed == uniform | {"lane": (1, 1, 0), "trips": (1, 1, 1)}


def test_no_code_has_the_shift_that_simx_gets_wrong(tmp_path):
    text = "__global__ void k(long* p, long n) { p[0] = n >> 33, p[1] = n >> 62, p[2] = n >> 63; }"
    listing = succeeded(anywarp("emit", "--target=vortex", write_source(tmp_path, text)))
    assert sorted(map(int, re.findall(r"srai\t.*, (\d+)", listing))) == [2, 31, 31, 31]


def test_emit_names_a_bad_model():
    result = anywarp("emit", "--target=vortex:lanes=5", ROOT / "examples" / "saxpy.cu")
    assert result.returncode == 1 and "vortex does not know 'lanes=5'" in result.stderr
