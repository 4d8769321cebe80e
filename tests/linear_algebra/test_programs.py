"""Whole programs: how they are built, run and shipped."""

import shutil
import sys
from pathlib import Path

import pytest

from anywarp import installation, libraries
from anywarp.errors import AnywarpError
from support import anywarp, execute, hipcc, nvcc, succeeded, write_source

HERE = Path(__file__).parent
FIRST_API, PRINTED = HERE / "project" / "first_api.c", "76 172, statuses 0 7\n"
STAGED = {"ANYWARP_LIBRARIES": "portable"}


@pytest.fixture(scope="module")
def first_api(tmp_path_factory):
    program = tmp_path_factory.mktemp("blas") / "first_api"
    succeeded(nvcc(FIRST_API, "-lcublas", "-o", program))
    return program


@pytest.mark.slow
def test_streams_graphs_and_bad_input(tmp_path):
    succeeded(hipcc(HERE / "streams.hip", "-lhipblas", "-lhipsolver", "-o", tmp_path / "streams"))
    result = execute([tmp_path / "streams"])
    assert (succeeded(result), result.stderr) == ("done\n", "")
    result = execute([tmp_path / "streams", "staged"], STAGED)
    assert succeeded(result) == "done\n"
    assert "cublasDger_v2 cannot be captured" in result.stderr


def test_the_profile_says_where_a_call_ran(first_api, tmp_path):
    for settings, words in (({}, "on the host\n"), (STAGED, "on the host through staging copies")):
        result = anywarp("profile", first_api, env=settings, cwd=tmp_path)
        assert succeeded(result) == PRINTED
        assert f"cublasStrmm_v2, {words}" in result.stderr


@pytest.mark.slow
def test_cmake_and_the_hosts_compiler_find_the_library(tmp_path):
    cmake = shutil.which("cmake") or Path(sys.executable).with_name("cmake")
    succeeded(anywarp("shell", "--", cmake, "-S", FIRST_API.parent, "-B", tmp_path))
    succeeded(execute([cmake, "--build", tmp_path]))
    succeeded(anywarp("shell", "--", "gcc", FIRST_API, "-lcublas", "-o", tmp_path / "by_hand"))
    for name in ("first_api", "first_api_by_hip", "by_hand"):
        assert succeeded(execute([tmp_path / name])) == PRINTED


@pytest.mark.slow
def test_a_packaged_folder_brings_openblas(tmp_path):
    text = """#include <cusolverDn.h>
    int main() {
      cusolverDnHandle_t solver;
      float* a;
      cudaMallocManaged(&a, 4), *a = 49, cusolverDnCreate(&solver);
      if (cusolverDnSpotrf(solver, CUBLAS_FILL_MODE_LOWER, 1, a, 1, 0, 0, 0)) return 1;
      return cudaDeviceSynchronize(), *a;
    }"""
    folder = tmp_path / "folder"
    succeeded(anywarp("package", write_source(tmp_path, text), "-lcublas", "-o", folder))
    assert not (folder / "libanywarp_blas.so.1").exists()
    assert execute([folder / "program"], {"ANYWARP_PYTHON": "/absent"}).returncode == 7
    (folder / "libscipy_openblas.so").unlink()
    result = execute([folder / "program"])
    assert result.returncode == 1
    assert "cusolverDnSpotrf needs OpenBLAS" in result.stderr
    assert "anywarp[libraries]" in result.stderr


def test_packaging_names_the_missing_extra(monkeypatch):
    library = installation.LIBRARIES / "libanywarp_blas.so.1"
    monkeypatch.setattr("sys.path", [])
    with pytest.raises(AnywarpError, match=r"anywarp\[libraries\]"):
        libraries.opened_by(library.name, library.read_bytes())


def test_another_processor_is_refused(tmp_path):
    result = nvcc("--host-target", "aarch64-linux-gnu", FIRST_API, "-o", tmp_path / "program")
    assert result.returncode == 1
    assert "numerical libraries are not supported with --host-target: cublas" in result.stderr
