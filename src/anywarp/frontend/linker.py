"""Links objects against the runtime with the host's g++, as nvcc does."""

from __future__ import annotations

import re
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path

from anywarp import installation, libraries
from anywarp.frontend import clang, elf, openmp
from anywarp.frontend.options import Options, Source

_GROUP_START = re.compile(r"--start-group|-\(")


def _input_words(options: Options, objects: Mapping[Source, Path]) -> list[str]:
    inputs = (objects[each] if isinstance(each, Source) else each for each in options.inputs)
    return [each if isinstance(each, str) else clang.as_argument(each) for each in inputs]


def link_command(options: Options, objects: Mapping[Source, Path], output: Path) -> list[str]:
    words = [*_input_words(options, objects), str(openmp.ADAPTER)]
    # Projects rely on nvcc's group, in which the order of libraries does not matter.
    if not any(map(_GROUP_START.search, words)):
        words = ["-Wl,--start-group", *words, "-Wl,--end-group"]
    search_path = ("-rpath", "$ORIGIN", "-rpath", str(installation.LIBRARIES), "--enable-new-dtags")
    return [
        *(options.host_compiler, *words, *libraries.link_flags(), str(installation.RUNTIME)),
        *(word for flag in search_path for word in ("-Xlinker", flag)),
        # -ccbin may name a C compiler, which would leave out the C++ library.
        *([] if "++" in options.host_compiler else ["-lstdc++", "-lm"]),
        *(["-fopenmp"] if options.openmp else []),
        *(["-v"] if options.verbose and options.clang_only else []),
        *("-pthread", "-ldl", "-lrt", "-o", clang.as_argument(output)),
    ]


def link(options: Options, objects: Mapping[Source, Path], output: Path) -> None:
    if options.host_target:
        from anywarp.frontend import cross

        given = (path for path in options.inputs if isinstance(path, Path) and path.suffix == ".o")
        for image in map(Path.read_bytes, (*objects.values(), *given)):
            if image.startswith(elf.MAGIC) and ".symtab" in elf.sections(image):
                libraries.refuse_for_another_processor(elf.undefined_symbols(image))
        words = [*_input_words(options, objects), "-o", clang.as_argument(output)]
        cross.Toolchain(options.host_target).link(words, options.verbose)
    else:
        clang.run(link_command(options, objects, output), "the linker", options.verbose)


def archive(members: Iterable[Path], output: Path, verbose: bool) -> None:
    with tempfile.TemporaryDirectory(prefix="anywarp-") as folder:
        fresh = Path(folder, "library.a")
        clang.run(["ar", "qcs", str(fresh), *map(clang.as_argument, members)], "ar", verbose)
        output.write_bytes(fresh.read_bytes())


def libraries_named(options: Options) -> set[Path]:
    """The files that the -l flags find in the -L folders."""
    flags = [each for each in options.inputs if isinstance(each, str)]
    candidates = (
        Path(folder[2:], f"lib{name[2:]}{suffix}")
        for folder in flags
        if folder.startswith("-L")
        for name in flags
        if name.startswith("-l")
        for suffix in (".a", ".so")
    )
    return set(filter(Path.is_file, candidates))
