"""Compiles every kernel ahead of time, into files that native/runtime/core/package.cpp reads."""

from __future__ import annotations

import os
import subprocess
import sys
import zlib
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from pathlib import Path
from queue import LifoQueue

from anywarp import installation
from anywarp.errors import AnywarpError
from anywarp.jit.record import Field, Record, encode, with_length
from anywarp.packaging.binaries import DeviceProgram
from anywarp.symbols import demangle

FOLDER = "anywarp-kernels"
_STAMP, _STAMP_BYTES = b"anywarp-package-stamp ", 1024
_SERVER = installation.RUNTIME_SOURCES / "start_stage2.py"


@dataclass(frozen=True)
class Code:
    """One kind of machine code that a folder holds."""

    target: str
    processor: str

    def __str__(self) -> str:
        return f"{self.target}:{self.processor}".removesuffix(":")


def stamped(runtime: bytes, codes: Sequence[Code]) -> bytes:
    """A copy of the runtime that knows it is packaged, and what for."""
    words = [installation.build_id(), *(f"{code.target}:{code.processor}" for code in codes)]
    blank, filled = _STAMP.ljust(_STAMP_BYTES, b"\0"), _STAMP + " ".join(words).encode()
    if runtime.count(blank) != 1:
        raise AnywarpError("the runtime library is damaged; reinstall anywarp")
    if len(filled) >= _STAMP_BYTES:
        raise AnywarpError("--for names too many targets")
    return runtime.replace(blank, filled.ljust(_STAMP_BYTES, b"\0"))


class _Compiler:
    """A stage-2 server, as the runtime would start it. LLVM may abort it, but not us."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._sent: set[DeviceProgram] = set()

    def ask(self, program: DeviceProgram, fields: list[Field]) -> Record:
        if self._process is None:
            command = [sys.executable, "-P", str(_SERVER)]
            self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
            self._sent.clear()
        if program not in self._sent:
            self._sent.add(program)
            fields = [*fields, *(("bundle", each.encode()) for each in program.bundles)]
        assert self._process.stdin and self._process.stdout
        with suppress(BrokenPipeError):
            self._process.stdin.write(with_length(encode(fields)))
            self._process.stdin.flush()
        length = int.from_bytes(self._process.stdout.read(8), "little")
        if length and len(reply := self._process.stdout.read(length)) == length:
            return Record(reply)
        self.close()
        return Record(encode([("error", "the compiler stopped unexpectedly")]))

    def close(self) -> None:
        if self._process:
            self._process.communicate()
        self._process = None


@dataclass(frozen=True)
class _Request:
    program: DeviceProgram
    # Without these, it asks for the program's description.
    kernel: str = ""
    code: Code | None = None

    @property
    def fields(self) -> list[Field]:
        fields: list[Field] = [("build", installation.build_id())]
        fields.append(("program", b"".join(each.identity for each in self.program.bundles)))
        if self.code:
            fields += [("kernel", self.kernel), ("target", self.code.target)]
            fields.append(("processor", self.code.processor))
        return fields

    def store(self, reply: Record, root: Path) -> None:
        key = encode(self.fields)
        folder = root / self.code.target / self.code.processor if self.code else root / "programs"
        code, facts = _value(reply, "code"), _value(reply, "facts")
        if reply.text("error"):
            facts = encode((name, reply.text(name)) for name in ("error", "unsupported"))
        entry = code + encode([("key", key), ("facts", facts)]) + len(code).to_bytes(8, "little")
        folder.mkdir(parents=True, exist_ok=True)
        with (folder / _file_name(key)).open("xb") as file:
            file.write(entry + zlib.crc32(entry).to_bytes(8, "little"))


def _value(record: Record, name: str) -> bytes:
    return b"".join(record.values(name))


def _file_name(key: bytes) -> str:
    """FNV-1a, which takes the runtime three lines."""
    value = 0xCBF29CE484222325
    for byte in key:
        value = (value ^ byte) * 0x100000001B3 % 2**64
    return f"{value:016x}"


def _answers(
    requests: list[_Request], idle: LifoQueue[_Compiler], pool: ThreadPoolExecutor
) -> Iterator[tuple[_Request, Record]]:
    def answer(request: _Request) -> Record:
        compiler, kind = idle.get(), "compile" if request.code else "describe"
        try:
            return compiler.ask(request.program, [("request", kind), *request.fields])
        finally:
            idle.put(compiler)

    return zip(requests, pool.map(answer, requests), strict=True)


def compile_all(programs: Sequence[DeviceProgram], codes: Sequence[Code], root: Path) -> list[str]:
    """Fills `root`, and returns a message for each kernel that could not be compiled."""
    failed: dict[tuple[str, str], dict[str, None]] = {}
    workers = len(os.sched_getaffinity(0))
    with ExitStack() as stack:
        idle: LifoQueue[_Compiler] = LifoQueue()
        for _ in range(workers):
            idle.put(stack.enter_context(closing(_Compiler())))
        pool = ThreadPoolExecutor(workers)
        stack.callback(pool.shutdown, cancel_futures=True)
        kernels: list[_Request] = []
        for request, reply in _answers([_Request(each) for each in programs], idle, pool):
            if reply.text("error"):
                raise AnywarpError(f"cannot load the device code: {reply.text('error')}")
            request.store(reply, root)
            described = Record(_value(reply, "facts")).values("kernel")
            for kernel in map(Record, described if request.program.needs_kernels else []):
                kernels += [_Request(request.program, kernel.text("name"), each) for each in codes]
        for request, reply in _answers(kernels, idle, pool):
            request.store(reply, root)
            if reason := reply.text("error"):
                failed.setdefault((request.kernel, reason), {})[str(request.code)] = None
    return [
        f"cannot compile the kernel {demangle(kernel)} for {', '.join(where)}: {reason}"
        for (kernel, reason), where in failed.items()
    ]
