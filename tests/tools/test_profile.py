import json
import os
import pty
import re
import subprocess
import sys
import time
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from select import select

import pytest

from support import TIME_LIMIT, anywarp, write_source

SOURCE = Path(__file__).with_name("profiled.cu")


@pytest.fixture(scope="module")
def profiled(tmp_path_factory):
    folder = tmp_path_factory.mktemp("profile")
    result = anywarp("profile", SOURCE, cwd=folder, env={"ANYWARP_CACHE_DIR": folder})
    assert result.returncode == 3, result.stderr
    return result.stderr, json.loads((folder / "anywarp-trace.json").read_text())["traceEvents"]


def test_table_has_a_row_for_each_kernel_copy_and_compile(profiled):
    rows = re.findall(r"^(\w+) +(\d+)(?: +[\d.]+){3}  (.*)", profiled[0], re.M)
    assert {
        (kind, int(calls), re.split(r"\(|, ", name)[0].strip()) for kind, calls, name in rows
    } == {
        ("kernel", 3, "lookUp"),
        ("kernel", 1, "locked"),
        ("copy", 1, "host to device"),
        ("copy", 1, "device to host"),
        ("fill", 1, "device"),
        ("compile", 1, "lookUp"),
        ("compile", 1, "locked"),
        ("compile", 1, "the program's device code"),
    }
    assert "device to host (512 bytes" in profiled[0]


def test_explains_each_line_that_is_not_plain_vector_code(profiled):
    assert re.search(
        r"lookUp\(.*, for blocks of 128x1x1, runs on vectors of \d+ lanes", profiled[0]
    )
    said = dict(re.findall(r"^  \S*profiled.cu:(\d+): .*\n((?:      .*\n)+)", profiled[0], re.M))
    for number, text in enumerate(SOURCE.read_text().splitlines(), 1):
        if "// SAYS" in text:
            assert text.partition("// SAYS ")[2] in said.pop(str(number), ""), profiled[0]
        if "// FALLS BACK" in text:
            assert re.search(rf"on cpu-threads because .*profiled.cu:{number}\n", profiled[0])
    assert not said


def test_trace_has_a_track_for_each_stream_with_its_work_in_order(profiled):
    tracks = {each["tid"]: each["args"]["name"] for each in profiled[1] if each["ph"] == "M"}
    assert sorted(tracks.values()) == ["compiler", "device 0, stream 0", "device 0, stream 1"]
    work = [each for each in profiled[1] if each["ph"] == "X" and each["cat"] != "compile"]
    assert [each["cat"] for each in work] == ["fill", "copy", *["kernel"] * 4, "copy"]
    assert work[2]["args"] == {"grid": "2x1x1", "block": "128x1x1"} and work[2]["dur"] > 0
    for first, second in pairwise(work):
        assert first["tid"] != second["tid"] or first["ts"] + first["dur"] <= second["ts"]


def test_a_trace_cannot_replace_a_source(tmp_path):
    source = write_source(tmp_path, "int main() {}")
    result = anywarp("profile", "--trace", source, source)
    assert result.returncode == 1 and "must end in .json" in result.stderr
    assert source.read_text() == "int main() {}"


def test_a_long_compile_shows_progress_on_a_terminal(tmp_path):
    # The compile lasts until its header, a pipe, is opened and closed.
    os.mkfifo(tmp_path / "slow.h")
    source = write_source(tmp_path, '#ifdef __CUDA_ARCH__\n#include "slow.h"\n#endif\n', "slow.cu")
    screen, terminal = pty.openpty()
    command = [sys.executable, "-m", "anywarp", "emit", source, "-o", tmp_path / "out"]
    with subprocess.Popen(command, stderr=terminal, env=os.environ | {"TERM": "xterm"}) as child:
        os.close(terminal)
        select([screen], [], [], TIME_LIMIT)
        while child.poll() is None:
            with suppress(OSError):
                os.close(os.open(tmp_path / "slow.h", os.O_WRONLY | os.O_NONBLOCK))
            time.sleep(0.05)
    shown = b""
    with suppress(OSError):
        while part := os.read(screen, 1000):
            shown += part
    os.close(screen)
    assert child.returncode == 0
    assert re.search(rb"anywarp: note: \d+ s into compiling slow.cu\x08+\x1b\[K", shown)
    assert shown.endswith(b"\x08\x1b[K")
