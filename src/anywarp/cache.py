"""The cache's folders: whether to trust them, and how they keep to their size.

The runtime applies the same rule of trust, in native/runtime/core/cache.cpp.
"""

from __future__ import annotations

import grp
import os
import pwd
import re
import shutil
import stat
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from anywarp import installation, messages

PARTS = ("builds", "headers", "kernels")
# Only these are ours: the folder may be one that the user keeps other things in.
_ENTRY = re.compile(r"((?:runtime-)?[0-9a-f]{32}|[0-9a-f]{24})(?:\.\w+)?")
_DEFAULT_MEBIBYTES = 1024
# A build that is under way may be about to link or run what it has just found.
_BUILD_SECONDS = 600
# Looking through a large cache is put off for this many times as long as it last took.
_REST_PER_TRIM = 300

_warned: set[Path] = set()


def _is_own_group(group: int) -> bool:
    """Many systems give each user a group of the same name, and a umask that lets it write."""
    try:
        found, user = grp.getgrgid(group), pwd.getpwuid(os.geteuid()).pw_name
    except KeyError:
        return False
    return found.gr_name == user and set(found.gr_mem) <= {user}


def _others_can_write(folder: Path, sticky_is_enough: bool) -> bool:
    status = folder.stat()
    if status.st_uid not in (0, os.geteuid()):
        return True
    if sticky_is_enough and status.st_mode & stat.S_ISVTX:
        return False
    by_group = status.st_mode & stat.S_IWGRP and not _is_own_group(status.st_gid)
    return bool(by_group or status.st_mode & stat.S_IWOTH)


def _exposed(name: str) -> Path | None:
    """The folder, if any, through which another user could change what a part holds."""
    root = installation.cache_folder()
    folders = ((root, True), (root / name, False))
    return next((path for path, sticky in folders if _others_can_write(path, sticky)), None)


def part(name: str) -> Path | None:
    """A folder of the cache, made if need be. None if it cannot be made or trusted."""
    folder = installation.cache_folder() / name
    try:
        folder.parent.mkdir(0o700, parents=True, exist_ok=True)
        folder.mkdir(0o700, exist_ok=True)
        exposed = _exposed(name)
    except OSError as error:
        messages.debug(1, f"cannot make {folder}: {error.strerror}")
        return None
    if exposed and not _warned:
        _warned.add(exposed)
        messages.warning(
            f"the cache is not used, since other users can write to {exposed}; "
            "set ANYWARP_CACHE_DIR to a folder that only you can change"
        )
    return None if exposed else folder


@dataclass
class Entry:
    """Files that are of use only together."""

    paths: list[Path] = field(default_factory=list)
    size: int = 0
    last_used: float = 0

    def remove(self) -> None:
        for path in self.paths:
            with suppress(FileNotFoundError):
                shutil.rmtree(path) if path.is_dir() else path.unlink()


def entries(name: str) -> list[Entry]:
    found: dict[str, Entry] = {}
    for path in (installation.cache_folder() / name).glob("*"):
        if match := _ENTRY.fullmatch(path.name):
            with suppress(FileNotFoundError):  # Another process has removed it meanwhile.
                status = path.stat()
                inside = path.rglob("*") if stat.S_ISDIR(status.st_mode) else ()
                entry = found.setdefault(match[1], Entry())
                entry.paths.append(path)
                entry.size += status.st_size + sum(each.stat().st_size for each in inside)
                entry.last_used = max(entry.last_used, status.st_mtime)
    return list(found.values())


def mark_used(path: Path) -> None:
    with suppress(OSError):
        os.utime(path)


def size_limit() -> int:
    """In bytes."""
    text = os.environ.get("ANYWARP_CACHE_MIB") or str(_DEFAULT_MEBIBYTES)
    if text.isdecimal():
        return int(text) << 20
    messages.warning(f"ANYWARP_CACHE_MIB is '{text}', but must be a whole number; it is ignored")
    return _DEFAULT_MEBIBYTES << 20


def _remove_excess() -> None:
    root = installation.cache_folder()
    found = {name: entries(name) for name in PARTS if (root / name).is_dir() and not _exposed(name)}
    excess = sum(entry.size for each in found.values() for entry in each) - size_limit()
    settled = time.time() - _BUILD_SECONDS
    idle = [e for name in found for e in found[name] if name == "kernels" or e.last_used < settled]
    for entry in sorted(idle, key=lambda entry: entry.last_used):
        if excess <= 0:
            break
        entry.remove()
        excess -= entry.size


def trim(name: str) -> None:
    """Removes what was used longest ago until the cache fits. `name` is the part that grows."""
    # Its time of change is when the next look is due.
    stamp, started = installation.cache_folder() / name / ".trimmed", time.time()
    with suppress(OSError):
        if _exposed(name) or (stamp.exists() and started < stamp.stat().st_mtime < started + 3600):
            return
        work = time.thread_time()
        _remove_excess()
        due = time.time() + _REST_PER_TRIM * (time.thread_time() - work)
        stamp.touch()
        os.utime(stamp, (due, due))
