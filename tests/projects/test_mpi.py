"""Programs under a real mpirun."""

import os
import shutil

import pytest

from support import ROOT, execute, nvcc, succeeded, write_source

pytestmark = pytest.mark.skipif(not shutil.which("mpirun"), reason="MPI is not installed")

OPEN_MPI_IN_A_CONTAINER = {
    "OMPI_ALLOW_RUN_AS_ROOT": 1,
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": 1,
    "OMPI_MCA_rmaps_base_oversubscribe": 1,
}
# Prints the number of the device's threads, and each core that any thread may run on.
SHOW_CORES = r"""
#include <dirent.h>
#include <sched.h>
#include <string>
__global__ void kernel() {}
int main() {
  kernel<<<1024, 32>>>();
  int threads;
  if (cudaDeviceSynchronize()) return 1;
  cudaDeviceGetAttribute(&threads, cudaDevAttrMultiProcessorCount, 0);
  std::string line = std::to_string(threads);
  DIR* tasks = opendir("/proc/self/task");
  while (dirent* task = readdir(tasks)) {
    cpu_set_t set;
    if (sched_getaffinity(atoi(task->d_name), sizeof set, &set)) continue;
    for (int i = 0; i < CPU_SETSIZE; i++)
      if (CPU_ISSET(i, &set)) line += " " + std::to_string(i);
  }
  puts(line.c_str());
}
"""
CORES = os.sched_getaffinity(0)


def mpirun(ranks, *command, **settings):
    return execute(["mpirun", "-n", ranks, *command], OPEN_MPI_IN_A_CONTAINER | settings)


@pytest.fixture(scope="module")
def show_cores(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cores")
    succeeded(nvcc(write_source(folder, SHOW_CORES), cwd=folder))
    return folder / "a.out"


def shares(result):
    rows = [[*map(int, line.split())] for line in succeeded(result).splitlines()]
    return [(row[0], set(row[1:])) for row in rows]


@pytest.mark.slow
def test_halo_exchange(tmp_path):
    source, program = ROOT / "examples" / "halo_exchange.cu", tmp_path / "halo"
    succeeded(nvcc("-ccbin", "mpicxx", "-O2", source, "-o", program))
    cold = {"ANYWARP_CACHE_DIR": tmp_path / "cold"}
    assert succeeded(mpirun(2, program, **cold)) == "32768 of 32768 cells are right on 2 ranks\n"
    staged = mpirun(3, program, "--staged", **cold)
    assert succeeded(staged) == "49152 of 49152 cells are right on 3 ranks\n"


@pytest.mark.skipif(len(CORES) < 2, reason="there is only one core")
@pytest.mark.parametrize("wrapper", [[], ["sh", "-c", '"$0"; true']], ids=["direct", "wrapped"])
def test_unbound_ranks_divide_the_cores(show_cores, wrapper):
    (threads, cores), (others, rest) = shares(mpirun(2, "--bind-to", "none", *wrapper, show_cores))
    assert (cores & rest, cores | rest) == (set(), CORES)
    assert threads <= len(cores)
    assert others <= len(rest)


def test_a_binding_that_was_chosen_stays(show_cores):
    bound = mpirun(2, "--bind-to", "none", "taskset", "-c", max(CORES), show_cores)
    assert shares(bound) == [(1, {max(CORES)})] * 2


def test_a_chosen_number_of_threads_turns_the_division_off(show_cores):
    result = mpirun(2, "--bind-to", "none", show_cores, ANYWARP_CPU_THREADS=3)
    assert shares(result) == [(3, CORES)] * 2
