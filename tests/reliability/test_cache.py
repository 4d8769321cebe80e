"""Whatever befalls the cache or the compiler, a run is right or says why not."""

import os
import shutil
import signal
import stat
import subprocess
import sys
import time
from pathlib import Path

import pytest

from anywarp import cache
from support import TIME_LIMIT, anywarp, execute, succeeded, write_source

PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
HELLO = '#include <cstdio>\nint main() { puts("ok"); }\n'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("ANYWARP_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def compute(life_cycle):
    return [life_cycle, "compute"]


@pytest.fixture
def build(tmp_path):
    return [sys.executable, "-m", "anywarp", "run", write_source(tmp_path, HELLO, "hello.cpp")]


def is_right(command, env=None):
    result = execute(command, env)
    return (succeeded(result), result.stderr) == ("ok\n", "")


def files_in(part):
    return sorted(path for entry in cache.entries(part) for path in entry.paths)


def compiler_of(program):
    (child,) = Path(f"/proc/{program.pid}/task/{program.pid}/children").read_text().split()
    return int(child)


def start_compiling(compute):
    """A program whose compiler has been stopped among a kernel's passes."""
    program = subprocess.Popen(compute, env=os.environ | {"ANYWARP_DEBUG": "2"}, **PIPES)
    assert any("retarget took" in line for line in program.stderr)
    os.kill(compiler_of(program), signal.SIGSTOP)
    return program


@pytest.mark.slow
def test_a_compiler_that_is_killed_at_work_is_reported(compute):
    program = start_compiling(compute)
    os.kill(compiler_of(program), signal.SIGKILL)
    output, errors = program.communicate(timeout=TIME_LIMIT)
    assert program.returncode == 1 and "cudaGetLastError() is 221" in output
    assert "cannot compile the kernel add" in errors and "stopped unexpectedly (Killed)" in errors
    assert is_right(compute)


@pytest.mark.slow
def test_a_program_that_is_killed_holds_up_no_other(compute):
    with start_compiling(compute) as program:
        compiler = compiler_of(program)
        program.kill()
    os.kill(compiler, signal.SIGCONT)
    assert [path for path in files_in("kernels") if path.suffix == ".lock"]
    assert is_right(compute)
    assert not [path for path in files_in("kernels") if path.suffix]


@pytest.mark.slow
def test_a_compiler_that_is_killed_at_rest_is_replaced(life_cycle):
    program = subprocess.Popen([life_cycle, "pause"], stdin=subprocess.PIPE, **PIPES)
    assert program.stdout.readline() == "paused\n"
    compiler = Path("/proc", str(compiler_of(program)))
    os.kill(int(compiler.name), signal.SIGKILL)
    while (
        "zombie" not in (compiler / "status").read_text() or len(os.listdir(compiler / "task")) > 1
    ):
        time.sleep(0.01)
    assert program.communicate("\n", TIME_LIMIT) == ("ok\n", "")


@pytest.mark.slow
def test_processes_that_start_together_compile_once(compute):
    settings = os.environ | {"ANYWARP_DEBUG": "2"}
    ranks = [subprocess.Popen(compute, env=settings, **PIPES) for _ in range(16)]
    outputs, logs = zip(*(rank.communicate(timeout=TIME_LIMIT) for rank in ranks), strict=True)
    assert outputs == ("ok\n",) * 16
    assert "".join(logs).count("retarget took") == 1
    assert not [path for path in files_in("kernels") if path.suffix]


@pytest.mark.slow
@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:-1],
        lambda data: data[:100] + b"?" * 8 + data[108:],
    ],
    ids=["emptied", "a byte short", "overwritten"],
)
def test_damaged_entries_are_made_again(compute, build, damage):
    assert is_right(compute) and is_right(build)
    damaged = {path: damage(path.read_bytes()) for part in cache.PARTS for path in files_in(part)}
    for path, data in damaged.items():
        path.write_bytes(data)
    assert is_right(compute) and is_right(build)
    assert damaged and all(path.read_bytes() != data for path, data in damaged.items())


@pytest.mark.slow
def test_damaged_headers_are_written_again(folder):
    command = ("headers", "--flags", "--from", "cuda", "--to", "hip")
    flags = succeeded(anywarp(*command))
    whole = (header := next(folder.rglob("cuda_runtime.h"))).read_bytes()
    header.write_bytes(whole[:10])
    assert (succeeded(anywarp(*command)), header.read_bytes()) == (flags, whole)


