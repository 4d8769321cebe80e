"""The runtime across fork, exit, dlclose and a long life."""

import sys

import pytest

from support import TESTS, execute, nvcc, succeeded

pytestmark = pytest.mark.slow

PLUGIN_HOST = """
import ctypes, _ctypes, sys

def load(path):
    library = ctypes.CDLL(path)
    library.allocate.restype = ctypes.POINTER(ctypes.c_int)
    return library

one, ten = map(load, sys.argv[1:])
value = one.allocate()
print(one.advanced(value), ten.advanced(value), one.advanced(value))
_ctypes.dlclose(one._handle)
print(sys.argv[1] in open("/proc/self/maps").read(), ten.advanced(value))
_ctypes.dlclose(ten._handle)
ten, one = map(load, reversed(sys.argv[1:]))
print(one.advanced(value), ten.advanced(value), ten.release(value))
"""


def test_a_child_works_if_forked_before_the_first_call_and_is_refused_after(life_cycle):
    result = execute([life_cycle, "fork"])
    assert succeeded(result) == "ok\n"
    assert result.stderr.count("was forked") == len(result.stderr.splitlines()) == 20


@pytest.mark.parametrize("case", ["exit-with-work", "exit-with-threads", "destructor"])
def test_a_program_ends_cleanly(life_cycle, engine, case):
    for _ in range(5):
        # Freed memory is overwritten, so that a use of it shows.
        result = execute([life_cycle, case], {"ANYWARP_DEVICE": engine, "MALLOC_PERTURB_": 165})
        assert (succeeded(result), result.stderr) == ("ok\n", "")


def test_a_million_launches_and_allocations_leave_memory_flat(life_cycle):
    # Later variants, and the thread that asks for them, would come at no fixed time.
    output = succeeded(execute([life_cycle, "churn", 1_000_000], {"ANYWARP_SPECIALIZE": 0}))
    kibibytes_gained, verdict = output.split()
    assert verdict == "ok" and int(kibibytes_gained) < 3072


def test_two_shared_libraries_share_the_runtime_but_not_their_kernels(tmp_path):
    plugins = [tmp_path / f"step{step}.so" for step in (1, 10)]
    for step, plugin in zip((1, 10), plugins, strict=True):
        source = TESTS / "reliability" / "plugin.cu"
        succeeded(nvcc("-shared", "-Xcompiler=-fPIC", f"-DSTEP={step}", source, "-o", plugin))
    output = succeeded(execute([sys.executable, "-c", PLUGIN_HOST, *plugins]))
    assert output == "1 11 112\nFalse 222\n223 233 0\n"
