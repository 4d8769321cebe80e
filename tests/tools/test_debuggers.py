"""Drives the real gdb and perf."""

import re
import shutil
from pathlib import Path

import pytest

from support import execute, nvcc, succeeded, write_source

pytestmark = pytest.mark.slow

SOURCE = Path(__file__).with_name("debuggee.cu")
BUSY = """
__global__ void churn(float* out) {
  for (int i = 0; i < 200000; i++) out[threadIdx.x] = sqrtf(out[threadIdx.x] + i);
}
int main() {
  float* out;
  cudaMalloc(&out, 4096);
  churn<<<1, 1024>>>(out);
  cudaDeviceSynchronize();
}
"""


def line_of(mark):
    return next(n for n, text in enumerate(SOURCE.read_text().splitlines(), 1) if mark in text)


@pytest.mark.skipif(not shutil.which("gdb"), reason="needs gdb")
@pytest.mark.parametrize("flags", ["-G", "-G -g"], ids=["device", "both"])
def test_gdb_stops_in_one_thread_and_shows_its_variables(tmp_path, flags):
    succeeded(nvcc(*flags.split(), SOURCE, "-o", tmp_path / "program"))
    where = f"debuggee.cu:{line_of('IN KERNEL')} -force-condition"
    shown = ("threadIdx", "blockDim.x", "i", "opposite", "scale", "tile[2]", "bias")
    commands = [
        *("set breakpoint pending on", f"break {where} if threadIdx.x == 5 && blockIdx.x == 1"),
        *("run", *(f"print {each}" for each in shown), "info locals"),
        *(
            f"tbreak debuggee.cu:{line_of('IN CALLEE')} if threadIdx.x == 5 && blockIdx.x == 1",
            "continue",
        ),
        *("print doubled", "backtrace 2", "set var doubled = 7", "continue"),
    ]
    words = [word for command in commands for word in ("-ex", command)]
    result = execute(
        ["gdb", "-nx", "-batch", *words, tmp_path / "program"], {"DEBUGINFOD_URLS": ""}
    )
    output = result.stdout + result.stderr
    values = re.findall(r"^\$\d+ = (.*)", output, re.M)
    assert values == ["{x = 5, y = 0, z = 0}", "64", "69", "122", "1.5", "66", "1000", "244"], (
        output
    )
    assert "opposite = 122" in output and re.search(r"#0 +twice .*\n#1 .*mirror", output), output
    assert len(re.findall(r"Breakpoint 1(\.\d+)?, ", output)) == 1, output
    assert "result 1007" in output


@pytest.mark.skipif(not shutil.which("perf"), reason="needs perf")
def test_perf_names_the_kernel(tmp_path):
    data, home = tmp_path / "perf.data", {"HOME": tmp_path}
    record = ["perf", "record", "-N", "-e", "cpu-clock:u", "-F", "999", "-o", data]
    if execute([*record, "true"], home).returncode:
        pytest.skip("perf may not sample here")
    succeeded(nvcc(write_source(tmp_path, BUSY), "-o", tmp_path / "program"))
    succeeded(execute([*record, tmp_path / "program"], home))
    report = succeeded(execute(["perf", "report", "--stdio", "--sort", "sym", "-i", data], home))
    assert re.search(r"\[\.\] churn\b", report), report
