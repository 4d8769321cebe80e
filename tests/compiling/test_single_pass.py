"""One run of the front end must give what two give, or say why it cannot.

SINGLE_PASS_TESTS=all builds every conformance program this way, and not only a few.
"""

import os
import re
import subprocess
from pathlib import Path

import pytest

from anywarp.bundle import Bundle
from anywarp.frontend import elf
from anywarp.frontend.cross import HOST_TARGETS
from anywarp.frontend.single_pass.host import stub_name
from anywarp.ir import llvm
from support import TESTS, anywarp, execute, nvcc, run_file, succeeded, write_source

HERE = Path(__file__).parent
ALL = os.environ.get("SINGLE_PASS_TESTS") == "all"
SAMPLE = ("atomics_all_types", "calls_indirect", "math_special_values", "template_launch_reduce")
CONFORMANCE = [
    path
    for path in sorted(TESTS.glob("conformance/*/*"))
    if path.suffix in (".cu", ".hip") and (ALL or path.stem in SAMPLE)
]
PARAMETERS = "".join(
    2 * f"{line}\n"
    for line in ("2 6 6 1 6 7 8 9 10 12 13 14 15 200", "-1 3 2 4 10 6 7 8 9", "1 2 3 1")
)
HABITS = """\
9 0.5
1 5 0.25 11 device
1 2 3 4
2147483647 0 -2147483648 0 1
"""


def in_one_pass(result):
    assert result.stderr == ""
    return succeeded(result)


def compile_text(folder, text, *flags, name="program.cu"):
    return nvcc("-c", *flags, write_source(folder, text, name).name, cwd=folder)


@pytest.mark.slow
@pytest.mark.parametrize("source", CONFORMANCE, ids=lambda path: path.stem)
def test_conformance(source):
    result = run_file(source, "cpu", "--single-pass")
    assert succeeded(result) == source.with_suffix(".out").read_text()
    if source.stem in SAMPLE or source.parent.name == "core":
        assert ("two passes" in result.stderr) == ("__CUDA_ARCH__" in source.read_text())


@pytest.mark.slow
@pytest.mark.parametrize("flags", ["-O2", "-O0 -g --use_fast_math -Xcompiler -fmath-errno"])
def test_both_modes_print_the_same(flags):
    source = HERE / "host_habits.cu"
    output = in_one_pass(run_file(source, "cpu", "--single-pass", "-w", *flags.split()))
    assert output == succeeded(run_file(source, "cpu", *flags.split()))
    assert output.startswith(HABITS)
    assert output.endswith("1 2 3 4 5 6 7 8 9 10 11 12 32 <<<done>>>\n")


@pytest.fixture(scope="module")
def launcher(tmp_path_factory):
    program = tmp_path_factory.mktemp("parameters") / "parameters"
    in_one_pass(nvcc("--single-pass", "-w", HERE / "parameters.cu", "-o", program))
    return program


@pytest.mark.slow
def test_parameters_arrive_whole(launcher):
    assert succeeded(execute([launcher])) == PARAMETERS


@pytest.mark.slow
@pytest.mark.parametrize("triple", HOST_TARGETS)
def test_parameters_arrive_whole_from_other_processors(launcher, triple, tmp_path):
    product = tmp_path / "foreign.o"
    flags = ["--single-pass", "-w", "--host-target", triple]
    in_one_pass(nvcc(*flags, "-c", HERE / "parameters.cu", "-o", product))
    image = product.read_bytes()
    assert elf.machine(image) == HOST_TARGETS[triple]
    (tmp_path / "bundle").write_bytes(elf.contents(image, elf.sections(image)[".nv_fatbin"]))
    assert succeeded(execute([launcher, tmp_path / "bundle"])) == PARAMETERS


@pytest.mark.slow
def test_unmarked_code_runs_under_fsycl(tmp_path):
    text = """#include <anywarp/single_pass.h>
        #include <array>
        ANYWARP_EXTERNAL float inAnotherFile(std::array<float, 3> v) { return v[0] + v[2]; }"""
    other = write_source(tmp_path, text, "other.cpp")
    result = anywarp("run", "-fsycl", "-std=c++14", "-O0", HERE / "unmarked.cpp", other)
    assert in_one_pass(result) == "0.5 4\n6 169\n15\nhost 0.25 1 202012\n"


@pytest.mark.slow
def test_objects_of_both_modes_launch_each_others_kernels(tmp_path):
    shared = """namespace space { __global__ void one(); template <int n> __global__ void two(); }
        extern "C" __global__ void three();
        __device__ int own() { return OWN; }\n"""
    first = """__global__ void space::one() { printf("%d ", own()); }
        void others() { space::two<2><<<1, 1>>>(); three<<<1, 1>>>(); }"""
    second = """template <int n> __global__ void space::two() { printf("%d ", n); }
        template __global__ void space::two<2>();
        __global__ void three() { printf("%d", own()); }
        void others();
        int main() { space::one<<<1, 1>>>(); others(); return cudaDeviceSynchronize(); }"""
    for modes in (("--single-pass", "--two-pass"), ("--two-pass", "--single-pass")):
        in_one_pass(
            compile_text(tmp_path, "#define OWN 1\n" + shared + first, modes[0], name="a.cu")
        )
        in_one_pass(
            compile_text(tmp_path, "#define OWN 3\n" + shared + second, modes[1], name="b.cu")
        )
        succeeded(nvcc("a.o", "b.o", cwd=tmp_path))
        assert succeeded(execute([tmp_path / "a.out"])) == "1 2 3"


