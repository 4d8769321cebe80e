"""Runs random kernels on several devices and compares what they print."""

import math
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

from random_kernels.kernels import program
from support import write_source

_FALLBACK = re.compile(r"\bk(\d+)\b.*runs on cpu-threads(.*)")
_HASH = re.compile(r"^(\d+) ([0-9a-f]{16})$", re.MULTILINE)
_NVCC = "import sys; from anywarp.cli.drivers import nvcc; sys.exit(nvcc())"
# As a device, `nvcc` is NVIDIA's compiler on its GPU: the only one that shares none of our passes.
_COMPILERS = {"anywarp": [sys.executable, "-c", _NVCC], "nvcc": ["nvcc", "-arch=native"]}


@dataclass
class Findings:
    # How many kernels gave a result on every device.
    compared: int = 0
    differing: list[int] = field(default_factory=list)
    # What was said, by seed.
    crashes: dict[int, str] = field(default_factory=dict)
    refusals: dict[int, str] = field(default_factory=dict)
    fallbacks: dict[int, str] = field(default_factory=dict)

    def add(self, other):
        self.compared += other.compared
        self.differing += other.differing
        self.crashes |= other.crashes
        self.refusals |= other.refusals
        self.fallbacks |= other.fallbacks


def _execute(command, env, deadline):
    """Exit status, stdout and stderr. The status is None if the deadline came first."""
    if time.monotonic() >= deadline:
        return None, "", ""
    with subprocess.Popen(
        [str(word) for word in command],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        errors="replace",
        env=os.environ | {key: str(value) for key, value in env.items()},
        start_new_session=True,
    ) as process:
        try:
            left = None if deadline == math.inf else deadline - time.monotonic()
            output = process.communicate(timeout=left)
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            return None, *process.communicate()
        return process.returncode, *output


def _failure(heading, stderr):
    said = [line for line in stderr.splitlines() if "anywarp: note:" not in line]
    return "\n    ".join([heading, *(line[:200] for line in said[-6:])])


def _hashes(executable, seeds, device, env, deadline, findings):
    hashes, remaining = {}, list(seeds)
    while remaining:
        command = [executable, remaining[0]]
        status, stdout, stderr = _execute(command, env | {"ANYWARP_DEVICE": device}, deadline)
        hashes |= {int(seed): text for seed, text in _HASH.findall(stdout)}
        if device == "cpu":
            findings.fallbacks |= {int(m[1]): m[2] for m in _FALLBACK.finditer(stderr)}
        if status is None:
            break
        remaining = [seed for seed in remaining if seed > max(hashes, default=-1)]
        if remaining:
            kind = findings.refusals if "is not supported" in stderr else findings.crashes
            kind[remaining.pop(0)] = _failure(f"on {device}: exit status {status}", stderr)
    return hashes


def compare(seeds, devices, env=None, deadline=math.inf):
    """Builds one program of ascending `seeds`. The last device is the reference, without `env`."""
    findings = Findings()
    if time.monotonic() >= deadline:
        return findings
    with tempfile.TemporaryDirectory(prefix="random-kernels-") as name:
        folder = Path(name)
        source = write_source(folder, program(seeds))
        executables = [folder / ("nvcc" if each == "nvcc" else "anywarp") for each in devices]
        for executable in set(executables):
            build = [*_COMPILERS[executable.name], "-w", source, "-o", executable]
            status, _, stderr = _execute(build, {}, deadline)
            if status:
                findings.crashes[seeds[0]] = _failure(f"to {seeds[-1]} do not build", stderr)
            if status != 0:
                return findings
        # An empty cache, since only a kernel that is compiled says where it runs.
        plain = {"ANYWARP_DEBUG": 1, "ANYWARP_CACHE_DIR": folder / "cache"}
        environments = [plain | (env or {})] * (len(devices) - 1) + [plain]
        results = [
            _hashes(executable, seeds, device, environment, deadline, findings)
            for executable, device, environment in zip(
                executables, devices, environments, strict=True
            )
        ]
    for seed in seeds:
        found = [hashes[seed] for hashes in results if seed in hashes]
        findings.compared += len(found) == len(devices)
        if len(set(found)) > 1:
            findings.differing.append(seed)
    return findings
