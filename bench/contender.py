"""A contender's process. host/contender.h lists the commands that it obeys."""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from anywarp import installation
from anywarp.errors import AnywarpError


class Contender:
    def __init__(
        self,
        name: str,
        command: Sequence[str | Path],
        environment: Mapping[str, str],
        runs_twins: bool = False,
    ) -> None:
        self.name, self.runs_twins = name, runs_twins
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 (closed with the process)
        self._process = subprocess.Popen(
            command,
            env=os.environ | dict(environment),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            bufsize=0,
        )

    def __enter__(self) -> Contender:
        return self

    def __exit__(self, error_type: object, *details: object) -> None:
        with self._log, self._process:
            if error_type:
                self._process.kill()

    def stderr(self) -> str:
        log = self._log.fileno()
        return os.pread(log, os.fstat(log).st_size, 0).decode(errors="replace")

    def processor_seconds(self) -> float:
        fields = Path(f"/proc/{self._process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def send(self, command: str) -> None:
        assert self._process.stdin
        try:
            self._process.stdin.write(f"{command}\n".encode())
        except BrokenPipeError:
            raise self._stopped() from None

    def receive(self) -> str:
        assert self._process.stdout
        if not (answer := self._process.stdout.readline()):
            raise self._stopped()
        return str(answer.decode().strip())

    def ask(self, command: str) -> str:
        self.send(command)
        return self.receive()

    def _stopped(self) -> AnywarpError:
        status = self._process.wait()
        return AnywarpError(f"{self.name} stopped with status {status}:\n{self.stderr().strip()}")


def library_path(folder: Path) -> dict[str, str]:
    search = filter(None, [str(folder), os.environ.get("LD_LIBRARY_PATH")])
    return {"LD_LIBRARY_PATH": ":".join(search)}


def anywarp_environment(device: str) -> dict[str, str]:
    """Makes an executable that was built anywhere use the anywarp that Python finds."""
    python = os.environ.get("ANYWARP_PYTHON", sys.executable)
    return library_path(installation.LIBRARIES) | {
        "ANYWARP_DEVICE": device,
        "ANYWARP_PYTHON": python,
    }


def start_anywarp(
    executable: Path, device: str, name: str = "anywarp", **settings: str
) -> Contender:
    environment = anywarp_environment(device) | {"ANYWARP_DEBUG": "1"} | settings
    return Contender(name, [executable.absolute()], environment)


def fallback_of(contender: Contender, kernel: str) -> str | None:
    """Why the kernel cannot be said to have run on anywarp's vectorising engine."""
    notes = [line for line in contender.stderr().splitlines() if f"the kernel {kernel}(" in line]
    if not notes:
        return "the runtime did not say which engine ran it"
    fallbacks = (note for note in notes if "runs on cpu-threads" in note)
    return next((note[note.index("runs on cpu-threads") :] for note in fallbacks), None)