@pytest.mark.parametrize(
    ("kernel", "stub"),
    [
        ("add", "__device_stub__add"),
        ("_Z3addPf", "_Z18__device_stub__addPf"),
        ("_Z2k23Box", "_Z17__device_stub__k23Box"),
        ("_ZN1a2b23addI3BoxEEvT_", "_ZN1a2b218__device_stub__addI3BoxEEvT_"),
    ],
)
def test_stubs_have_clangs_names(kernel, stub):
    assert stub_name(kernel) == stub


TWO_PASSES = {
    ":1: it tests __CUDA_ARCH__": """#ifdef __CUDA_ARCH__
        #define VALUE 7
        #else
        #define VALUE 0
        #endif""",
    ":2: it may overload": """__host__ int value() { return 0; }
        __device__ int value() { return 7; }
        #define VALUE value()""",
    ":1: it holds inline PTX": """__device__ int value() { int n; asm("mov.u32 %0, 7;" : "=r"(n));
        return n; }
        #define VALUE value()""",
    ":1: it includes a header": "#include <cuda_fp16.h>\n#define VALUE (int)__half(7.f)",
    "a macro makes a string of a launch": """#define VALUE 7
        #define TEXT(...) #__VA_ARGS__
        const char* text = TEXT(k<<<1, 1>>>());""",
    ":2: an initialiser that runs on the host": """__device__ int seven = 7;
        void* address = memset(&seven, 0, 0);
        #define VALUE seven""",
}


@pytest.mark.slow
@pytest.mark.parametrize("reason", TWO_PASSES)
def test_what_needs_two_passes_gets_them_and_a_note(reason, run_source):
    rest = """\n__global__ void k() { printf("%d", VALUE); }
        int main() { k<<<1, 1>>>(); return cudaDeviceSynchronize(); }"""
    result = run_source(TWO_PASSES[reason] + rest, "cpu", "--single-pass")
    assert succeeded(result) == "7"
    assert re.fullmatch(f"anywarp: note: .* takes two passes: .*{reason}.*\n", result.stderr)


@pytest.mark.parametrize(
    ("code", "complaint"),
    [
        ("__device__ void f() {} int main() { f(); }", "no matching function"),
        ("void f() {} int main() { f<<<1, 1>>>(); }", "non-global function"),
        ("__global__ void k() {} int main() { k(); }", "not configured"),
        ("int main() { return missing; }", "undeclared identifier"),
    ],
)
def test_what_two_passes_reject_stays_an_error(code, complaint, tmp_path):
    result = compile_text(tmp_path, code, "--single-pass")
    assert result.returncode == 1 and result.stderr.count(complaint) == 1
    assert not (tmp_path / "program.o").exists()


@pytest.mark.parametrize(
    ("flag", "statement", "what"),
    [
        ("--single-pass", "throw n", "throw an exception"),
        ("--single-pass", "puts(0)", "call puts"),
        ("--single-pass", "counter += n", "use the host's variable counter"),
        ("-fsycl", "throw n", "throw an exception"),
        ("-fsycl", "puts(0)", "call puts"),
        ("-fsycl", "static int calls; calls++", "use the host's variable inner(int)::calls"),
        ("-fsycl", "thread_local int own; own++", "use the host's variable inner(int)::own"),
        ("-fsycl", "long double wide = n; n = wide * wide", "use long double"),
        ("-fsycl", 'asm("nop")', "hold inline assembly"),
    ],
)
def test_what_a_device_cannot_run_is_named_with_the_chain_of_calls(flag, statement, what, tmp_path):
    name = "program.cpp" if flag == "-fsycl" else "program.cu"
    text = f"""#include <anywarp/single_pass.h>
        extern "C" int puts(const char*); int counter;
        void inner(int n) {{ {statement}; }}
        void outer(int n) {{ inner(n); }}
        ANYWARP_KERNEL void kernel(int n) {{ outer(n); }}"""
    result = compile_text(tmp_path, text, flag, name=name)
    first, *chain = result.stderr[result.stderr.index("anywarp: error:") :].splitlines()
    assert result.returncode == 1 and not (tmp_path / "program.o").exists()
    assert first.startswith(f"anywarp: error: {name}:3: device code cannot {what}")
    frames = (("inner", 3), ("outer", 4), ("kernel", 5))
    assert chain == [f"  in {function}(int) at {name}:{line}" for function, line in frames]


@pytest.mark.parametrize("mode", ["--single-pass", "--two-pass"])
def test_is_device_leaves_no_branch(mode, tmp_path):
    text = """__host__ __device__ void onDevice(), onHost();
        __host__ __device__ void both() { anywarp::is_device() ? onDevice() : onHost(); }"""
    in_one_pass(compile_text(tmp_path, text, mode, "-O1"))
    listed = subprocess.check_output(["nm", "-C", tmp_path / "program.o"], text=True)
    assert "onHost" in listed and "onDevice" not in listed and "is_device" not in listed


def test_the_hosts_level_of_optimisation_leaves_kernels_alone(tmp_path):
    text = "__global__ void k(bool* on, int n) { for (int i = 0; i < n; i++) on[i] = !on[i]; }"

    def bitcode(level):
        in_one_pass(compile_text(tmp_path, text, "--single-pass", level))
        image = (tmp_path / "program.o").read_bytes()
        code = Bundle.decode(elf.contents(image, elf.sections(image)[".nv_fatbin"])).bitcode
        return str(llvm.from_bitcode(code))

    assert len({bitcode(level) for level in ("-O0", "-O1", "-Og", "-Os", "-O3")}) == 1
