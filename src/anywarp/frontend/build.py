"""Whole builds: as a compiler driver does them, and cached for `anywarp run`."""

from __future__ import annotations

import hashlib
import json
import os
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

from anywarp import installation, messages
from anywarp.errors import AnywarpError
from anywarp.frontend.compiler import compile_object
from anywarp.frontend.linker import libraries_named, link
from anywarp.frontend.options import Options, Source

_SEARCH_VARIABLES = ("CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH")


def _for_each_source(options: Options, build: Callable[[Source], Path]) -> dict[Source, Path]:
    with ThreadPoolExecutor(max(len(os.sched_getaffinity(0)) // 2, 1)) as pool:
        return dict(zip(options.sources, pool.map(build, options.sources), strict=True))


def build(options: Options) -> None:
    """Compiles, and links unless told not to."""
    files = [each for each in options.inputs if not isinstance(each, str)]
    if not (options.sources if options.compile_only else files):
        raise AnywarpError("no input files")
    if options.compile_only and options.output and len(options.sources) > 1:
        raise AnywarpError("-o cannot name one object for several source files")
    paths = [each.path if isinstance(each, Source) else each for each in files]
    if options.output and options.output.exists() and any(map(options.output.samefile, paths)):
        raise AnywarpError(f"the output {options.output} would overwrite an input file")

    with tempfile.TemporaryDirectory(prefix="anywarp-") as folder:

        def compile_one(source: Source) -> Path:
            kept = options.output or Path(source.path.with_suffix(".o").name)
            passing = Path(folder, f"{options.sources.index(source)}-{source.path.stem}.o")
            compile_object(source, options, kept if options.compile_only else passing)
            return passing

        objects = _for_each_source(options, compile_one)
        if not options.compile_only:
            link(options, objects, options.output or Path("a.out"))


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


def _cached(folder: Path, spare: Path, key: object, make: Callable[[Path], set[Path]]) -> Path:
    """The file that `make` writes, reused for as long as it and all that was read are unchanged."""
    context = (installation.build_id(), os.getcwd(), [*map(os.environ.get, _SEARCH_VARIABLES)])
    name = hashlib.blake2b(ascii((key, context)).encode(), digest_size=16).hexdigest()
    product, manifest = folder / name, folder / f"{name}.json"
    if _is_current(manifest):
        return product
    try:
        folder.mkdir(parents=True, exist_ok=True)
        workshop = tempfile.TemporaryDirectory(dir=folder)
    except OSError:
        messages.debug(1, f"cannot write to {folder}; the next run will build again")
        make(spare / name)
        return spare / name
    with workshop:
        fresh, listing = Path(workshop.name, "product"), Path(workshop.name, "manifest")
        started = time.time_ns()
        read = make(fresh)
        # A file edited during the build may not be the one that was compiled.
        edited = {path for path in read if started < path.stat().st_mtime_ns <= time.time_ns()}
        digests = {str(path): "edited" if path in edited else _digest(path) for path in read}
        listing.write_text(json.dumps(digests | {str(product): _digest(fresh)}))
        fresh.replace(product)
        listing.replace(manifest)
    return product


def build_cached(options: Options, spare: Path) -> Path:
    """An executable in the cache, or in `spare` if the cache cannot be written."""
    folder = installation.cache_folder() / "builds"
    flags = replace(options, inputs=[], verbose=False)

    def compile_one(source: Source, output: Path) -> set[Path]:
        messages.debug(1, f"compiling {source.path}")
        return compile_object(source, options, output)

    def link_all(output: Path) -> set[Path]:
        link(options, objects, output)
        given = {each for each in options.inputs if isinstance(each, Path)}
        return {*objects.values(), *given, *libraries_named(options)}

    objects = _for_each_source(
        options,
        lambda source: _cached(folder, spare, (source, flags), partial(compile_one, source)),
    )
    return _cached(folder, spare, (options.inputs, flags, installation.RUNTIME), link_all)
