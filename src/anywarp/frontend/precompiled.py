"""Keeps the headers with which files begin parsed, in the cache.

One is made the second time that the same headers and flags are seen, so that a file compiled once
pays nothing. Its key holds every flag but the folders to search, since Clang would silently ignore
a later -DNDEBUG. It goes unused wherever one of those folders holds a namesake of its files.
"""

from __future__ import annotations

import fcntl
import json
import os
import re
import subprocess
import time
from collections.abc import Iterator
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path

from anywarp import cache, cccl, installation, messages
from anywarp.frontend import clang, dependencies, host_compiler
from anywarp.frontend.options import DependencyRule, Language, Options, Source

_FLAG = "-include-pch"
MAIN_FILE = installation.INCLUDE / "anywarp" / "precompiled.h"
_FOLDER_FLAGS = ("-I", "-isystem", "-iquote", "-idirafter")
_FOLDER_VARIABLES = ("CPATH", "CPLUS_INCLUDE_PATH")
_MOST_BYTES, _IDLE_SECONDS = 400 << 20, 3600
_SYCL_HEADERS = ("sycl/sycl.hpp", "CL/sycl.hpp")
# Including one of these a second time changes nothing.
_GUARDED = re.compile(
    r"[a-z_\d]+|(std[a-z]+|math|string|time|assert|float|limits|ctype|errno|unistd|omp|sys/\w+)\.h"
    r"|(cu|thrust/|hip|cooperative_groups|device_launch_parameters)[\w/.]*"
)
_NOTHING = r"(?:\s|\xef\xbb\xbf|//[^\\\n]*\n|/\*.*?\*/|#pragma once\b)*+"
_LEADING_INCLUDE = re.compile(_NOTHING + r'#[ \t]*include[ \t]*(?:<([^>\n]+)>|"([^"\n]+)")', re.S)
_INCLUDE_GUARD = re.compile(_NOTHING + r"#ifndef +(\w+_H\w*)\s+#define +\1\b", re.S)
_COMPLAINT = re.compile(rb"PCH|[Pp]recompiled (header|file)|AST file|PLEASE submit")


def _folder() -> Path:
    return installation.cache_folder() / "headers"


def _leading_includes(path: Path, depth: int) -> Iterator[str]:
    """What a file includes before it does anything else. The list ends with the first header that
    lies beside it, which is followed to that depth."""
    code = path.read_bytes().decode("latin-1")
    end = guard.end() if (guard := _INCLUDE_GUARD.match(code)) and path.suffix[:2] == ".h" else 0
    while found := _LEADING_INCLUDE.match(code, end):
        end = found.end()
        if found[2] and os.path.exists(beside := path.parent / found[2]):
            yield from _leading_includes(beside, depth - 1) if depth else ()
            return
        yield found[1] or found[2]


def leading_headers(source: Source) -> list[str]:
    names = []
    for name in _leading_includes(source.path, 3 if source.language is Language.SYCL else 0):
        if source.language is Language.SYCL and name in _SYCL_HEADERS:
            # The order of standard headers does not matter, so all SYCL files share this one.
            return [name]
        if not _GUARDED.fullmatch(name):
            break
        names.append(name)
    return [] if source.language is Language.SYCL else names


def _stamp(path: str) -> list[int]:
    status = os.stat(path)
    return [status.st_size, status.st_mtime_ns]


