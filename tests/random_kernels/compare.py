"""Runs random kernels on several devices and compares what they print."""

import re
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from random_kernels.kernels import program
from support import anywarp, nvcc, succeeded, write_source

_FALLBACK = re.compile(r"\bk(\d+)\b.*runs on cpu-threads(.*)")


@dataclass
class Findings:
    differing: list[int] = field(default_factory=list)
    crashes: list[str] = field(default_factory=list)
    # The compiler's reason, by seed.
    fallbacks: dict[int, str] = field(default_factory=dict)


def _hashes(executable, seeds, device, env, findings):
    hashes, remaining = {}, list(seeds)
    while remaining:
        result = anywarp("run", "--device", device, executable, "--", remaining[0], env=env)
        hashes |= {int(seed): text for seed, text in map(str.split, result.stdout.splitlines())}
        if device == "cpu":
            findings.fallbacks |= {int(m[1]): m[2] for m in _FALLBACK.finditer(result.stderr)}
        remaining = [seed for seed in remaining if seed not in hashes]
        if remaining:
            said = [line for line in result.stderr.splitlines() if "anywarp: note:" not in line]
            heading = f"seed {remaining.pop(0)} on {device}: exit status {result.returncode}"
            findings.crashes.append("\n    ".join([heading, *(line[:200] for line in said[-6:])]))
    return hashes


def compare(seeds, devices, env=None):
    """Builds one program of ascending `seeds`. The last device is the reference, without `env`."""
    findings = Findings()
    with tempfile.TemporaryDirectory(prefix="random-kernels-") as name:
        folder = Path(name)
        source = write_source(folder, program(seeds))
        succeeded(nvcc("-w", source, "-o", folder / "program"))
        # An empty cache, since only a kernel that is compiled says where it runs.
        plain = {"ANYWARP_DEBUG": 1, "ANYWARP_CACHE_DIR": folder / "cache"}
        environments = [plain | (env or {})] * (len(devices) - 1) + [plain]
        results = [
            _hashes(folder / "program", seeds, device, environment, findings)
            for device, environment in zip(devices, environments, strict=True)
        ]
    for seed in seeds:
        if len({hashes[seed] for hashes in results if seed in hashes}) > 1:
            findings.differing.append(seed)
    return findings
