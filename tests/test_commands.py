"""anywarp run, emit, devices, cache and doctor, as a user types them."""

import os
import signal
import subprocess
import sys

import pytest

from support import anywarp, execute, nvcc, succeeded, write_source

PROGRAM = """
#include "settings.h"
__global__ void show(int x) { printf("%d\\n", x * FACTOR + OFFSET); }
__global__ void other(float* x) { x[threadIdx.x] = blockDim.x; }
int main(int count, char** words) {
  show<<<1, 1>>>(10);
  int status = cudaDeviceSynchronize();
  for (int i = 1; i < count; i++) printf("[%s]", words[i]);
  return status + count - 1;
}
"""
DEBUG = {"ANYWARP_DEBUG": 1}


def write_project(folder, factor=2):
    # Only the device pass reads the inner header.
    (folder / "factor.h").write_text(f"#define FACTOR {factor}\n")
    (folder / "settings.h").write_text(
        '#ifdef __CUDA_ARCH__\n#include "factor.h"\n#else\n#define FACTOR 0\n#endif\n'
        "#ifndef OFFSET\n#define OFFSET 0\n#endif\n"
    )
    return write_source(folder, PROGRAM)


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return write_project(tmp_path_factory.mktemp("project"))


@pytest.fixture(scope="module")
def executable(source):
    succeeded(nvcc(source, "-o", source.with_suffix("")))
    return source.with_suffix("")


def refusal(result):
    assert result.returncode == 1 and not result.stdout
    assert result.stderr.startswith("anywarp: error: ") and "Traceback" not in result.stderr
    return result.stderr


def test_run_passes_on_arguments_and_the_exit_code(source):
    result = anywarp("run", source, "--", "--device", "two words", "")
    assert (result.stdout, result.stderr) == ("20\n[--device][two words][]", "")
    assert result.returncode == 3


def test_run_passes_on_input_and_signals(tmp_path):
    text = "#include <csignal>\n#include <cstdio>\nint main() { raise(getchar()); }"
    source = write_source(tmp_path, text, "plain.cpp")
    assert anywarp("run", source, input=chr(signal.SIGPIPE)).returncode == -signal.SIGPIPE


@pytest.mark.slow
def test_run_builds_again_only_when_something_changed(tmp_path):
    source = write_project(tmp_path)

    def run(*flags):
        result = anywarp("run", *flags, source, env=DEBUG)
        return succeeded(result), "compiling" in result.stderr

    assert run() == ("20\n", True)
    source.touch()
    assert run() == ("20\n", False)
    write_project(tmp_path, factor=3)
    assert run() == ("30\n", True)
    assert run("-DOFFSET=4") == ("34\n", True)
    assert run() == ("30\n", False)
    (tmp_path / "factor.h").unlink()
    assert "'factor.h' file not found" in anywarp("run", source).stderr


def test_run_compiles_only_the_file_that_changed(tmp_path):
    main = write_source(tmp_path, "int status(void); int main() { return status(); }", "main.c")
    for status in (4, 5):
        part = write_source(tmp_path, f"int status(void) {{ return {status}; }}", "part.c")
        result = anywarp("run", main, part, env=DEBUG)
        assert result.returncode == status
    assert "part.c" in result.stderr and "main.c" not in result.stderr


def test_a_warm_executable_needs_no_python(executable, engine):
    assert succeeded(anywarp("run", "--device", engine, executable)) == "20\n"
    settings = {"ANYWARP_DEVICE": engine, "ANYWARP_PYTHON": "/absent"}
    assert succeeded(execute([executable], env=settings)) == "20\n"


@pytest.mark.parametrize(
    ("words", "named"),
    [
        ("rnu", "unknown command 'rnu'"),
        ("run", "no input files"),
        ("run absent.cu", "absent.cu: no such file"),
        ("run --frobnicate {source}", "--frobnicate"),
        ("run {source} --device", "--device"),
        ("run {source} -o out", "anywarp-nvcc"),
        ("run {executable} 100", "after --"),
        ("run {source} 100", "100: no such file (the program's own arguments go after --)"),
        ("run {source} {source.parent}/factor.h", "after --"),
        ("check {source} --size=100", "after --"),
        ("emit", "one file of device code"),
        ("emit --target z80 {source}", "unknown target 'z80'"),
        ("emit --block 64x64 {source}", "not a block shape"),
        ("emit --kernel absent {source}", "no kernel's name contains 'absent'"),
        ("emit --after absent {source}", "gpu-arithmetic"),
        ("emit {source} -o {source}", "would overwrite"),
        ("emit --pass absent {source}", "unknown pass 'absent'"),
        ("emit --pass optimize:level=9 {source}", "no option 'level'"),
        ("emit --pass optimize {source}", "LLVM rejects the IR"),
        ("cache empty", "invalid choice"),
    ],
)
def test_a_wrong_command_line_is_explained(words, named, source, executable):
    filled = [word.format(source=source, executable=executable) for word in words.split()]
    assert named in refusal(anywarp(*filled))
    assert source.read_text() == PROGRAM


