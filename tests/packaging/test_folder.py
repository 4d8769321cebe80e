"""anywarp package, for this machine."""

import os
import platform
import shutil
import subprocess
from pathlib import Path

import pytest

from anywarp import installation
from support import TESTS, TIME_LIMIT, anywarp, execute, flags_of, nvcc, succeeded, write_source

HERE = Path(__file__).parent
ON_X86 = pytest.mark.skipif(platform.machine() != "x86_64", reason="needs an x86-64 machine")


def run_bare(*command, **settings):
    """Runs where no Python can be found, and nothing can be cached."""
    settings |= {"PATH": os.devnull, "ANYWARP_PYTHON": os.devnull}
    return subprocess.run(
        command, env=settings, capture_output=True, text=True, timeout=TIME_LIMIT, check=False
    )


def one_error(result):
    assert result.returncode == 1
    (line,) = result.stderr.splitlines()
    assert line.startswith("anywarp: error: ")
    return line


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    built = tmp_path_factory.mktemp("program") / "shapes"
    succeeded(nvcc(HERE / "shapes.cu", "-o", built))
    return built


@pytest.fixture(scope="module")
def packaged(program):
    succeeded(anywarp("package", program, "--for", "cpu", "-o", program.with_name("folder")))
    return program.with_name("folder")


@pytest.fixture
def folder(packaged, tmp_path):
    """A moved copy."""
    return shutil.copytree(packaged, tmp_path / "moved to $HERE")


def test_runs_every_block_shape_without_python(folder):
    result = run_bare(folder / "shapes")
    assert (succeeded(result), result.stderr) == ("ok\n", "")


def test_runs_through_a_link_and_ignores_an_installed_runtime(folder, tmp_path):
    (tmp_path / "link").symlink_to(folder / "shapes")
    result = run_bare(tmp_path / "link", LD_LIBRARY_PATH=str(installation.LIBRARIES))
    assert succeeded(result) == "ok\n"


def test_never_falls_back_on_the_installation(folder):
    (folder / installation.RUNTIME.name).unlink()
    assert "libanywarp.so.1: cannot open" in run_bare(folder / "shapes").stderr


@ON_X86
@pytest.mark.parametrize(("model", "level"), [("qemu64", "x86-64"), ("Haswell", "x86-64-v3")])
def test_picks_the_code_that_the_processor_can_run(folder, model, level):
    if (emulator := shutil.which("qemu-x86_64-static")) is None:
        pytest.skip("needs qemu-user-static")
    result = run_bare(emulator, "-cpu", model, folder / "shapes", ANYWARP_DEBUG="1")
    assert succeeded(result) == "ok\n"
    assert f"using the code packaged for cpu:{level}\n" in result.stderr


@ON_X86
def test_picks_avx512_where_there_is_some(folder):
    result = run_bare(folder / "shapes", ANYWARP_DEBUG="1")
    assert ("cpu:x86-64-v4" in result.stderr) == ("avx512bw" in Path("/proc/cpuinfo").read_text())


def test_says_what_it_was_packaged_for(folder):
    result = run_bare(folder / "shapes", ANYWARP_DEVICE="cpu-threads")
    assert "was packaged for cpu:" in one_error(result)
    assert result.stdout == "cudaErrorNoKernelImageForDevice\n"


def test_chooses_a_device_that_it_has_code_for(program, tmp_path):
    succeeded(anywarp("package", program, "--for", "cpu-threads", "-o", tmp_path))
    assert succeeded(run_bare(tmp_path / "shapes")) == "ok\n"


def test_reports_damaged_and_missing_kernels(folder):
    kernels = list(folder.glob("anywarp-kernels/cpu/*/*"))
    for kernel in kernels:
        kernel.write_bytes(kernel.read_bytes()[:-100])
    result = run_bare(folder / "shapes")
    assert "is damaged" in one_error(result)
    assert result.stdout == "cudaErrorInvalidKernelImage\n"
    for kernel in kernels:
        kernel.unlink()
    result = run_bare(folder / "shapes")
    assert "is missing" in one_error(result)
    assert result.stdout == "cudaErrorNoKernelImageForDevice\n"


def test_operations_that_some_processors_lack(tmp_path):
    succeeded(anywarp("package", HERE / "processors.cu", "-o", tmp_path))
    for level in ("native", "baseline"):
        assert succeeded(run_bare(tmp_path / "processors", ANYWARP_CPU=level)) == "ok\n"


@pytest.mark.slow
def test_takes_linked_and_opened_libraries_along(tmp_path):
    (work := tmp_path / "work").mkdir()
    library = """
    __device__ int NAME(int);
    static __global__ void apply(int* x) { *x = NAME(*x); }
    extern "C" void CALL(int* x) { apply<<<1, 1>>>(x); }
    """
    main = """
    #include <dlfcn.h>
    #include <cstdio>
    extern "C" void linked(int*);
    __global__ void start(int* x) { *x = 20; }
    int main() {
      int* x;
      cudaMallocManaged(&x, 4);
      start<<<1, 1>>>(x);
      linked(x);
      ((void (*)(int*))dlsym(dlopen("libopened.so", RTLD_NOW), "opened"))(x);
      printf("%d ", cudaDeviceSynchronize());
      printf("%d\\n", *x);
    }
    """
    for name, formula in (("linked", "2 * x"), ("opened", "x + 2")):
        definition = f"__device__ int NAME(int x) {{ return {formula}; }}"
        sources = [write_source(work, library, "a.cu"), write_source(work, definition, "b.cu")]
        flags = ["-shared", "-rdc=true", f"-DNAME={name}Formula", f"-DCALL={name}"]
        succeeded(nvcc(*flags, *sources, "-o", work / f"lib{name}.so"))
    succeeded(nvcc(write_source(work, main), f"-L{work}", "-llinked", "-o", work / "main"))
    succeeded(anywarp("package", work / "main", work / "libopened.so", "-o", tmp_path / "out"))
    shutil.rmtree(work)
    assert succeeded(run_bare(tmp_path / "out/main")) == "0 42\n"


