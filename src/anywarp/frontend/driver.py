"""Does what a command line for nvcc or hipcc asks."""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from anywarp import toolkit
from anywarp.errors import AnywarpError
from anywarp.frontend import clang, commands, compiler, linker, precompiled
from anywarp.frontend.dependencies import format_rule
from anywarp.frontend.options import Goal, Language, Options, Source

_Result = TypeVar("_Result")
# The goals that make one file from each source.
_SUFFIXES = {Goal.OBJECT: ".o", Goal.PTX: ".ptx", Goal.CUBIN: ".cubin", Goal.FATBIN: ".fatbin"}
_DEFAULT_NAMES = {Goal.DEVICE_LINK: "a_dlink.o", Goal.ARCHIVE: "a.a"}


def for_each_source(options: Options, build: Callable[[Source], _Result]) -> dict[Source, _Result]:
    sources = list(dict.fromkeys(options.sources))
    if len(sources) < 2:
        return {source: build(source) for source in sources}
    from concurrent.futures import ThreadPoolExecutor  # It loads logging, which is slow.

    with ThreadPoolExecutor(max(len(os.sched_getaffinity(0)) // 2, 1)) as pool:
        return dict(zip(sources, pool.map(build, sources), strict=True))


def _write(output: Path | None, contents: bytes) -> None:
    if output is None or str(output) == "-":
        sys.stdout.buffer.write(contents)
    else:
        output.write_bytes(contents)


def _named_after(source: Source, options: Options, suffix: str) -> Path:
    return options.output_folder / source.path.with_suffix(suffix).name


def _write_rule(source: Source, options: Options, product: Path, read: set[Path]) -> None:
    rule = options.dependencies
    if rule.wanted:
        read = read - {precompiled.MAIN_FILE}
        _write(
            rule.file or product.with_suffix(".d"), format_rule(rule, product, source.path, read)
        )


def _compile_alone(source: Source, options: Options) -> None:
    product = options.output or _named_after(source, options, _SUFFIXES[options.goal])
    if options.goal is Goal.OBJECT:
        read = compiler.compile_object(source, options, product)
    elif not source.language.has_device_code:
        raise AnywarpError(f"{source.path} holds no device code; say -x cu if it does")
    else:
        bundle, read = compiler.compile_bundle(source, options)
        _write(product, bundle.as_text() if options.goal is Goal.PTX else bundle.encode())
    _write_rule(source, options, product, read)


def _preprocess(source: Source, options: Options) -> bytes:
    text, read = compiler.preprocess(source, options)
    product = _named_after(source, options, ".o")
    if options.goal is Goal.DEPENDENCIES:
        return format_rule(options.dependencies, product, source.path, read)
    _write_rule(source, options, product, read)
    return text


def _empty_object(options: Options, folder: Path, output: Path) -> None:
    source = Source(folder / "device_link.c", Language.C)
    source.path.write_text("")
    plain = Options(host_compiler=options.host_compiler, host_target=options.host_target)
    compiler.compile_object(source, plain, output)


def _combine(options: Options, folder: Path) -> int:
    output = options.output or options.output_folder / _DEFAULT_NAMES.get(options.goal, "a.out")
    if options.goal is Goal.DEVICE_LINK:
        # The runtime links the device code, but build files expect an object from this step.
        _empty_object(options, folder, output)
        return 0

    def compile_one(source: Source) -> Path:
        product = folder / f"{options.sources.index(source)}-{source.path.stem}.o"
        _write_rule(source, options, output, compiler.compile_object(source, options, product))
        return product

    objects = for_each_source(options, compile_one)
    if options.goal is Goal.ARCHIVE:
        given = (each for each in options.inputs if isinstance(each, Path))
        members = [*objects.values(), *(each for each in given if each.suffix in (".o", ".obj"))]
        linker.archive(members, output, options.verbose)
        return 0
    if options.goal is Goal.SYNTAX:
        return 0
    linker.link(options, objects, output)
    if options.verbose and any(each.name in commands.CMAKE_PROBES for each in options.files):
        print(toolkit.link_line_for_cmake(options.host_compiler), file=sys.stderr)
    if options.goal is Goal.RUN:
        status = subprocess.call([output.absolute(), *options.run_arguments])
        return status if status >= 0 else 128 - status
    return 0


def _show_commands(options: Options) -> None:
    objects = {source: _named_after(source, options, ".o") for source in options.sources}
    for source in objects:
        for command in compiler.passes_over(source, options):
            clang.show(command)
    if options.goal in (Goal.PROGRAM, Goal.RUN):
        clang.show(linker.link_command(options, objects, options.output or Path("a.out")))


def _check(options: Options) -> None:
    takes_objects = options.goal in (Goal.PROGRAM, Goal.RUN, *_DEFAULT_NAMES)
    has_libraries = any(isinstance(each, str) and each.startswith("-l") for each in options.inputs)
    if not (options.files or has_libraries if takes_objects else options.sources):
        raise AnywarpError("no input files")
    if options.goal in _SUFFIXES and options.output and len(options.sources) > 1:
        raise AnywarpError("-o cannot name one output for several source files")
    for output in filter(None, (options.output, options.dependencies.file)):
        if output.is_file() and any(map(output.samefile, options.files)):
            raise AnywarpError(f"the output {output} would overwrite an input file")


def drive(options: Options) -> int:
    """Returns the exit status."""
    _check(options)
    if options.dry_run:
        _show_commands(options)
    elif options.goal in _SUFFIXES:
        for_each_source(options, lambda source: _compile_alone(source, options))
    elif options.goal in (Goal.PREPROCESSED, Goal.DEPENDENCIES):
        texts = for_each_source(options, lambda source: _preprocess(source, options))
        listing = options.dependencies.file if options.goal is Goal.DEPENDENCIES else None
        _write(listing or options.output, b"".join(texts.values()))
    else:
        with tempfile.TemporaryDirectory(prefix="anywarp-") as folder:
            return _combine(options, Path(folder))
    return 0