@pytest.mark.parametrize("selector", ["cpu:0", "CPU-Threads:ANYWARP"])
def test_a_device_is_chosen_by_index_or_by_name(executable, selector):
    result = anywarp("run", "--device", selector, executable, env=DEBUG | {"ANYWARP_DEVICE": "x"})
    assert succeeded(result) == "20\n"
    assert f"(anywarp {selector.partition(':')[0].lower()})" in result.stderr


@pytest.mark.parametrize("selector", ["gpu", "cpu:1", "cpu:no such name", "nvidia:99"])
def test_an_absent_device_is_an_error(executable, selector):
    message = f"cannot use the device '{selector}'"
    assert message in refusal(anywarp("run", "--device", selector, executable))
    alone = execute([executable], env={"ANYWARP_DEVICE": selector})
    assert alone.returncode > 0 and not alone.stdout and alone.stderr.count(message) == 1


def test_a_wrong_setting_is_named(executable):
    assert "ANYWARP_CPU_THREADS is 'many'" in refusal(
        anywarp("run", executable, env={"ANYWARP_CPU_THREADS": "many"})
    )


def test_devices_lists_selectors():
    listing = succeeded(anywarp("devices", env={"ANYWARP_CPU_DEVICES": 2}))
    selectors = {line.split()[0] for line in listing.splitlines()}
    assert selectors >= {"cpu:0", "cpu:1", "cpu-threads:0", "cpu-threads:1"}


def test_emit_writes_every_kernel_and_needs_no_device(source, engine, tmp_path):
    output = tmp_path / "kernels.s"
    succeeded(
        anywarp("emit", "--target", engine, source, "-o", output, env={"ANYWARP_DEVICE": "x"})
    )
    assert "_Z4showi:" in output.read_text() and "_Z5otherPf:" in output.read_text()


def run_writing_to(descriptor, *words):
    command = [sys.executable, "-m", "anywarp", *words]
    return subprocess.run(command, stdout=descriptor, stderr=subprocess.PIPE, text=True, timeout=60)


def test_emit_writes_no_binary_code_to_a_terminal(source):
    screen, terminal = os.openpty()
    result = run_writing_to(terminal, "emit", "--target=vulkan", "--kernel=other", source)
    os.close(screen), os.close(terminal)
    assert result.returncode == 1 and "is binary; give -o FILE" in result.stderr


@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_reader_that_has_left_is_no_error(unbuffered, monkeypatch):
    monkeypatch.setenv("PYTHONUNBUFFERED", unbuffered)
    reader, writer = os.pipe()
    os.close(reader)
    result = run_writing_to(writer, "--help")
    os.close(writer)
    assert (result.returncode, result.stderr) == (128 + signal.SIGPIPE, "")


def test_package_offers_only_targets_that_it_can_hold():
    offered = succeeded(anywarp("package", "--help"))
    assert "vulkan" in offered and "vortex" not in offered


def test_emit_stops_after_a_pass_and_its_output_can_be_read_back(source, tmp_path):
    middle = tmp_path / "middle.ll"
    words = ("--kernel", "other", "--after", "primitives", source, "-o", middle)
    succeeded(anywarp("emit", *words))
    assert "@__anywarp_block_size_x()" in middle.read_text() and "show" not in middle.read_text()
    passes = ("--pass", "specialize-block:block=64", "--pass", "optimize")
    assert "store float 6.400000e+01" in succeeded(anywarp("emit", *passes, middle))


def test_cache_clears_only_what_is_ours(executable, tmp_path):
    settings = {"ANYWARP_CACHE_DIR": tmp_path}
    (tmp_path / "kernels").mkdir(0o700)
    (tmp_path / "kernels" / "mine.cu").write_text("mine")
    succeeded(execute([executable], env=settings))
    assert succeeded(anywarp("cache", "dir", env=settings)) == f"{tmp_path}\n"
    assert "kernels: 0 entries" not in succeeded(anywarp("cache", env=settings))
    succeeded(anywarp("cache", "clear", env=settings))
    assert [path.name for path in tmp_path.glob("*/[!.]*")] == ["mine.cu"]


def test_the_runtime_and_the_command_agree_on_the_default_cache(executable, tmp_path):
    settings = {"ANYWARP_CACHE_DIR": "", "XDG_CACHE_HOME": tmp_path}
    succeeded(execute([executable], env=settings))
    assert succeeded(anywarp("cache", "dir", env=settings)) == f"{tmp_path}/anywarp\n"
    assert any((tmp_path / "anywarp" / "kernels").iterdir())


def test_doctor_runs_a_kernel():
    assert "ok       a working kernel" in succeeded(anywarp("doctor"))


def test_doctor_says_how_to_get_what_is_missing(tmp_path):
    result = anywarp("doctor", env={"PATH": tmp_path})
    assert result.returncode == 1 and "missing  g++: install g++" in result.stdout
