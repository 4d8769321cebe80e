from pathlib import Path

import pytest

from support import anywarp, execute, hipcc, nvcc, succeeded, write_source

HERE = Path(__file__).parent
TEAM = {"OMP_NUM_THREADS": 4, "OMP_SCHEDULE": "guided,3", "OMP_WAIT_POLICY": "passive"}
COUNT_THREADS = """
#include <omp.h>
#include <stdio.h>
int main() {
  int threads = 0;
#pragma omp parallel reduction(+ : threads)
  threads += omp_get_num_threads() > 1;
  printf("%d", threads);
}
"""


@pytest.mark.slow
def test_constructs_share_one_runtime_with_gcc(tmp_path):
    succeeded(nvcc("-Xcompiler", "-fopenmp", "-O1", "-c", HERE / "openmp.cu", cwd=tmp_path))
    link = ["g++", "-fopenmp", HERE / "openmp_gcc.cpp", "openmp.o", "-lcudart"]
    succeeded(anywarp("shell", "--", *link, cwd=tmp_path))
    assert succeeded(execute([tmp_path / "a.out"], env=TEAM)) == "4 threads\n"


@pytest.mark.parametrize(
    ("driver", "name", "flags"),
    [
        (nvcc, "p.cu", "-Xcompiler=-fopenmp -lgomp"),
        (nvcc, "p.c", "--compiler-options -Wall,-fopenmp"),
        (hipcc, "p.cpp", "-fopenmp=libgomp"),
        (hipcc, "p.c", "-fopenmp -lomp"),
    ],
)
def test_each_spelling_runs_a_whole_team(tmp_path, driver, name, flags):
    succeeded(driver(*flags.split(), write_source(tmp_path, COUNT_THREADS, name), cwd=tmp_path))
    assert succeeded(execute([tmp_path / "a.out"], env=TEAM)) == "4"


def test_an_unsupported_construct_is_named(tmp_path):
    source = "int main() {\n#pragma omp parallel\n{\n#pragma omp cancel parallel\n}\n}"
    result = nvcc("-fopenmp", "-c", write_source(tmp_path, source), cwd=tmp_path)
    assert result.returncode == 1
    assert "OpenMP's cancellation" in result.stderr
    assert not (tmp_path / "program.o").exists()
