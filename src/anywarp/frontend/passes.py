"""Runs Clang's host and device passes over one file side by side."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Callable
from pathlib import Path

from anywarp import cccl, messages, progress
from anywarp.errors import AnywarpError, ToolFailedError
from anywarp.frontend import clang, dialect, host_compiler, precompiled
from anywarp.frontend.options import Options

_DIAGNOSTIC_START = re.compile(rb"^(?=\S.*?:\d+:\d+: \S*(?:warning|error|fatal error): )", re.M)
_PASS_SUMMARY = re.compile(rb"^\d+ (warning|error)s? .*generated when compiling for .*\n", re.M)
_UNKNOWN_FLAG = re.compile(rb"error: .*?(?:unknown argument:?|unsupported option) '(.*?)'")
_COLOUR = re.compile(rb"\x1b\[[\d;]*m")
_MOST_RESPELLINGS = 12


def plain(report: bytes) -> str:
    return os.fsdecode(_COLOUR.sub(b"", report))


def _run_once(passes: list[list[str]], verbose: bool) -> tuple[int, bytes]:
    """The first failure's status, and the diagnostics, of which those shared appear once."""
    processes = [clang.start(command, verbose, capture=True) for command in passes]
    reports = [_PASS_SUMMARY.sub(b"", process.communicate()[1]) for process in processes]
    diagnostics = [part for report in reports for part in _DIAGNOSTIC_START.split(report)]
    status = next((process.returncode for process in processes if process.returncode), 0)
    return status, b"".join(dict.fromkeys(diagnostics))


def _drop_flags_of_gcc(passes: list[list[str]], options: Options, report: bytes) -> bool:
    named = (flag.decode(errors="replace") for flag in _UNKNOWN_FLAG.findall(report))
    flags = [flag for flag in dict.fromkeys(named) if any(flag in command for command in passes)]
    for flag in flags:
        if not host_compiler.accepts(options.host_compiler, flag):
            raise AnywarpError(f"unknown option '{flag}'")
        messages.warning(f"ignoring {flag}, which Clang does not have")
        for command in passes:
            command[:] = [word for word in command if word != flag]
    return bool(flags)


def run_with_known_flags(passes: list[list[str]], options: Options) -> tuple[int, bytes]:
    """Takes the flags that only GCC has, and a damaged precompiled header, out of `passes`."""
    status, report = _run_once(passes, options.verbose)
    while status and (
        _drop_flags_of_gcc(passes, options, report)
        or precompiled.drop_rejected(passes, status, report)
    ):
        status, report = _run_once(passes, options.verbose)
    return status, report


def run_as_nvcc_would(
    passes: list[list[str]], options: Options, folder: Path, files_read: Callable[[], set[Path]]
) -> tuple[int, bytes]:
    status, report = run_with_known_flags(passes, options)
    respelling, was_accepted = dialect.Respelling(folder), status == 0
    for _ in range(_MOST_RESPELLINGS):
        if not (respelling.answer_as_nvcc(files_read()) or respelling.repair(plain(report))):
            break
        flags = respelling.flags()
        status, report = _run_once([command + flags for command in passes], options.verbose)
    # A file that Clang takes only as it stands was written for Clang.
    return _run_once(passes, options.verbose) if status and was_accepted else (status, report)


def run_passes(
    source: Path,
    passes: list[list[str]],
    options: Options,
    folder: Path,
    files_read: Callable[[], set[Path]],
) -> None:
    """`files_read` gives those of the latest run that may ask whether the compiler is nvcc."""
    with progress.compiling(source.name):
        status, report = run_as_nvcc_would(passes, options, folder, files_read)
    conclude(status, report)


def conclude(status: int, report: bytes) -> None:
    parts = _DIAGNOSTIC_START.split(report)
    sys.stderr.buffer.write(b"".join(part for part in parts if b"-Wnvcc-compat" not in part))
    sys.stderr.flush()
    if status:
        for advice in dialect.advice_on(plain(report)):
            messages.note(advice)
        cccl.explain_missing_header(report)
        raise ToolFailedError("the compiler", status)