@pytest.mark.slow
def test_separate_compilation_with_an_archive(tmp_path):
    parts = {
        "count.cu": "__managed__ int count = 40; __device__ int step() { return 1; }",
        "bump.cu": """
            extern __managed__ int count;
            __device__ int step();
            __global__ void bump() { atomicAdd(&count, step()); }
        """,
        "main.cu": """
            extern __managed__ int count;
            __global__ void bump();
            int main() { bump<<<1, 2>>>(); cudaDeviceSynchronize(); printf("%d", count); }
        """,
    }
    succeeded(nvcc("-dc", *(write_source(tmp_path, t, n) for n, t in parts.items()), cwd=tmp_path))
    succeeded(nvcc("-lib", "count.o", "bump.o", "-o", "parts.a", cwd=tmp_path))
    succeeded(anywarp("package", "main.o", "parts.a", "-o", "out", cwd=tmp_path))
    assert succeeded(run_bare(tmp_path / "out/main")) == "42"


@pytest.mark.slow
@pytest.mark.parametrize("name", ["nested_launch_rows", "graph_capture", "grid_sync_automaton"])
def test_launches_that_the_host_does_not_make_one_by_one(tmp_path, name):
    source = TESTS / f"conformance/advanced/{name}.cu"
    succeeded(anywarp("package", *flags_of(source), source, "-o", tmp_path))
    assert succeeded(run_bare(tmp_path / name)) == source.with_suffix(".out").read_text()


def test_one_folder_holds_code_for_gpus_too(program, tmp_path):
    succeeded(anywarp("package", program, "--for", "cpu,nvidia,amd", "-o", tmp_path))
    models = sorted(os.listdir(tmp_path / "anywarp-kernels/amd"))
    assert models == ["gfx1100", "gfx90a", "gfx942"]
    for card in ("sm_70", "sm_80"):
        (kernel,) = tmp_path.glob(f"anywarp-kernels/nvidia/{card}/*")
        assert f".target {card}".encode() in kernel.read_bytes()
    for settings in ({}, {"ANYWARP_DEVICE": "cpu"}):
        assert succeeded(run_bare(tmp_path / "shapes", **settings)) == "ok\n"


def test_a_kernel_that_does_not_compile(tmp_path):
    text = """
    #include <cstdio>
    __device__ void nowhere();
    __global__ void broken() { nowhere(); }
    __global__ void sound() {}
    int main() {
      sound<<<1, 1>>>();
      printf("%d ", cudaDeviceSynchronize() == cudaSuccess);
      broken<<<1, 1>>>();
      printf("%d\\n", cudaGetLastError() == cudaSuccess);
    }
    """
    succeeded(nvcc(write_source(tmp_path, text), "-o", tmp_path / "main"))
    refused = anywarp("package", tmp_path / "main", "-o", tmp_path / "out")
    assert refused.returncode == 1 and "broken()" in refused.stderr and "nowhere" in refused.stderr
    assert sorted(os.listdir(tmp_path)) == ["main", "program.cu"]
    succeeded(anywarp("package", tmp_path / "main", "--keep-going", "-o", tmp_path / "out"))
    result = run_bare(tmp_path / "out/main")
    assert succeeded(result) == "1 0\n" and "nowhere" in result.stderr


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["absent"], "absent: No such file"),
        (["text"], "not a whole 64-bit executable"),
        (["cut"], "not a whole 64-bit executable"),
        (["/bin/sh"], "does not use anywarp"),
        (["shapes", "--for", "tpu"], "unknown target 'tpu'"),
        (["shapes", "--for", "cpu:z80"], "not z80"),
        (["shapes", "--host-target", "mips-linux-gnu"], "unknown host target"),
        (["shapes", "--host-target", "riscv64-linux-gnu"], "was not built for riscv64"),
        (["shapes", "shapes"], "already gets a file named shapes"),
        (["-c", "source.cu"], "writes only the folder"),
        ([], "no program to package"),
    ],
)
def test_bad_input_writes_nothing(program, tmp_path, words, message):
    shutil.copy(program, tmp_path)
    (tmp_path / "text").write_text("#!/bin/sh\n")
    (tmp_path / "source.cu").touch()
    (tmp_path / "cut").write_bytes(program.read_bytes()[:5000])
    assert message in one_error(anywarp("package", *words, "-o", "out", cwd=tmp_path))
    assert sorted(os.listdir(tmp_path)) == ["cut", "shapes", "source.cu", "text"]


def test_keeps_an_existing_folder(program, tmp_path):
    (tmp_path / "mine").write_text("precious")
    assert "already exists" in one_error(anywarp("package", program, "-o", tmp_path))
    assert os.listdir(tmp_path) == ["mine"]


def test_a_stripped_program_can_be_packaged(program, tmp_path):
    succeeded(execute(["strip", program, "-o", tmp_path / "shapes"]))
    succeeded(anywarp("package", tmp_path / "shapes", "-o", tmp_path / "out"))
    assert succeeded(run_bare(tmp_path / "out/shapes")) == "ok\n"
