"""Projects build with their own files inside `anywarp shell`, and run outside it."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest

from anywarp import toolkit
from support import anywarp, execute, succeeded, write_source

HERE = Path(__file__).parent
SCALED = "21001 21011 21021 after 103\n"
HOST_ONLY = "07070707 32\n"
SYSTEM_CMAKE, NEWEST_CMAKE = Path("/usr/bin/cmake"), Path(sys.executable).with_name("cmake")


def in_shell(*command, **options):
    return succeeded(anywarp("shell", "--", *command, **options))


def output_of(program):
    return succeeded(execute([program]))


def need(program):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    return program


@pytest.fixture(params=[SYSTEM_CMAKE, NEWEST_CMAKE], ids=["system", "newest"])
def cmake(request):
    return need(request.param)


def build_with_cmake(cmake, project, folder, *settings):
    in_shell(cmake, "-S", project, "-B", folder, *settings)
    # An editor or a later terminal builds without the shell's settings.
    return succeeded(execute([cmake, "--build", folder]))


def test_shell_runs_a_command_with_our_compilers_first():
    found = in_shell("sh", "-c", 'command -v nvcc hipcc; echo "$CUDA_HOME/bin/nvcc"').split()
    assert found[0] == found[-1] == str(toolkit.PROGRAMS / "nvcc")
    assert "release 13.0, V13.0." in in_shell("nvcc", "--version")
    assert in_shell("hipconfig", "--rocmpath") == str(toolkit.ROOT)


def test_shell_passes_words_and_status_on_unchanged():
    assert in_shell("printf", "%s|", "a b", "$HOME", "--", "--device") == "a b|$HOME|--|--device|"
    assert anywarp("shell", "sh", "-c", "exit 7").returncode == 7
    assert succeeded(anywarp("shell", input="echo $CUDA_PATH", env={"SHELL": "sh"})).strip() == str(
        toolkit.ROOT
    )
    missing = anywarp("shell", "--", "no-such-program")
    assert missing.returncode == 127
    assert "anywarp: error: cannot run 'no-such-program'" in missing.stderr


def test_env_prints_the_same_settings_and_keeps_what_was_there(tmp_path):
    odd = {"LDFLAGS": "-L'a b' $(touch made)", "LIBRARY_PATH": "/one:/two"}
    settings = json.loads(succeeded(anywarp("env", "--format=json", env=odd)))
    assert settings["LIBRARY_PATH"].endswith(":/one:/two")
    assert settings["LDFLAGS"].startswith(odd["LDFLAGS"])
    script = 'eval "$("$0" -m anywarp env)"; eval "$("$0" -m anywarp env)"; env -0'
    for listing in (
        succeeded(execute(["sh", "-c", script, sys.executable], env=odd, cwd=tmp_path)),
        in_shell("env", "-0", env=odd),
    ):
        assert {f"{name}={value}" for name, value in settings.items()} <= set(listing.split("\0"))
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
def test_make(tmp_path):
    project = shutil.copytree(HERE / "mixed", tmp_path / "mixed")
    in_shell(need("make"), cwd=project)
    assert output_of(project / "linked_by_nvcc") == SCALED
    assert output_of(project / "linked_by_gcc") == SCALED
    assert output_of(project / "host_only") == HOST_ONLY
    os.utime(project / "scale.h")
    stale = in_shell("make", "--dry-run", cwd=project)
    assert "-dc scale.cu" in stale
    assert "offset.cu" not in stale


@pytest.mark.slow
def test_cmake_with_cuda(cmake, tmp_path):
    project = shutil.copytree(HERE / "mixed", tmp_path / "a project")
    generator = "Unix Makefiles" if cmake == SYSTEM_CMAKE else "Ninja"
    build_with_cmake(cmake, project, tmp_path, "-G", generator)
    assert output_of(tmp_path / "through_library") == SCALED
    assert output_of(tmp_path / "all_in_one") == SCALED
    assert output_of(tmp_path / "host_only") == HOST_ONLY
    os.utime(project / "scale.h")
    rebuilt = succeeded(execute([cmake, "--build", tmp_path, "--target", "scale"]))
    assert "scale.cu" in rebuilt
    assert "offset.cu" not in rebuilt


@pytest.mark.slow
def test_cmake_needs_only_the_compilers_name(cmake, tmp_path):
    write_source(tmp_path, '__global__ void k() { printf("ran"); }\n'
                 "int main() { k<<<1, 1>>>(); return cudaDeviceSynchronize(); }")  # fmt: skip
    lines = "project(p CUDA)\nadd_executable(p program.cu)\ninstall(TARGETS p)"
    write_source(tmp_path, f"cmake_minimum_required(VERSION 3.24)\n{lines}", "CMakeLists.txt")
    settings = [
        f"-DCMAKE_CUDA_COMPILER={toolkit.PROGRAMS}/nvcc",
        "-DCMAKE_CUDA_ARCHITECTURES=native",
    ]
    succeeded(execute([cmake, "-B", "b", "--install-prefix", tmp_path, *settings], cwd=tmp_path))
    succeeded(execute([cmake, "--build", tmp_path / "b", "--target", "install"]))
    assert output_of(tmp_path / "bin" / "p") == "ran"


@pytest.mark.slow
def test_cmake_with_the_old_cuda_module(tmp_path):
    project = shutil.copytree(HERE / "mixed", tmp_path / "mixed")
    (project / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.10)\nproject(old CXX)\nfind_package(CUDA REQUIRED)\n"
        "set(CUDA_SEPARABLE_COMPILATION ON)\n"
        "cuda_add_executable(old main.cpp launch.cu scale.cu offset.cu)"
    )
    build_with_cmake(need(NEWEST_CMAKE), project, tmp_path)
    assert output_of(tmp_path / "old") == SCALED


@pytest.mark.slow
def test_cmake_with_hip(cmake, tmp_path):
    build_with_cmake(cmake, HERE / "hip", tmp_path, "-DCMAKE_CXX_COMPILER=hipcc")
    assert output_of(tmp_path / "squares") == "4 9\n"


@pytest.mark.slow
def test_cmake_with_the_hip_language(tmp_path):
    shutil.copy(HERE / "hip" / "squares.cpp", tmp_path / "squares.hip")
    lines = "project(p HIP)\nfind_package(hip REQUIRED)\nadd_executable(squares squares.hip)"
    write_source(tmp_path, f"cmake_minimum_required(VERSION 3.28)\n{lines}", "CMakeLists.txt")
    build_with_cmake(need(NEWEST_CMAKE), tmp_path, tmp_path / "build")
    assert output_of(tmp_path / "build" / "squares") == "4 9\n"


def test_fortran_calls_the_runtime_and_a_kernel(tmp_path):
    write_source(
        tmp_path,
        "__global__ void kernel(double* x) { x[threadIdx.x] /= 2; }\n"
        'extern "C" void halve(double* x, int count) { kernel<<<1, count>>>(x); }',
    )
    in_shell("nvcc", "-c", "program.cu", cwd=tmp_path)
    in_shell(need("gfortran"), HERE / "solver.f90", "program.o", "-lcudart", cwd=tmp_path)
    assert output_of(tmp_path / "a.out") == " 0.5 1.5 2.5\n"