class _Entry:
    def __init__(self, command: list[str]) -> None:
        self._command = command
        key = ascii((command, _stamp(command[0]))).encode()
        self.header = _folder() / f"{blake2b(key, digest_size=16).hexdigest()}.pch"
        # Empty once this has been wanted; then it lists what the header was made from.
        self._record = self.header.with_suffix(".json")

    def read(self) -> list[str] | None:
        """The names by which its files are included, if it is current."""
        with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
            record = json.loads(self._record.read_bytes())
            if all(_stamp(path) == stamp for path, stamp in record["files"].items()):
                self._record.touch()
                return list(record["names"])
        return None

    def was_wanted(self) -> bool:
        existed = self._record.exists()
        self._record.touch()
        return existed and not self.header.with_suffix(".failed").exists()

    def build(self) -> None:
        """Of compilers that run side by side, one does this and the others go on without."""
        fresh, listing = self.header.with_suffix(".new"), self.header.with_suffix(".d")
        with self._record.open("r+") as record:
            fcntl.flock(record, fcntl.LOCK_EX | fcntl.LOCK_NB)
            if self.read():
                return
            messages.debug(1, f"precompiling headers into {self.header}")
            command = [*self._command, "-v", "-S", "-Xclang", "-emit-pch", "-o", str(fresh)]
            command += dependencies.listing_flags(listing, DependencyRule())
            environment = {k: v for k, v in os.environ.items() if k not in _FOLDER_VARIABLES}
            started = time.time_ns()
            # -include looks in the working folder first.
            done = subprocess.run(
                command, env=environment, cwd=_folder(), capture_output=True, check=False
            )
            if done.returncode > 0:
                self.header.with_suffix(".failed").touch()
            if done.returncode:
                return
            files = {str(path): _stamp(str(path)) for path in dependencies.read_listing(listing)}
            listing.unlink()
            if any(started < changed <= time.time_ns() for _, changed in files.values()):
                return
            folders = host_compiler.search_list(os.fsdecode(done.stderr))
            starts = [f"{Path(folder)}/" for folder in folders]
            names = {p.removeprefix(s) for p in files for s in starts if p.startswith(s)}
            fresh.replace(self.header)
            files[str(self.header)] = _stamp(str(self.header))
            record.truncate()
            json.dump({"files": files, "names": sorted(names)}, record)


def _make_room() -> bool:
    """What is in use stays, or a large project would evict each header before its next use."""
    sizes = {path: path.stat().st_size for path in _folder().iterdir()}
    if sum(sizes.values()) > _MOST_BYTES:
        records = (path for path in sizes if path.suffix == ".json")
        used = {path.stem for path in records if path.stat().st_mtime > time.time() - _IDLE_SECONDS}
        for path in [path for path in sizes if path.stem not in used]:
            path.unlink(missing_ok=True)
            del sizes[path]
    return sum(sizes.values()) <= _MOST_BYTES


def _is_shadowed(names: list[str], folders: list[str]) -> bool:
    ours = {str(each) for each in (installation.INCLUDE, *cccl.include_folders())}
    for folder in filter(os.path.isdir, set(folders) - ours):
        entries = set(os.listdir(folder))
        candidates = (name for name in names if name.partition("/")[0] in entries)
        if any(os.path.isfile(os.path.join(folder, name)) for name in candidates):
            return True
    return False


def _find(command: list[str], source: Source, options: Options) -> Path | None:
    folders = [each or "." for name in _FOLDER_VARIABLES if os.environ.get(name)
               for each in os.environ[name].split(os.pathsep)]  # fmt: skip
    shared, words = [], iter(options.preprocessor)
    for word in words:
        if word in _FOLDER_FLAGS:
            folders.append(next(words))
        elif word == "-include":
            next(words)
        else:
            shared.append(word)
    position = command.index(clang.as_argument(source.path))
    rest = command[position + 1 :]
    start = command[: position - len(options.preprocessor)]
    base = [each for each in (*start, *shared, *rest) if not each.startswith(("-cuid", "-fcolor"))]
    base.append(str(MAIN_FILE))
    leading = [] if "-include" in options.preprocessor else leading_headers(source)
    choices = [[word for name in leading for word in ("-include", name)]] if leading else []
    if source.language is Language.SYCL:
        choices = [[*each, "-fpch-instantiate-templates"] for each in choices]
    else:
        choices.append([])
    for choice in choices:
        entry = _Entry([*base, *choice])
        if not (names := entry.read()) and entry.was_wanted() and _make_room():
            with suppress(BlockingIOError):
                entry.build()
            names = entry.read()
        if names and not _is_shadowed(names, folders):
            return entry.header
    return None


def with_header(command: list[str], source: Source, options: Options) -> list[str]:
    """`command` is one of `commands`, with nothing added yet."""
    is_unusual = any(
        each.startswith(("-imacros", "-Wp,", "-Xclang")) for each in options.preprocessor
    )
    if source.language.has_device_code and not is_unusual and cache.part("headers"):
        with suppress(OSError):
            if header := _find(command, source, options):
                return [*command, _FLAG, str(header)]
    return command


def drop_rejected(passes: list[list[str]], status: int, report: bytes) -> bool:
    """Whether Clang may have failed on a precompiled header, which `passes` then no longer name."""
    users = [command for command in passes if _FLAG in command]
    if not users or not (status < 0 or _COMPLAINT.search(report)):
        return False
    for command in users:
        position = command.index(_FLAG)
        with suppress(OSError):
            os.unlink(command[position + 1])
        del command[position : position + 2]
    return True
