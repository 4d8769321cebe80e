"""Each program must print what it printed on an NVIDIA GPU, which its .out file records."""

import re

import pytest

from support import TESTS, run_file, succeeded

PROGRAMS = sorted(path.with_suffix("") for path in TESTS.glob("conformance/*/*.out"))
# These two make a kernel fault on purpose.
CORRECT = [stem for stem in PROGRAMS if stem.name not in ("assert_is_sticky", "texture_kinds")]
# Unoptimised code does not fuse products of halves into sums, and these print every last bit.
FUSING_HALVES = ("half_operations",)


def source_of(stem):
    (source,) = (path for path in map(stem.with_suffix, (".cu", ".hip")) if path.exists())
    return source


def slow_unless_basic(stem):
    is_basic = stem.parent.name in ("reported", "hip", "device")
    return pytest.param(stem, marks=() if is_basic else pytest.mark.slow)


@pytest.mark.parametrize(
    "stem", [*map(slow_unless_basic, PROGRAMS)], ids=lambda stem: f"{stem.parent.name}/{stem.name}"
)
def test_prints_what_a_gpu_prints(stem, engine):
    assert succeeded(run_file(source_of(stem), engine)) == stem.with_suffix(".out").read_text()


@pytest.mark.slow
@pytest.mark.parametrize("stem", CORRECT, ids=lambda stem: f"{stem.parent.name}/{stem.name}")
def test_prints_the_same_and_has_no_error_under_the_checker(stem):
    result = run_file(source_of(stem), "cpu-threads", env={"ANYWARP_CHECK": 1})
    output = succeeded(result)
    assert not re.search(r"^anywarp: (?!note: .*(leak of|lock-step))", result.stderr, re.M)
    assert stem.name in FUSING_HALVES or output == stem.with_suffix(".out").read_text()
