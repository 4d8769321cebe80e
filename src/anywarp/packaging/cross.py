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
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import TypeVar

from anywarp import installation, messages
from anywarp.errors import AnywarpError
from anywarp.frontend import clang
from anywarp.frontend.compiler import compile_object
from anywarp.frontend.options import Options, Source

HOST_TARGETS = ("aarch64-linux-gnu", "riscv64-linux-gnu")
_OLDEST_GLIBC = "2.31"
_SIGNEDNESS = ("-fsigned-char", "-funsigned-char", "-fno-signed-char", "-fno-unsigned-char")
_STANDARD_HEADER = re.compile(r"^#include <[a-z_]+>$", re.M)
_Item = TypeVar("_Item")


def _for_each(action: Callable[[_Item], Path], items: Iterable[_Item]) -> list[Path]:
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return list(pool.map(action, items))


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
    def _driver(self) -> list[str]:
        # Zig builds libc++ anew for each mode of optimisation, and this one is the quickest.
        target = f"{self.triple}.{_OLDEST_GLIBC}"
        return [str(installation.zig()), "c++", "-target", target, "-Os", "-s"]

    @cached_property
    def _flags(self) -> list[str]:
        """What makes plain Clang see the target's headers, as Zig would configure them."""
        query = [*self._driver, "-###", "-E", "-x", "c++", os.devnull]
        said = subprocess.run(query, capture_output=True, text=True, check=False)
        if said.returncode:
            raise AnywarpError(f"the cross compiler does not run: {said.stderr.strip()}")
        words = shlex.split(said.stderr.splitlines()[-1])
        # Both targets' char is unsigned, which the device pass would not assume by itself.
        flags = [f"--target={self.triple}", "-nostdinc", "-funsigned-char"]
        for flag, value in pairwise(words):
            if flag == "-isystem" or (flag == "-D" and value != "NDEBUG"):
                flags += [flag, value]
        return flags

    def build_program(self, options: Options, runtime: Path, output: Path) -> None:
        """Writes objects beside `output`."""
        if any(flag.startswith("-fopenmp") for flag in (*options.host, *options.preprocessor)):
            raise AnywarpError("OpenMP is not supported with --host-target")
        signedness = [flag for flag in options.host if flag in _SIGNEDNESS]
        targeted = replace(options, preprocessor=[*options.preprocessor, *self._flags, *signedness])

        def build(numbered: tuple[int, Source]) -> Path:
            product = output.with_name(f"{numbered[0]}-{numbered[1].path.stem}.o")
            compile_object(numbered[1], targeted, product)
            return product

        built = _for_each(build, enumerate(options.sources))
        objects = dict(zip(options.sources, built, strict=True))
        inputs = (objects[each] if isinstance(each, Source) else each for each in options.inputs)
        words = [each if isinstance(each, str) else clang.as_argument(each) for each in inputs]
        command = [*self._driver, *words, str(runtime), "-Wl,-rpath,$ORIGIN", "-o", str(output)]
        clang.run(command, "the linker", options.verbose)

    def runtime(self, spare: Path) -> Path:
        """The runtime library: from the cache, or in `spare` if the cache cannot be written."""
        folder = installation.cache_folder() / "builds" / f"runtime-{self._runtime_key()}"
        library = folder / installation.RUNTIME.name
        if library.exists():
            return library
        with ExitStack() as stack:
            try:
                folder.mkdir(parents=True, exist_ok=True)
                fcntl.lockf(stack.enter_context((folder / "lock").open("w")), fcntl.LOCK_EX)
                workshop = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=folder)))
            except OSError:
                return self._build_runtime(spare)
            if not library.exists():
                self._build_runtime(workshop).replace(library)
        return library

    def _runtime_key(self) -> str:
        digest = hashlib.blake2b(ascii(self._flags).encode(), digest_size=16)
        digest.update(installation.RUNTIME.read_bytes())
        for path in (Path(__file__), *sorted(installation.RUNTIME_SOURCES.rglob("*.*"))):
            digest.update(path.read_bytes())
        return digest.hexdigest()

    def _build_runtime(self, workshop: Path) -> Path:
        messages.note(f"building the runtime for {self.triple}; only the first time takes minutes")
        root = installation.RUNTIME_SOURCES
        sources = (root / "sources.txt").read_text().splitlines()
        compiler = [*clang.clang_command(), *self._flags, "-std=gnu++17", "-O2", "-DNDEBUG", "-w"]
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
        command = [*self._driver, "-shared", *map(str, _for_each(build, sources))]
        command += [f"-Wl,-soname,{library.name}", "-Wl,-z,nodelete", "-Wl,-z,defs"]
        command += ["-Xlinker", f"--version-script={root / 'exports.map'}", "-o", str(library)]
        clang.run(command, "the linker")
        return library
