import os
import re
import subprocess

import pytest

from support import TESTS, TIME_LIMIT, anywarp, execute, nvcc, run_file, succeeded, write_source

PROGRAMS = TESTS / "specialisation"
STABLE = "0%16,1%16,2=100,3=253,4=1"


def variants_in(notes):
    return re.findall(r"has a variant for the arguments (\S+)", notes)


@pytest.fixture(scope="module")
def steps(tmp_path_factory):
    program = tmp_path_factory.mktemp("steps") / "steps"
    succeeded(nvcc(PROGRAMS / "steps.cu", "-o", program))
    return program


@pytest.fixture
def watched(tmp_path):
    return {"ANYWARP_DEBUG": "1", "ANYWARP_CACHE_DIR": str(tmp_path / "cache")}


def test_stable_arguments_get_a_variant_that_later_runs_recall(steps, watched, tmp_path):
    stop = tmp_path / "stop"
    command = [steps, str(TIME_LIMIT * 250), stop]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=os.environ | watched, **pipes) as first:
        announced = next(filter(None, map(variants_in, first.stderr)), [])
        stop.touch()
        assert first.stdout.read() == "right\n"
    assert announced == [STABLE]

    second = execute([steps, 1, "absent"], watched | {"ANYWARP_PYTHON": "/bin/false"})
    assert succeeded(second) == "right\n"
    assert variants_in(second.stderr) == [STABLE]


def test_a_time_step_is_dropped_and_variants_are_bounded(steps, watched):
    result = execute([steps, 50, "absent"], watched | {"ANYWARP_SPECIALIZE": 2})
    assert succeeded(result) == "right\n"
    assert variants_in(result.stderr) == [STABLE + ",5=0", STABLE, "0%16,2=100,3=253,4=1"]


def test_can_be_turned_off(steps, watched):
    result = execute([steps, 20, "absent"], watched | {"ANYWARP_SPECIALIZE": 0})
    assert succeeded(result) == "right\n"
    assert re.findall(r"for blocks of ([^,]+)", result.stderr) == ["any shape"]
    assert not variants_in(result.stderr)


def test_a_bad_level_is_named(steps):
    result = execute([steps, 1, "absent"], {"ANYWARP_SPECIALIZE": "yes"})
    assert result.returncode != 0
    assert "ANYWARP_SPECIALIZE is 'yes', but must be a number from 0 to 2" in result.stderr


@pytest.mark.parametrize(("level", "variants"), [(0, 1), (1, 9)])
def test_each_launch_sees_the_constants_set_before_it(level, variants):
    settings = {"ANYWARP_SPECIALIZE": level, "ANYWARP_DEBUG": 1}
    result = run_file(PROGRAMS / "constants.cu", env=settings)
    assert succeeded(result).splitlines() == [
        "5 1 3 5 7 9 11 13 15 17 19 1 3 90 ",
        "on cpu",
        "cudaErrorInvalidSymbol",
        "cudaErrorInvalidSymbol",
    ]
    assert result.stderr.count("the kernel window(") == variants
    assert "radius is an ANYWARP_CONSTANT" in result.stderr
    assert "ordinary is not an ANYWARP_CONSTANT" in result.stderr


@pytest.mark.parametrize("target", ["cpu", "nvidia"])
def test_the_branch_for_another_target_is_removed(target):
    words = ("--target", target, "--kernel", "where", "--after", "refuse")
    code = succeeded(anywarp("emit", *words, PROGRAMS / "constants.cu"))
    assert ("nsmid" in code) == (target == "nvidia")
    assert ("store i32 2," in code) == (target == "cpu")


def test_assumptions_reach_the_code():
    words = ("emit", "--target", "nvidia", PROGRAMS / "steps.cu")
    plain, special = (succeeded(anywarp(*words, *more)) for more in ([], ["--arguments", STABLE]))
    assert "ld.global.v4" in special and "ld.global.v4" not in plain
    assert "_param_2]" in plain and "_param_2]" not in special


@pytest.mark.parametrize(
    ("assumption", "message"),
    [("n=4", "is not like 0=512"), ("0=4", "parameter 0 is an integer"), ("9%16", "parameter 9")],
)
def test_a_bad_assumption_is_named(tmp_path, assumption, message):
    source = write_source(tmp_path, "__global__ void k(float x) {}")
    result = anywarp("emit", "--arguments", assumption, source)
    assert result.returncode != 0
    assert message in result.stderr


@pytest.mark.slow
def test_the_integers_of_a_struct_are_assumed_while_they_stay(run_source, watched):
    text = """struct Step { int* total; float scale; int size[2]; long step; };
    __global__ void add(Step s) { *s.total += s.scale * s.size[0] * s.size[1] + s.step; }
    int main() {
      int* total;
      cudaMallocManaged(&total, 4), *total = 0;
      for (int i = 0; i < 4; i++) add<<<1, 1>>>({total, i + 1.0f, {10, -2}, -i});
      cudaDeviceSynchronize(), printf("%d", *total);
    }"""
    result = run_source(text, env=watched | {"ANYWARP_SPECIALIZE": 2})
    assert succeeded(result) == "-206"
    sizes = f"0+12=10,0+16={2**32 - 2}"
    assert variants_in(result.stderr) == [f"{sizes},0+24=0", sizes]
