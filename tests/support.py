"""Runs anywarp as a user does."""

import os
import platform
import subprocess
import sys
from pathlib import Path

TESTS = Path(__file__).parent
ROOT = TESTS.parent
ENGINES = ("cpu", "cpu-threads")
TIME_LIMIT = 180


def narrower_processor():
    """One without AVX-512 that this host can run."""
    has_avx2 = platform.machine() == "x86_64" and "avx2" in Path("/proc/cpuinfo").read_text()
    return "x86-64-v3" if has_avx2 else "baseline"


def execute(command, env=None, timeout=TIME_LIMIT, **options):
    """Runs a command, with `env` added to the environment."""
    return subprocess.run(
        [str(word) for word in command],
        capture_output=True,
        text=True,
        errors="replace",
        timeout=timeout,
        env=os.environ | {key: str(value) for key, value in (env or {}).items()},
        check=False,
        **options,
    )


def anywarp(*words, **options):
    return execute([sys.executable, "-m", "anywarp", *words], **options)


def _driver(name, words, options):
    script = f"import sys; from anywarp.cli.drivers import {name}; sys.exit({name}())"
    return execute([sys.executable, "-c", script, *words], **options)


def nvcc(*words, **options):
    return _driver("nvcc", words, options)


def hipcc(*words, **options):
    return _driver("hipcc", words, options)


def succeeded(result):
    """A command's stdout, if it exited with zero."""
    assert result.returncode == 0, f"{result.stdout}\n{result.stderr}"
    return result.stdout


def flags_of(source):
    """The flags that a first line of `// flags: ...` gives."""
    first = source.read_text(errors="replace").partition("\n")[0]
    return first.split()[2:] if first.startswith("// flags:") else []


def run_file(source, device="cpu", *flags, **options):
    return anywarp("run", "--device", device, *flags_of(source), *flags, source, **options)


def write_source(folder, text, name="program.cu"):
    path = folder / name
    path.write_text(text)
    return path
