"""Each program in runtime/ checks the effects of one area of the API, and prints "ok"."""

import pytest

from support import TESTS, run_file, succeeded

PROGRAMS = sorted(path for path in TESTS.glob("runtime/*") if path.suffix in (".cu", ".hip"))


@pytest.mark.parametrize("source", PROGRAMS, ids=lambda source: source.stem)
def test_calls_have_their_effects(source):
    assert succeeded(run_file(source, env={"ANYWARP_CPU_DEVICES": 2})) == "ok\n"
