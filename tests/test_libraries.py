"""Thrust, CUB and libcu++. Each program in libraries/ checks itself, and prints "done"."""

import pytest

from anywarp import cccl
from anywarp.errors import AnywarpError
from support import TESTS, anywarp, run_file, succeeded, write_source

PROGRAMS = sorted(TESTS.glob("libraries/*"))


@pytest.mark.slow
@pytest.mark.parametrize("source", PROGRAMS, ids=lambda source: source.stem)
def test_program_passes_its_checks(source):
    result = run_file(source)
    assert (succeeded(result), result.stderr) == ("done\n", "")


def test_the_hosts_compiler_finds_the_headers(tmp_path):
    text = "#include <cuda/std/array>\nstatic_assert(cuda::std::array{1, 2}.size() == 2);"
    source = write_source(tmp_path, text, "host.cpp")
    succeeded(anywarp("shell", "--", "g++", "-std=c++17", "-fsyntax-only", source))


def test_a_missing_package_is_named(monkeypatch):
    monkeypatch.setattr("sys.path", [])
    with pytest.raises(AnywarpError, match=r"thrust/sort\.h .*anywarp\[libraries\]"):
        cccl.explain_missing_header(b"a.cu:1:10: fatal error: 'thrust/sort.h' file not found")
