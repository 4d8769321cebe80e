"""cuFFT, cuRAND and cuSPARSE. The .out files are from NVIDIA's cuRAND 10.4, run on a host."""

import ctypes.util
import sys
from pathlib import Path

import pytest

from support import ROOT, anywarp, execute, nvcc, run_file, succeeded, write_source

HERE = Path(__file__).parent


@pytest.mark.slow
@pytest.mark.parametrize("choice", ["best", "portable"])
@pytest.mark.parametrize("library", ["fft", "sparse"])
def test_agrees_with_numpy_and_scipy(library, choice):
    script = HERE / f"{library}_properties.py"
    result = execute([sys.executable, "-B", script], env={"ANYWARP_LIBRARIES": choice})
    assert succeeded(result) == "done\n"
    refusal = {"fft": "cufftXtSetGPUs is not supported", "sparse": "with the index 3"}[library]
    assert refusal in result.stderr


@pytest.mark.slow
def test_generators_give_nvidias_numbers(tmp_path):
    succeeded(nvcc(HERE / "host_api.cu", "-lcurand", "-o", tmp_path / "program"))
    for arguments in ([], ["host"]):
        printed = succeeded(execute([tmp_path / "program", *arguments]))
        assert printed == (HERE / "host_api.out").read_text()


@pytest.mark.slow
def test_the_device_api_gives_nvidias_numbers():
    printed = succeeded(run_file(HERE / "device_api.cu", "cpu-threads"))
    # On a host, NVIDIA's header has no MRG32k3a and no quasirandom normal numbers.
    recorded = (HERE / "device_api.out").read_text().splitlines()
    assert [line for line in printed.splitlines() if line in recorded] == recorded


@pytest.mark.slow
def test_hips_names_and_poisson_moments():
    result = run_file(HERE / "names.hip")
    assert succeeded(result) == "done\n"
    assert "CURAND_RNG_PSEUDO_MTGP32 is not supported" in result.stderr


@pytest.mark.skipif(not ctypes.util.find_library("fftw3f"), reason="needs FFTW")
def test_the_profile_shows_that_fftw_did_the_work(tmp_path):
    result = anywarp("profile", ROOT / "tests/conformance/libraries/cufft_1d.cu", cwd=tmp_path)
    assert "cufftExecR2C, by FFTW" in succeeded(result) + result.stderr


def test_the_headers_are_c(tmp_path):
    headers = ("cufftXt.h", "curand.h", "cusparse.h", "hipfft.h", "hiprand.h", "hipsparse.h")
    source = write_source(tmp_path, "".join(f"#include <{each}>\n" for each in headers), "a.c")
    succeeded(anywarp("shell", "--", "gcc", "-Wall", "-Werror", "-fsyntax-only", source))


def test_the_jump_tables_are_as_computed():
    printed = succeeded(execute([sys.executable, ROOT / "native/libraries/rand/compute_jumps.py"]))
    committed = (ROOT / "native/include/anywarp/rand/jumps.h").read_text()
    assert printed.split() == committed.split()
