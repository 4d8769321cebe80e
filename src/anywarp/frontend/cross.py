"""Builds a program, and the runtime itself, for Linux on another processor.

Clang compiles against the glibc and libc++ headers that Zig carries. Zig links, since it alone can
build those libraries for the target, which it does once and keeps in its own cache.
"""

from __future__ import annotations

import fcntl
import hashlib
import os
import re
import shlex
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

import anywarp.cache
from anywarp import installation, messages
from anywarp.errors import AnywarpError
from anywarp.frontend import clang

# With the number by which an ELF file names each.
HOST_TARGETS = {"aarch64-linux-gnu": 183, "riscv64-linux-gnu": 243}
_OLDEST_GLIBC = "2.31"
_STANDARD_HEADER = re.compile(r"^#include <[a-z_]+>$", re.M)


@cache
def header_flags(toolchain: Toolchain) -> list[str]:
    """What makes plain Clang see the target's headers, as Zig would configure them."""
    query = [*toolchain.driver, "-###", "-E", "-x", "c++", os.devnull]
    said = subprocess.run(query, capture_output=True, text=True, check=False)
    if said.returncode:
        raise AnywarpError(f"the cross compiler does not run: {said.stderr.strip()}")
    flags = [f"--target={toolchain.triple}", "-nostdinc"]
    for flag, value in pairwise(shlex.split(said.stderr.splitlines()[-1])):
        if flag == "-isystem":
            flags += ["-idirafter", value]
        elif flag == "-D" and value != "NDEBUG":
            flags += [flag, value]
    return flags


@dataclass(frozen=True)
class Toolchain:
    triple: str

    def __post_init__(self) -> None:
        if self.triple not in HOST_TARGETS:
            raise AnywarpError(
                f"unknown host target '{self.triple}'; choose from {', '.join(HOST_TARGETS)}"
            )

    @property
    def architecture(self) -> str:
        return self.triple.partition("-")[0]

    @property
    def driver(self) -> list[str]:
        # Zig builds libc++ anew for each mode of optimisation, and this one is the quickest.
        target = f"{self.triple}.{_OLDEST_GLIBC}"
        return [str(installation.zig()), "c++", "-target", target, "-Os", "-s"]

    def link(self, words: list[str], verbose: bool) -> None:
        """The result runs only once `anywarp package` has put a runtime beside it."""
        with tempfile.TemporaryDirectory(prefix="anywarp-") as spare:
            runtime = str(self.runtime(Path(spare)))
            clang.run([*self.driver, *words, runtime, "-Wl,-rpath,$ORIGIN"], "the linker", verbose)

    def runtime(self, spare: Path) -> Path:
        """The runtime library: from the cache, or in `spare` if the cache cannot be written."""
        if not (builds := anywarp.cache.part("builds")):
            return self._build_runtime(spare)
        folder = builds / f"runtime-{self._runtime_key()}"
        library, digest = folder / installation.RUNTIME.name, folder / "digest"

        def checksum(path: Path) -> bytes:
            return hashlib.blake2b(path.read_bytes()).digest()

        def is_intact() -> bool:
            return library.exists() and digest.exists() and digest.read_bytes() == checksum(library)

        if is_intact():
            anywarp.cache.mark_used(folder)
            return library
        with ExitStack() as stack:
            try:
                folder.mkdir(parents=True, exist_ok=True)
                fcntl.lockf(stack.enter_context((folder / "lock").open("w")), fcntl.LOCK_EX)
                workshop = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=folder)))
            except OSError:
                return self._build_runtime(spare)
            if not is_intact():
                digest.write_bytes(checksum(self._build_runtime(workshop).replace(library)))
        return library

    def _runtime_key(self) -> str:
        digest = hashlib.blake2b(ascii(header_flags(self)).encode(), digest_size=16)
        digest.update(installation.RUNTIME.read_bytes())
        for path in (Path(__file__), *sorted(installation.RUNTIME_SOURCES.rglob("*.*"))):
            digest.update(path.read_bytes())
        return digest.hexdigest()

    def _build_runtime(self, workshop: Path) -> Path:
        messages.note(f"building the runtime for {self.triple}; only the first time takes minutes")
        root = installation.RUNTIME_SOURCES
        sources = (root / "sources.txt").read_text().splitlines()
        compiler = [
            *clang.clang_command(),
            *header_flags(self),
            "-std=gnu++17",
            "-O2",
            "-DNDEBUG",
            "-w",
        ]
        compiler += ["-fPIC", "-fvisibility=hidden", "-pthread"]
        compiler += [f"-I{each}" for each in (root, root / "generated", installation.INCLUDE)]
        # Parsing the standard headers is most of each file's cost.
        texts = (path.read_text() for kind in ("*.h", "*.cpp") for path in root.rglob(kind))
        prelude, parsed = workshop / "prelude.h", str(workshop / "prelude.pch")
        prelude.write_text("\n".join(sorted(set(_STANDARD_HEADER.findall("\n".join(texts))))))
        precompile = ["-x", "c++-header", "-fpch-instantiate-templates", str(prelude)]
        clang.run([*compiler, *precompile, "-o", parsed], "the compiler")

        def build(source: str) -> Path:
            product = workshop / f"{source.replace('/', '-')}.o"
            words = ["-include-pch", parsed, "-c", str(root / source), "-o", str(product)]
            clang.run([*compiler, *words], "the compiler")
            return product

        library = workshop / installation.RUNTIME.name
        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            command = [*self.driver, "-shared", *map(str, pool.map(build, sources))]
        command += [f"-Wl,-soname,{library.name}", "-Wl,-z,nodelete", "-Wl,-z,defs"]
        command += ["-Xlinker", f"--version-script={root / 'exports.map'}", "-o", str(library)]
        clang.run(command, "the linker")
        return library
