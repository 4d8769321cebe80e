"""The files that a translation reads and writes, and what it could not translate in them."""

from __future__ import annotations

import codecs
import difflib
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from anywarp.errors import AnywarpError

UNIT_SUFFIXES = frozenset(".cu .hip .c .cc .cpp .cxx .c++".split())
HEADER_SUFFIXES = frozenset(".cuh .h .hh .hpp .hxx .inl .inc .ipp .tpp .tcc .def".split())
# Latin-1 gives each byte a character of its own, so any encoding that extends ASCII survives it.
BYTES = "latin-1"
_MARKS = {
    codecs.BOM_UTF8: BYTES,
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}


@dataclass(frozen=True, order=True)
class Problem:
    path: Path
    line: int
    reason: str

    def __str__(self) -> str:
        return f"{shown(self.path)}:{self.line}: {self.reason}"


def shown(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def marker(reason: str) -> str:
    """A comment that is harmless between any two tokens, in a macro too."""
    text = " ".join(reason.replace("*/", "* /").replace("/*", "/ *").split())
    return f"/* anywarp: not translated: {text.encode('ascii', 'replace').decode()} */ "


@dataclass(frozen=True)
class Input:
    path: Path
    # Its place under the output folder.
    place: Path

    @property
    def is_source(self) -> bool:
        return self.path.suffix.lower() in UNIT_SUFFIXES | HEADER_SUFFIXES


@dataclass(frozen=True)
class Text:
    code: str
    byte_order_mark: bytes
    encoding: str

    @staticmethod
    def read(path: Path) -> Text:
        data = path.read_bytes()
        mark = next((mark for mark in _MARKS if data.startswith(mark)), b"")
        encoding = _MARKS.get(mark, BYTES)
        try:
            code = data[len(mark) :].decode(encoding, "surrogatepass")
        except UnicodeDecodeError:
            raise AnywarpError(f"{path} begins as UTF-16 does, but is not UTF-16") from None
        if "\0" in code:
            raise AnywarpError(f"{path} is not source text: it holds a zero byte")
        return Text(code, mark, encoding)

    def encode(self, code: str) -> bytes:
        return self.byte_order_mark + code.encode(self.encoding, "surrogatepass")


@dataclass(frozen=True)
class Output:
    data: bytes
    origin: Path | None = None


@dataclass
class Translation:
    outputs: dict[Path, Output] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)

    def add(self, place: Path, data: bytes, origin: Path | None = None) -> None:
        if place in self.outputs:
            rivals = (self.outputs[place].origin or "a generated file", origin or "a generated one")
            raise AnywarpError(f"{rivals[0]} and {rivals[1]} would both be written to {place}")
        self.outputs[place] = Output(data, origin)


def absolute(path: Path) -> Path:
    return Path(os.path.abspath(path))


def _walk(folder: Path, skipped: Path | None) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if path.is_file():
            yield path
        elif path.is_dir() and not path.name.startswith(".") and path.resolve() != skipped:
            # A link to a folder above itself would never end.
            is_loop = any(path.resolve() == above.resolve() for above in path.parents)
            yield from () if is_loop else _walk(path, skipped)


def place_all(files: Iterable[Path], folders: Iterable[Path] = ()) -> list[Input]:
    """Keeps the files' places relative to each other, so that their includes still resolve."""
    unique = list(dict.fromkeys(files))
    root = os.path.commonpath([*(path.parent for path in unique), *folders])
    return [Input(path, path.relative_to(root)) for path in unique]


def find_inputs(paths: list[Path], output: Path | None) -> list[Input]:
    """The given files, and every file under the given folders."""
    files: list[Path] = []
    for path in paths:
        if not path.exists():
            raise AnywarpError(f"{path}: no such file or folder")
        skipped = output.resolve() if output else None
        if path.is_dir():
            files += _walk(absolute(path), skipped)
        elif Input(path, path).is_source:
            files.append(absolute(path))
        else:
            known = " ".join(sorted(UNIT_SUFFIXES | HEADER_SUFFIXES))
            raise AnywarpError(f"{path} is not named as a source file is ({known})")
    if not any(Input(path, path).is_source for path in files):
        raise AnywarpError(f"no C, C++, CUDA or HIP source in {', '.join(map(str, paths))}")
    return place_all(files, [absolute(path) for path in paths if path.is_dir()])


def write(translation: Translation, folder: Path, force: bool) -> None:
    """Checks every file before it writes the first."""
    origins = {each.origin.resolve() for each in translation.outputs.values() if each.origin}
    for place in translation.outputs:
        path = folder / place
        if path.resolve() in origins:
            raise AnywarpError(f"the output {path} would overwrite an input")
        if path.is_dir():
            raise AnywarpError(f"the output {path} is a folder")
        if os.path.lexists(path) and not force:
            raise AnywarpError(f"{path} exists; --force overwrites it")
    for place, output in translation.outputs.items():
        path = folder / place
        path.parent.mkdir(parents=True, exist_ok=True)
        # Replacing the name, not the contents, spares whatever else is linked to the old file.
        unfinished = path.with_name(f".{path.name}.{os.getpid()}")
        unfinished.write_bytes(output.data)
        if output.origin:
            unfinished.chmod(output.origin.stat().st_mode & 0o777 | 0o200)
        unfinished.replace(path)


def _lines(data: bytes) -> list[bytes]:
    *ended, last = data.split(b"\n")
    unended = [last + b"\n\\ No newline at end of file\n"] if last else []
    return [line + b"\n" for line in ended] + unended


def difference(translation: Translation) -> Iterator[bytes]:
    for place, output in translation.outputs.items():
        before = output.origin.read_bytes() if output.origin else b""
        if before != output.data:
            old = f"a/{place.with_name(output.origin.name)}" if output.origin else os.devnull
            names = os.fsencode(old), os.fsencode(f"b/{place}")
            yield from difflib.diff_bytes(
                difflib.unified_diff, _lines(before), _lines(output.data), *names
            )
