"""The benchmark at small sizes and without peers. No test here looks at a time."""

import shutil
import sys

import pytest

from support import ROOT, execute, succeeded

KERNELS = {path.stem for path in (ROOT / "bench" / "kernels").glob("*.cu")} - {"empty"}


def bench(*words, cwd=ROOT):
    command = [sys.executable, "-m", "bench", "--tiny", "--peers=none", *words]
    return execute(command, {"CXXFLAGS": "-Werror"}, cwd=cwd)


def table_of(result):
    """Each row's cells by their heading, under the row's label."""
    lines = [line for line in result.stdout.splitlines() if line.startswith("|")]
    assert lines, result.stderr
    headings, _, *rows = ([cell.strip() for cell in line.split("|")[1:-1]] for line in lines)
    return {row[0]: dict(zip(headings, row, strict=True)) for row in rows}


def test_every_kernel_has_a_twin():
    assert len(KERNELS) >= 24
    assert {path.stem for path in (ROOT / "bench" / "kernels").glob("*.cl")} == {*KERNELS, "empty"}


def test_an_unknown_kernel_is_named():
    result = bench("--only=triad,tirad")
    assert result.returncode == 2
    assert "'tirad' is not one of" in result.stderr


@pytest.mark.slow
def test_every_kernel_is_right():
    result = bench()
    assert set(table_of(result)) == {*KERNELS, "launch + sync"}, result.stderr
    succeeded(result)  # A wrong result or a fallback would fail it.
    assert "cold `anywarp run`" in result.stdout
    assert "warm run" in result.stdout


@pytest.mark.slow
def test_the_sycl_twins_are_right():
    result = bench("sycl")
    twins = {path.stem for path in (ROOT / "bench" / "kernels").glob("*.hpp")} - {"empty"}
    assert len(twins) >= 13
    assert set(table_of(result)) == {*twins, "geometric mean", "launch + sync"}, result.stderr
    succeeded(result)


@pytest.mark.slow
def test_scaling_runs_an_executable_that_was_built_beforehand(tmp_path):
    contender = tmp_path / "built before"
    succeeded(bench("build", "--only=triad", "-o", contender))
    table = table_of(bench("scaling", "--only=triad", "--threads=3", "--executable", contender))
    assert list(table) == ["triad", "geometric mean"]
    assert list(table["triad"]) == ["kernel", "T1", "T2", "T3", "T1/T2", "T1/T3", "notes"]
    assert "WRONG" not in table["triad"]["notes"]

    result = bench("scaling", "--only=spmv", "--executable", contender)
    assert result.returncode == 1
    assert "built without the kernel spmv" in result.stderr


@pytest.mark.slow
def test_wrong_results_are_caught(tmp_path):
    mistakes = {
        "triad": ("i < n", "i < n - 1"),
        "matmul_naive": ("k = 0", "k = 1"),
        "histogram": ("counts[t] = 0", "counts[t] = t == 9"),
        "mandelbrot": ("<= 4.0f", "<= 4.1f"),
    }
    shutil.copytree(ROOT / "bench", tmp_path / "bench")
    for name, (right, wrong) in mistakes.items():
        source = tmp_path / "bench" / "kernels" / f"{name}.cu"
        source.write_text(source.read_text().replace(right, wrong))
    result = bench("--only", ",".join([*mistakes, "stencil"]), cwd=tmp_path)
    assert result.returncode == 1
    caught = {name for name, row in table_of(result).items() if "IS WRONG" in row["notes"]}
    assert caught == set(mistakes)


@pytest.mark.slow
def test_the_vortex_mode_counts_what_each_optimisation_saves():
    table = table_of(bench("vortex", "--only=reduction,alignment"))
    assert float(table["reduction"]["all"]) > float(table["reduction"]["uniformity"]) > 1