def on_small_disk(place, kibibytes, command):
    """Runs a command to which `place` is a file system of that size, which no other can see."""
    place.mkdir(mode=0o700, exist_ok=True)
    mount = f'mount -t tmpfs -o size={kibibytes}k,mode=700 small "$0" && exec "$@"'
    prefix = ["unshare", "--map-root-user", "--mount", "sh", "-c", mount, place]
    if not shutil.which("unshare") or execute([*prefix, "true"]).returncode:
        pytest.skip("this user may not mount a file system")
    return [*prefix, *command]


@pytest.mark.slow
def test_a_cache_on_a_full_disk_only_costs_time(folder, compute, build):
    assert is_right(on_small_disk(folder, 4, compute))
    assert is_right(on_small_disk(folder, 4, build))


@pytest.mark.slow
@pytest.mark.parametrize("kibibytes", [4, 12])
def test_a_full_temporary_folder_is_named(tmp_path, compute, kibibytes):
    result = execute(
        on_small_disk(tmp_path / "tmp", kibibytes, compute), {"TMPDIR": tmp_path / "tmp"}
    )
    (line,) = result.stderr.splitlines()
    assert result.returncode == 1 and f"{tmp_path}/tmp" in line
    assert line.endswith("No space left on device") and "internal" not in line
    assert is_right(compute)


@pytest.mark.slow
def test_the_cache_is_private_whatever_the_umask(folder, compute, build):
    for command in (compute, build):
        shutil.rmtree(folder, ignore_errors=True)
        succeeded(execute(command, umask=0))
        made = [folder, *folder.rglob("[!.]*")]
        assert len(made) > 3 and not [path for path in made if path.stat().st_mode & 0o077]


def give_away(path, user, group):
    if os.geteuid():
        pytest.skip("only root can give a file away")
    os.chown(path, user, group)
    path.chmod(0o770)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("place", "change", "is_trusted"),
    [
        (".", lambda path: path.chmod(0o777), False),
        ("*", lambda path: path.chmod(0o777 | stat.S_ISVTX), False),
        ("*", lambda path: give_away(path, 12345, -1), False),
        (".", lambda path: give_away(path, -1, 12345), False),
        (".", lambda path: give_away(path, 0, 0), True),
        (".", lambda path: path.chmod(0o777 | stat.S_ISVTX), True),
    ],
    ids=["open", "open part", "another's", "a team's", "own group", "sticky"],
)
def test_a_cache_that_others_can_change_is_not_used(
    folder, compute, build, place, change, is_trusted
):
    assert is_right(compute) and is_right(build)
    for path in [folder] if place == "." else folder.glob(place):
        change(path)
    kernel = execute(compute, {"ANYWARP_PYTHON": "/absent"})
    built = execute(build, {"ANYWARP_DEBUG": 1})
    assert (kernel.returncode == 0) == is_trusted == ("compiling" not in built.stderr)
    for result in (kernel, built):
        assert result.stderr.count("other users can write") == (not is_trusted)
    assert succeeded(execute(compute)) == succeeded(built) == "ok\n"


def add_entry(path, days_old):
    path.write_bytes(bytes(400 << 10))
    os.utime(path, (time.time() - days_old * 86400,) * 2)
    return path


def test_trimming_removes_the_oldest_entries_and_nothing_else(monkeypatch):
    kernels, builds = cache.part("kernels"), cache.part("builds")
    kept = [add_entry(kernels / "mine.cu", 9), add_entry(kernels / ("a" * 24), 1)]
    kept.append(add_entry(builds / ("b" * 32), 0))
    add_entry(kernels / ("c" * 24 + ".x1Y2z3"), 2)
    add_entry(builds / ("d" * 32), 3), add_entry(builds / ("d" * 32 + ".json"), 3)
    monkeypatch.setenv("ANYWARP_CACHE_MIB", "1")
    cache.trim("kernels")
    assert set(kernels.parent.glob("*/[!.]*")) == set(kept)
    monkeypatch.setenv("ANYWARP_CACHE_MIB", "0")
    cache.trim("builds")
    assert set(kernels.parent.glob("*/[!.]*")) == {kept[0], kept[2]}


@pytest.mark.slow
@pytest.mark.parametrize("part", ["builds", "kernels"])
def test_what_is_in_use_outlasts_what_is_newer(folder, compute, build, part):
    command = {"kernels": compute, "builds": build}[part]
    assert is_right(command)
    for path in (used := files_in(part)):
        os.utime(path, (0, 0))
    unused = [add_entry(folder / part / (digit * 32), 1) for digit in "123"]
    assert is_right(command)
    (folder / part / ".trimmed").unlink()
    grow = {"kernels": [compute[0], "destructor"], "builds": [*build, "-O1"]}[part]
    assert is_right(grow, {"ANYWARP_CACHE_MIB": 1})
    assert all(path.exists() for path in used) and sum(path.exists() for path in unused) == 2
