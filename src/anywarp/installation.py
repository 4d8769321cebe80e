"""Where this installation keeps its native parts, and where it caches."""

from __future__ import annotations

import importlib.util
import os
from pathlib import Path

import anywarp
from anywarp.errors import AnywarpError

# After `pip install --editable` the package lies in two places, and only the other one has this.
_PLACES = [
    Path(each).resolve() / "_native" for each in (os.path.dirname(__file__), *anywarp.__path__)
]
NATIVE = next(filter(Path.is_dir, _PLACES), _PLACES[0])
INCLUDE = NATIVE / "include"
LIBRARIES = NATIVE / "lib"
RUNTIME = LIBRARIES / "libanywarp.so.1"
RUNTIME_SOURCES = NATIVE / "runtime"
DEVICE_LIBRARIES = NATIVE / "devicelib"


def build_id() -> str:
    """Changes whenever the compiler or its device libraries do."""
    try:
        return (NATIVE / "build-id").read_text().strip()
    except FileNotFoundError:
        raise AnywarpError(
            f"{NATIVE} is missing; reinstall anywarp, or run `make` in a checkout"
        ) from None


def zig() -> Path:
    """The executable that holds Clang, lld and the cross linker."""
    package = importlib.util.find_spec("ziglang")
    if package is None or package.origin is None:
        raise AnywarpError("Clang is missing; run: pip install ziglang==0.17.1")
    return Path(package.origin).with_name("zig")


def user_cache_folder() -> Path:
    base = os.environ.get("XDG_CACHE_HOME", "")
    return Path(base) if base.startswith("/") else Path("~/.cache").expanduser()


def cache_folder() -> Path:
    """The runtime applies the same rule, in native/runtime/core/cache.cpp."""
    if chosen := os.environ.get("ANYWARP_CACHE_DIR"):
        return Path(chosen).absolute()
    return user_cache_folder() / "anywarp"
