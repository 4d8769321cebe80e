"""Turns one source file into an object, with its device code inside as a bundle."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from anywarp import messages
from anywarp.bundle import Bundle
from anywarp.errors import AnywarpError, ToolFailedError
from anywarp.frontend import clang, commands, dependencies, elf, openmp, precompiled, relocatable
from anywarp.frontend.options import Language, Options, Source
from anywarp.frontend.passes import run_passes
from anywarp.frontend.symbol_table import SymbolTable

_BUNDLE_SECTION, _MANAGED_SECTION = ".nv_fatbin", "anywarp_managed"
_HOST_OBJECT, _BITCODE = "host.o", "device.bc"


@contextmanager
def _workshop() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="anywarp-") as folder:
        yield Path(folder)


def _run(passes: list[list[str]], source: Source, options: Options, folder: Path) -> set[Path]:
    """Returns the files that were read."""
    listings = [folder / f"{index}.d" for index in range(len(passes))]
    for command, listing in zip(passes, listings, strict=True):
        command += dependencies.listing_flags(listing, options.dependencies)

    def files_read() -> set[Path]:
        written = filter(Path.exists, listings)
        return {source.path}.union(*map(dependencies.read_listing, written))

    if commands.uses_clang(source, options):
        run_passes(
            source.path,
            passes,
            options,
            folder,
            files_read if source.language is Language.CUDA else set,
        )
    else:
        clang.run(passes[0], "the host compiler", options.verbose)
    return files_read()


def _to_bitcode(source: Source, options: Options, output: Path) -> list[str]:
    command = precompiled.with_header(commands.device_pass(source, options), source, options)
    return [*command, "-emit-llvm", "-c", "-o", str(output)]


def _read_bitcode(path: Path, options: Options) -> bytes:
    return relocatable.mend(path.read_bytes()) if options.relocatable else path.read_bytes()


def _need_host_code(source: Source) -> None:
    if source.language is Language.OPENCL:
        raise AnywarpError(
            f"{source.path} holds only kernels; use anywarp.compile, `anywarp emit` or -fatbin"
        )


def passes_over(source: Source, options: Options) -> list[list[str]]:
    _need_host_code(source)
    if source.language is Language.SYCL:
        return [commands.single_pass(source, options)]
    host = commands.host_pass(source, options)
    has_device_code = source.language.has_device_code
    return [host, commands.device_pass(source, options)] if has_device_code else [host]


def preprocess(source: Source, options: Options) -> tuple[bytes, set[Path]]:
    """The text as the device pass sees it, and the files that either pass reads."""
    with _workshop() as folder:
        passes = passes_over(source, options)
        texts = [folder / f"{index}.ii" for index in range(len(passes))]
        for command, text in zip(passes, texts, strict=True):
            command += ["-E", "-o", str(text)]
        read = _run(passes, source, options, folder)
        return texts[-1].read_bytes(), read


def compile_bundle(source: Source, options: Options) -> tuple[Bundle, set[Path]]:
    with _workshop() as folder:
        bitcode = folder / _BITCODE
        if source.language is Language.SYCL:
            read = _one_pass(source, options, folder, with_host=False)
            return Bundle(bitcode.read_bytes()), read
        if source.language is Language.OPENCL:
            from anywarp.frontend import opencl

            text = folder / "device.ll"
            read = _run(
                [[*opencl.command(source, options), "-o", str(text)]], source, options, folder
            )
            return Bundle(opencl.finish(text)), read
        read = _run([_to_bitcode(source, options, bitcode)], source, options, folder)
        return Bundle(_read_bitcode(bitcode, options), options.relocatable), read


def compile_device_code(source: Source, options: Options) -> Bundle:
    return compile_bundle(source, options)[0]


def _attach(image: bytearray, bitcode: bytes, options: Options) -> None:
    sections = elf.sections(image)
    if section := sections.get(relocatable.SECTION if options.relocatable else _BUNDLE_SECTION):
        bundle = Bundle(bitcode, options.relocatable, _MANAGED_SECTION in sections)
        elf.replace_contents(image, section, bundle.encode())
        # As under nvcc, the constructor of a static object may already launch this file's kernels.
        SymbolTable(image).construct_first("__cuda_module_ctor")
    if options.relocatable:
        relocatable.prepare_for_linking(SymbolTable(image), bitcode)


def _passes_to_object(source: Source, options: Options, folder: Path) -> set[Path]:
    host = precompiled.with_header(commands.host_pass(source, options), source, options)
    passes = [[*host, "-c", "-o", str(folder / _HOST_OBJECT)]]
    if source.language.has_device_code:
        # The bundle does not exist yet, so the host pass embeds a stand-in.
        stand_in = folder / "bundle"
        stand_in.write_bytes(b"pending")
        passes[0] += commands.embedding(stand_in)
        passes.append(_to_bitcode(source, options, folder / _BITCODE))
    return _run(passes, source, options, folder)


def _one_pass(source: Source, options: Options, folder: Path, with_host: bool) -> set[Path]:
    from anywarp.frontend.single_pass import SinglePass

    single = SinglePass(source, options, folder)
    single.run(folder / _BITCODE, folder / _HOST_OBJECT if with_host else None)
    return single.files_read


def _in_fewest_passes(source: Source, options: Options, folder: Path) -> set[Path]:
    from anywarp.frontend.single_pass import CannotRunError, NeedsTwoPassesError

    try:
        return _one_pass(source, options, folder, with_host=True)
    except NeedsTwoPassesError as obstacle:
        try:
            read = _passes_to_object(source, options, folder)
        except ToolFailedError:
            if isinstance(obstacle, CannotRunError):
                raise obstacle from None
            raise
        messages.note(f"{source.path} takes two passes: {obstacle.reason}")
        return read


def compile_object(source: Source, options: Options, output: Path) -> set[Path]:
    """Writes `output` only on success, and returns the files that were read."""
    _need_host_code(source)
    with _workshop() as folder:
        if source.language is Language.SYCL:
            read = _one_pass(source, options, folder, with_host=True)
        elif options.single_pass and source.language.has_device_code:
            read = _in_fewest_passes(source, options, folder)
        else:
            read = _passes_to_object(source, options, folder)
        image = bytearray((folder / _HOST_OBJECT).read_bytes())
        if source.language.has_device_code:
            if source.language is Language.SYCL:
                options = replace(options, relocatable=relocatable.SECTION in elf.sections(image))
            _attach(image, _read_bitcode(folder / _BITCODE, options), options)
        if options.openmp and commands.uses_clang(source, options):
            openmp.prepare_for_linking(SymbolTable(image), source)
        output.write_bytes(image)
        return read
