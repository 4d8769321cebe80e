"""Each program in device_code/ checks kernels of one kind, and prints "ok"."""

import pytest

from support import TESTS, run_file, succeeded

PROGRAMS = sorted(TESTS.glob("device_code/*.cu"))


@pytest.mark.parametrize("source", PROGRAMS, ids=lambda source: source.stem)
def test_kernels_compute_what_the_language_says(source, engine):
    assert succeeded(run_file(source, engine)) == "ok\n"


def test_what_a_kernel_printed_appears_once_a_query_finds_it_done(run_source):
    text = """__global__ void say() { printf("kernel "); }
    int main() { say<<<1, 1>>>(); while (cudaStreamQuery(0)) {} printf("host"); }"""
    assert succeeded(run_source(text)) == "kernel host"
