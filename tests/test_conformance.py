"""Each program must print what it printed on an NVIDIA GPU, which its .out file records."""

import pytest

from support import TESTS, run_file, succeeded

PROGRAMS = sorted(path.with_suffix("") for path in TESTS.glob("conformance/*/*.out"))


@pytest.mark.parametrize("stem", PROGRAMS, ids=lambda stem: f"{stem.parent.name}/{stem.name}")
def test_prints_what_a_gpu_prints(stem, engine):
    (source,) = (path for path in map(stem.with_suffix, (".cu", ".hip")) if path.exists())
    assert succeeded(run_file(source, engine)) == stem.with_suffix(".out").read_text()
