"""The examples check their own results."""

import pytest

from support import ROOT, run_file, succeeded

EXAMPLES = ROOT / "examples"


def test_saxpy(engine):
    output = succeeded(run_file(EXAMPLES / "saxpy.cu", engine))
    assert output == "10000 of 10000 elements are right\n"


@pytest.mark.slow
def test_nbody():
    assert succeeded(run_file(EXAMPLES / "nbody.cu")).endswith(": PASS\n")


@pytest.mark.slow
def test_sycl_histogram():
    lines = succeeded(run_file(EXAMPLES / "sycl_histogram.cpp", "cpu", "-fsycl")).splitlines()
    assert lines == [
        f"{digit}: {100_000 * sum(n * n % 10 == digit for n in range(10))}" for digit in range(10)
    ]
