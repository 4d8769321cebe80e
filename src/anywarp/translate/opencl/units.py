"""Which files of a project are compiled, and with which flags."""

from __future__ import annotations

import json
import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from anywarp.errors import AnywarpError
from anywarp.frontend.options import Language
from anywarp.translate import tokens
from anywarp.translate.files import UNIT_SUFFIXES, Input, Text, absolute

DATABASE = "compile_commands.json"
PATH_FLAGS = ("-isystem", "-iquote", "-include", "-I")
_FLAG = re.compile(r"(-isystem|-iquote|-include|--?std|--options-file|-[IDU])=?(.*)", re.S)


@dataclass(frozen=True)
class Unit:
    path: Path
    language: Language
    # Each is one word, and any path in it is absolute.
    flags: tuple[str, ...]
    standard: str | None


def _flags(words: list[str], folder: Path) -> Iterator[str]:
    remaining = iter(words)
    for word in remaining:
        if found := _FLAG.fullmatch(word.replace("@", "--options-file", word.startswith("@"))):
            flag, value = found[1], found[2] or next(remaining, "")
            if flag == "--options-file":
                yield from _flags(shlex.split((folder / value).read_text()), folder)
            elif flag in PATH_FLAGS:
                yield f"{flag}{absolute(folder / value)}"
            else:
                yield f"-std={value}" if flag.endswith("std") else flag + value


def _unit(path: Path, given: list[str]) -> Unit:
    code = Text.read(path).code
    if path.suffix == ".hip" or re.search(r"#\s*include\s*.hip/hip_runtime", tokens.bare(code)):
        raise AnywarpError(f"{path} is HIP; translate it with `--to cuda` first")
    is_cuda = path.suffix == ".cu" or re.search(r"\b__global__\b|<<<", tokens.bare(code))
    language = Language.CUDA if is_cuda else Language.C if path.suffix == ".c" else Language.CXX
    standard = next((flag[5:] for flag in reversed(given) if flag.startswith("-std=")), None)
    # A toolkit's own headers would hide ours, which the translation knows.
    flags = [
        flag
        for flag in given
        if not flag.startswith("-std=")
        and not Path(flag[flag.find("/") :], "cuda_runtime_api.h").exists()
    ]
    return Unit(path, language, tuple(flags), standard)


def _listed_in(database: Path, extra: list[str]) -> Iterator[Unit]:
    try:
        listed = [
            (database.parent / entry["directory"], entry["file"],
             entry.get("arguments") or shlex.split(entry["command"]))
            for entry in json.loads(database.read_bytes())
        ]  # fmt: skip
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise AnywarpError(f"{database} is not a compilation database: {error!r}") from None
    for folder, file, words in listed:
        yield _unit(absolute(folder / file), [*_flags(words[1:], folder), *extra])


def find(inputs: list[Input], database: Path | None, words: list[str]) -> list[Unit]:
    """Without a database, every source that no other file includes is compiled."""
    flags = list(_flags(words, Path.cwd()))
    if database:
        units = list({unit.path: unit for unit in _listed_in(database, flags)}.values())
    else:
        codes = [Text.read(each.path).code for each in inputs if each.is_source]
        included = {
            Path(name).name for c in codes for name, *_ in tokens.includes(c, tokens.bare(c))
        }
        paths = [each.path for each in inputs if each.path.suffix in UNIT_SUFFIXES]
        units = [_unit(path, flags) for path in paths if path.name not in included]
    if not units:
        raise AnywarpError("nothing to compile: give a .cu file, not only headers")
    return units
