"""Compiles a file with one run of Clang's front end, as host code, and then cuts the kernels out
of its IR. See docs/single-pass.md."""

from __future__ import annotations

import re
from pathlib import Path

from anywarp import progress
from anywarp.frontend import commands, dependencies, passes, precompiled
from anywarp.frontend.dialect import Respelling
from anywarp.frontend.options import Language, Options, Source
from anywarp.frontend.single_pass.device import TRIPLE, DeviceCut
from anywarp.frontend.single_pass.host import HostRest
from anywarp.frontend.single_pass.launches import CONFIGURE, likely_includes, rewrite_launches
from anywarp.frontend.single_pass.listing import Listing
from anywarp.frontend.single_pass.refusals import LIBRARY_FILE, CannotRunError, NeedsTwoPassesError

__all__ = ["CannotRunError", "NeedsTwoPassesError", "SinglePass"]

_FIRST_ERROR = re.compile(r"^(?:(\S.*?):(\d+):\d+: |\S+: )(?:fatal )?error: (.*)", re.M)
_INCLUDER = re.compile(r"^In file included from (.*:\d+):$", re.M)
_REASONS = {
    "poisoned identifier": "it tests __CUDA_ARCH__, or another macro of the device pass",
    "redefinition|redeclared|cannot be overloaded": "it may overload on __host__ and __device__",
    r"\basm\b": "it holds inline PTX",
}


def _reason(report: bytes) -> str:
    text = passes.plain(report)
    found = _FIRST_ERROR.search(text)
    if not found:
        return "Clang fails on it as host code"
    reason = next((text for key, text in _REASONS.items() if re.search(key, found[3])), None)
    place = f"{found[1]}:{found[2]}: " if found[1] else ""
    includers = _INCLUDER.findall(text, 0, found.start())
    users = [each for each in includers if not LIBRARY_FILE.search(each)]
    if users and LIBRARY_FILE.search(place):
        return f"{users[-1]}: it includes a header that is written for two passes"
    return place + (reason or f"as host code it gives: {found[3]}")


def _check_flags(options: Options) -> None:
    for flag, is_given in {
        "-rdc=true": options.relocatable,
        "-G": options.device_debug,
        "-D with __CUDA_ARCH__": "__CUDA_ARCH__" in " ".join(options.preprocessor),
        "-Ofast": options.optimization == "fast",
        **dict.fromkeys(filter(commands.LOOSE_ARITHMETIC.match, options.host), True),
    }.items():
        if is_given:
            raise NeedsTwoPassesError(f"{flag} treats host and device code differently")


class SinglePass:
    def __init__(self, source: Source, options: Options, folder: Path) -> None:
        self._source, self._options, self._folder = source, options, folder
        self._is_cuda = source.language is not Language.SYCL
        self._output, self._listing = folder / "whole.ll", folder / "whole.d"
        self._command = precompiled.with_header(
            commands.single_pass(source, options), source, options
        )
        self._command += ["-S", "-emit-llvm", "-o", str(self._output)]
        self._command += dependencies.listing_flags(self._listing, options.dependencies)
        self._report = b""
        self.files_read = {source.path}

    def _run_front_end(self, *flags: str) -> int:
        command = [*self._command, *flags]
        status, self._report = passes.run_with_known_flags([command], self._options)
        self._command = command[: len(command) - len(flags)]
        if status == 0:
            self.files_read |= dependencies.read_listing(self._listing)
        return status

    def _parse_cuda(self) -> None:
        _check_flags(self._options)
        respelling = Respelling(self._folder)

        def respell(files: set[Path]) -> bool:
            is_cuda = self._source.language is Language.CUDA
            answered = is_cuda and respelling.answer_as_nvcc(files)
            return respelling.rewrite(files, rewrite_launches) or answered

        respell(set(likely_includes(self._source.path, self._options.preprocessor)))
        while True:
            status = self._run_front_end(*respelling.flags(), "-Wfatal-errors")
            failed = _FIRST_ERROR.search(passes.plain(self._report))
            if not respell({Path(failed[1])} if failed and failed[1] else self.files_read):
                break
        if status:
            raise NeedsTwoPassesError(_reason(self._report))

    def _parse(self) -> Listing:
        if self._is_cuda:
            self._parse_cuda()
        elif status := self._run_front_end():
            passes.conclude(status, self._report)
        text = self._output.read_bytes().decode("latin-1")
        if self._is_cuda and f"{CONFIGURE}(" in "".join(re.findall(r'\] c"[^"]*', text)):
            raise NeedsTwoPassesError("a macro makes a string of a launch")
        return Listing(text)

    def run(self, bitcode: Path, host_object: Path | None) -> None:
        """Raises NeedsTwoPassesError before it has shown any of Clang's warnings."""
        options, folder = self._options, self._folder
        with progress.compiling(self._source.path.name):
            listing = self._parse()
            cut = DeviceCut(listing, self._is_cuda, options.fast_math)
            (folder / "device.ll").write_bytes(cut.text().encode("latin-1"))
            steps = [commands.assembling(folder / "device.ll", TRIPLE, bitcode)]
            if host_object:
                flags = [flag for flag in options.host if flag in self._command]
                rest = HostRest(listing, cut, self._is_cuda)
                text = rest.text(
                    commands.wants_debug_info(options), "-ffp-contract=off" not in flags
                )
                (folder / "host.ll").write_bytes(text.encode("latin-1"))
                steps.append(
                    commands.host_back_end(folder / "host.ll", options, flags, host_object)
                )
            status, report = passes.run_with_known_flags(steps, options)
        if status and self._is_cuda:
            raise NeedsTwoPassesError(_reason(report))
        passes.conclude(status, self._report + report)
