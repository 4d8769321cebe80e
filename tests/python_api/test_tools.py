"""The manual's examples, the pytest plugin and the cell magic."""

import re
import sys

import pytest

from support import ROOT, execute, succeeded

pytestmark = pytest.mark.slow

MANUAL = (ROOT / "docs" / "python.md").read_text()
(UNIT_TEST,) = re.findall(r"```python test_kernels.py\n(.*?)```", MANUAL, re.S)


def run_pytest(folder, text, *options):
    (folder / "test_kernels.py").write_text(text)
    command = [sys.executable, "-m", "pytest", "-v", "-p", "anywarp.pytest_plugin", *options]
    env = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": 1, "ANYWARP_DEVICE": ""}
    return execute(command, env=env, cwd=folder)


def test_the_manuals_examples_hold():
    script = "\n".join(re.findall(r"```python\n(.*?)```", MANUAL, re.S))
    assert script.count("assert") == 2
    succeeded(execute([sys.executable, "-c", script]))


def test_a_test_runs_on_each_device_or_on_those_named(tmp_path):
    output = succeeded(run_pytest(tmp_path, UNIT_TEST))
    assert "test_reverse[cpu] PASSED" in output and "test_reverse[cpu-threads] PASSED" in output
    assert "[vortex]" not in output
    output = succeeded(run_pytest(tmp_path, UNIT_TEST, "--anywarp-device=vortex"))
    assert "test_reverse[vortex] PASSED" in output and "1 passed" in output


def test_the_checker_fails_the_test_that_races_and_no_other(tmp_path):
    assert "1 passed" in succeeded(run_pytest(tmp_path, UNIT_TEST, "--anywarp-check"))
    racing = UNIT_TEST.replace("__syncthreads();", "") + "\ndef test_later(): pass\n"
    result = run_pytest(tmp_path, racing, "--anywarp-check")
    assert "1 failed, 1 passed" in result.stdout and "races in shared memory" in result.stdout


def test_the_cell_magic_defines_kernels_and_runs_programs(tmp_path):
    script = r"""
from IPython.core.interactiveshell import InteractiveShell
run = InteractiveShell.instance().run_cell
run("%load_ext anywarp")
run("%%cuda cells -DN=6\n__global__ void fill(int* out) { *out = N * 7; }")
run("import numpy; out = numpy.zeros(1, 'i4'); fill[1, 1](out); print(out[0], list(cells))")
run('%%cuda -- hello\nint main(int, char** words) { puts(words[1]); }')
"""
    result = execute([sys.executable, "-c", script], env={"IPYTHONDIR": tmp_path})
    assert succeeded(result) == "42 ['fill']\nhello\n"


def test_the_cell_magic_checks_a_program(tmp_path):
    cell = "%%cuda --check\n" + (ROOT / "examples" / "race.cu").read_text()
    script = f"""
from IPython.core.interactiveshell import InteractiveShell
run = InteractiveShell.instance().run_cell
run("%load_ext anywarp")
run({cell!r})
"""
    result = execute([sys.executable, "-c", script], env={"IPYTHONDIR": tmp_path})
    assert ":9: write of 4 bytes races in shared memory" in result.stdout + result.stderr
