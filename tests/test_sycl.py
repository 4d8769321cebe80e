"""SYCL. Each program is built once, and that executable runs on each device.

On OpenCL and Vulkan a program runs on one driver, and with SPIRV_TESTS=all on every one.
"""

import os
import re
from functools import cache
from itertools import cycle

import pytest

from drivers import DRIVERS, settings_for
from support import TESTS, anywarp, execute, nvcc, succeeded, write_source

pytestmark = pytest.mark.slow
CHECKING = ("numbers", "groups", "commands", "kernels")
ON_DRIVERS = list(zip(CHECKING, cycle(DRIVERS)))
if os.environ.get("SPIRV_TESTS") == "all":
    ON_DRIVERS = [(name, driver) for name in CHECKING for driver in DRIVERS]
ABORTED = -6
# As a Makefile for another SYCL compiler gives them.
FLAGS = "-fsycl -Wall --gcc-toolchain= -Xclang -fdenormal-fp-math-f32=preserve-sign -DGPU".split()


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sycl")

    @cache
    def built(name):
        result = nvcc(*FLAGS, TESTS / "sycl" / f"{name}.cpp", "-o", folder / name)
        assert (result.returncode, result.stderr) == (0, "")
        return folder / name

    return built


@pytest.mark.parametrize("name", CHECKING)
def test_on_the_cpu(program, name):
    assert succeeded(execute([program(name)], {"ANYWARP_CPU_DEVICES": 2})) == "ok\n"


def test_groups_on_fibers(program):
    assert succeeded(execute([program("groups")], {"ANYWARP_DEVICE": "cpu-threads"})) == "ok\n"


@pytest.mark.parametrize(("name", "driver"), ON_DRIVERS)
def test_through_spirv(program, name, driver):
    assert succeeded(execute([program(name)], settings_for(driver))) == "ok\n"


def test_a_profile_names_kernels_as_the_program_does(program, tmp_path):
    said = anywarp("profile", program("kernels"), cwd=tmp_path).stderr
    assert "everyItemRunsOnce::Mark\n" in said
    assert "Unnamed" not in said


def test_a_statement_is_printed_whole(program):
    lines = succeeded(execute([program("printing")])).splitlines()
    assert sorted(lines[:2]) == ["item {0} has 1, 3 0.5%", "item {1} has 2, 4 0.5%"]
    assert lines[2:] == ["at x=-1!", "3 2.5"]


@pytest.mark.parametrize(
    ("way", "status", "said"),
    [
        ("wait", 0, r"^caught cannot finish a kernel: .*assert.*\nend$"),
        ("accessor", 0, r"^caught .*assert.*\nend$"),
        ("handler", 0, r"^handler has 1\nend$"),
        ("default", ABORTED, "error: unhandled asynchronous SYCL error: cannot finish a kernel"),
        ("destructor", ABORTED, "error: unhandled asynchronous SYCL error: cannot finish a kernel"),
    ],
)
def test_a_fault_never_passes_silently(program, way, status, said):
    result = execute([program("failures"), way])
    assert result.returncode == status, result.stderr
    assert re.search(said, result.stderr if status else result.stdout)


def test_a_refused_kernel_is_thrown_and_a_lacking_aspect_is_known(tmp_path):
    text = """#include <sycl/sycl.hpp>
    int main() {
      sycl::queue queue;
      double* number = sycl::malloc_device<double>(1, queue);
      try {
        queue.single_task([=] { *number *= 0.3; });
      } catch (const sycl::exception& error) {
        bool isRefusal = error.code() == sycl::errc::kernel_not_supported;
        printf("%d %d %s", queue.get_device().has(sycl::aspect::fp64), isRefusal, error.what());
      }
    }"""
    source = write_source(tmp_path, text, "doubles.cpp")
    settings = settings_for("lavapipe") | {"ANYWARP_HIDE": "doubles"}
    said = succeeded(anywarp("run", "-fsycl", source, env=settings))
    assert said.startswith("0 1 cannot launch a kernel: ")
    assert "needs double precision" in said


def test_another_sub_group_size_is_refused(tmp_path):
    text = """#include <sycl/sycl.hpp>
    template <int N> void run(sycl::queue& queue) {
      queue.parallel_for(sycl::nd_range<1>(64, 64), [](auto) [[sycl::reqd_sub_group_size(N)]] {});
    }
    template void run<16>(sycl::queue&);"""
    result = nvcc("-fsycl", "-c", write_source(tmp_path, text, "narrow.cpp"), cwd=tmp_path)
    assert result.returncode
    assert "sub-groups have 32 work-items" in result.stderr


def test_the_header_names_the_missing_flag(tmp_path):
    source = write_source(tmp_path, "#include <sycl/sycl.hpp>\n", "plain.cpp")
    errors = [line for line in nvcc("-E", source).stderr.splitlines() if ": error: #" in line]
    assert len(errors) == 1
    assert "-fsycl" in errors[0]
