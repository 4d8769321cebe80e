"""A precompiled header may make a compilation faster, and change nothing else."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from anywarp import installation
from anywarp.frontend.options import Language, Source
from anywarp.frontend.precompiled import leading_headers
from support import execute, nvcc, succeeded, write_source

pytestmark = pytest.mark.slow
PROGRAM = """#include <cassert>
#include <climits>
__global__ void kernel() { printf("%d", CHAR_BIT); }
int main() { assert(printf("checked ")); kernel<<<1, 1>>>(); return cudaDeviceSynchronize(); }"""


@pytest.fixture
def build(tmp_path):
    """Compiles, and returns how many runs of Clang read a precompiled header."""
    write_source(tmp_path, PROGRAM)

    def run(*flags):
        cache = {"ANYWARP_CACHE_DIR": tmp_path / "cache"}
        result = nvcc("-v", "program.cu", *flags, env=cache, cwd=tmp_path)
        assert result.returncode == 0, result.stderr
        return result.stderr.count("-include-pch")

    return run


def output(folder):
    return succeeded(execute([folder / "a.out"]))


def test_flags_and_namesakes_are_never_ignored(build, tmp_path):
    assert [build("-c"), build("-MD", "-MF", "rule", "-Inowhere")] == [0, 2]
    assert output(tmp_path) == "checked 8"
    rule = (tmp_path / "rule").read_text()
    assert str(installation.INCLUDE / "cuda_runtime.h") in rule and "/cache/" not in rule
    assert build("-DNDEBUG") == 0 and output(tmp_path) == "8"
    (tmp_path / "own").mkdir()
    write_source(tmp_path / "own", "#undef CHAR_BIT\n#define CHAR_BIT 9", "climits")
    build("-Iown")
    assert output(tmp_path) == "checked 9"


def test_changed_and_damaged_files_are_noticed(build, tmp_path):
    # The folders of a wrapper such as mpicxx count as the system's.
    (tmp_path / "system").mkdir()
    header = write_source(tmp_path / "system", "#undef CHAR_BIT\n#define CHAR_BIT 5", "climits")
    wrapper = write_source(tmp_path, f'#!/bin/sh\nexec g++ -isystem {header.parent} "$@"', "wrap++")
    wrapper.chmod(0o755)
    flags = ("--single-pass", "-ccbin", wrapper)
    assert [build(*flags, "-c"), build(*flags, "-c")] == [0, 1]
    header.write_text("#undef CHAR_BIT\n#define CHAR_BIT 6")
    assert build(*flags) == 1 and output(tmp_path) == "checked 6"
    (parsed,) = (tmp_path / "cache" / "headers").glob("*.pch")
    kept = shutil.copy2(parsed, tmp_path / "kept")
    parsed.write_bytes(bytes(parsed.stat().st_size))
    shutil.copystat(kept, parsed)
    build(*flags)
    assert output(tmp_path) == "checked 6"


def test_compilers_side_by_side_share_one_header(build, tmp_path):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: build("--single-pass", "-c", "-o", f"{n}.o"), range(5)))
    assert build("--single-pass") == 1 and output(tmp_path) == "checked 8"
    assert not list((tmp_path / "cache" / "headers").glob("*.new"))


@pytest.mark.parametrize(
    ("start", "expected"),
    [
        ("#ifndef COMMON_H\n#define COMMON_H\n#include <vector>", ["sycl/sycl.hpp"]),
        ("#pragma once\n#define SYCL_SIMPLE_SWIZZLES", []),
        ("#ifndef NDEBUG\n#define NDEBUG", []),
    ],
)
def test_sycl_is_precompiled_only_if_no_macro_comes_first(start, expected, tmp_path):
    write_source(tmp_path, f"{start}\n#include <sycl/sycl.hpp>\n", "common.h")
    main = write_source(tmp_path, '// Comment\n#include <cstdio>\n#include "common.h"', "main.cpp")
    assert leading_headers(Source(main, Language.SYCL)) == expected
