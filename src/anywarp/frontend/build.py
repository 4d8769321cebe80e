"""Whole builds, cached for `anywarp run`."""

from __future__ import annotations

import hashlib
import json
import os
import shutil
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from anywarp import cache, installation, messages
from anywarp.frontend.compiler import compile_object
from anywarp.frontend.driver import for_each_source
from anywarp.frontend.linker import libraries_named, link
from anywarp.frontend.options import DependencyRule, Options, Source

_SEARCH_VARIABLES = ("CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH")


def _digest(path: Path) -> str | None:
    try:
        return hashlib.blake2b(path.read_bytes(), digest_size=16).hexdigest()
    except OSError:
        return None


def _is_current(manifest: Path) -> bool:
    try:
        recorded = json.loads(manifest.read_bytes())
        return bool(recorded) and all(_digest(Path(n)) == was for n, was in recorded.items())
    except (OSError, ValueError, AttributeError):
        return False


def _keep(made: Path, kept: Path) -> None:
    """Copies a file so that it appears whole, or not at all."""
    handle, unfinished = tempfile.mkstemp(prefix=f"{kept.stem}.", dir=kept.parent)
    os.close(handle)
    try:
        shutil.copyfile(made, unfinished)
        os.chmod(unfinished, made.stat().st_mode & 0o700)
        os.replace(unfinished, kept)
    finally:
        Path(unfinished).unlink(missing_ok=True)


def _cached(
    folder: Path | None, spare: Path, key: object, make: Callable[[Path], set[Path]]
) -> Path:
    """The file that `make` writes, reused for as long as it and all that was read are unchanged."""
    context = (installation.build_id(), os.getcwd(), [*map(os.environ.get, _SEARCH_VARIABLES)])
    name = hashlib.blake2b(ascii((key, context)).encode(), digest_size=16).hexdigest()
    fresh, listing = spare / name, spare / f"{name}.json"
    if not folder:
        make(fresh)
        return fresh
    product, manifest = folder / fresh.name, folder / listing.name
    if _is_current(manifest):
        cache.mark_used(manifest)
        return product
    started = time.time_ns()
    read = make(fresh)
    # A file edited during the build may not be the one that was compiled.
    edited = {path for path in read if started < path.stat().st_mtime_ns <= time.time_ns()}
    digests = {str(path): "edited" if path in edited else _digest(path) for path in read}
    listing.write_text(json.dumps(digests | {str(product): _digest(fresh)}))
    cache.trim("builds")
    try:
        _keep(fresh, product)
        _keep(listing, manifest)
    except OSError as error:
        messages.debug(1, f"cannot write to {folder} ({error.strerror}); the next run builds again")
        return fresh
    return product


def build_cached(options: Options, spare: Path) -> Path:
    """An executable in the cache, or in `spare` if the cache cannot be written."""
    folder = cache.part("builds")
    flags = replace(options, inputs=[], verbose=False, dependencies=DependencyRule())

    def compile_one(source: Source, output: Path) -> set[Path]:
        messages.debug(1, f"compiling {source.path}")
        return compile_object(source, replace(options, dependencies=flags.dependencies), output)

    def link_all(output: Path) -> set[Path]:
        link(options, objects, output)
        given = {each for each in options.inputs if isinstance(each, Path)}
        return {*objects.values(), *given, *libraries_named(options)}

    objects = for_each_source(
        options,
        lambda source: _cached(folder, spare, (source, flags), partial(compile_one, source)),
    )
    return _cached(folder, spare, (options.inputs, flags, installation.RUNTIME), link_all)
