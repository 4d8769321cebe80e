"""Links objects against the runtime with the host's g++, as nvcc does."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from anywarp import installation
from anywarp.frontend import clang, cross
from anywarp.frontend.options import Options, Source

HOST_LINKER = "g++"


def link(options: Options, objects: Mapping[Source, Path], output: Path) -> None:
    inputs = (objects[each] if isinstance(each, Source) else each for each in options.inputs)
    words = [each if isinstance(each, str) else clang.as_argument(each) for each in inputs]
    if options.host_target:
        words += ["-o", clang.as_argument(output)]
        return cross.Toolchain(options.host_target).link(words, options.verbose)
    search_path = ("-rpath", "$ORIGIN", "-rpath", str(installation.LIBRARIES), "--enable-new-dtags")
    command = [
        HOST_LINKER,
        *words,
        str(installation.RUNTIME),
        *(word for flag in search_path for word in ("-Xlinker", flag)),
        *("-pthread", "-ldl", "-o", clang.as_argument(output)),
    ]
    clang.run(command, "the linker", options.verbose)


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
