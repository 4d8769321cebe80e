"""The one table of API entries, from which headers, exports and the coverage page are made.

Each file in `entries/` is one API area. A line is a C prototype without its `cuda` or `hip`
prefix, then optional tags after a `|`:

    hint        succeeds and rightly does nothing
    absent      not implemented: says so and returns cudaErrorNotSupported
    ordered     runs in the default stream, though it takes no stream
    cuda, hip   exists under that prefix only
    also=NAME   one more exported name, written in full
    as=NAME     an exported name, written in full, that replaces the prefixed ones

An entry without a result type returns an error code, which becomes the thread's last error.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

_FOLDER = Path(__file__).parent
_ENTRY = re.compile(
    r"(?:(?P<result>[^(]*\S) )?(?P<name>\w+)\((?P<parameters>.*)\)(?: \| (?P<tags>.*))?"
)
PREFIXES = ("cuda", "hip")


@dataclass(frozen=True)
class Parameter:
    declaration: str
    default: str

    @property
    def name(self) -> str:
        return self.declaration.replace("*", " ").split()[-1]


@dataclass(frozen=True)
class Entry:
    area: str
    name: str
    result: str | None
    parameters: tuple[Parameter, ...]
    tags: tuple[str, ...]

    @property
    def exported_names(self) -> list[str]:
        prefixes = [prefix for prefix in PREFIXES if prefix in self.tags] or list(PREFIXES)
        usual = self._tagged("as=") or [prefix + self.name for prefix in prefixes]
        return usual + self._tagged("also=")

    @property
    def uses_stream(self) -> bool:
        """Whether it has a second form, in which stream 0 means the calling thread's stream."""
        takes_one = any(each.declaration.startswith("cudaStream_t ") for each in self.parameters)
        return takes_one or "ordered" in self.tags

    def _tagged(self, start: str) -> list[str]:
        return [tag.removeprefix(start) for tag in self.tags if tag.startswith(start)]


@dataclass(frozen=True)
class ErrorCode:
    value: int
    name: str
    hip_name: str
    description: str


def per_thread_name(name: str) -> str:
    return name + ("_spt" if name.startswith("hip") else "_ptsz")


def _rows(path: Path) -> list[str]:
    """The lines of a table without comments; an indented line continues the one before."""
    text = re.sub(r"\n +", " ", path.read_text(encoding="utf-8"))
    return [line for line in text.splitlines() if line and not line.startswith("#")]


def _entry(area: str, row: str) -> Entry:
    parts = _ENTRY.fullmatch(row)
    if parts is None:
        raise ValueError(f"{area}.api: cannot read the entry '{row}'")
    parameters = [text.partition(" = ") for text in parts["parameters"].split(", ") if text]
    return Entry(
        area,
        parts["name"],
        parts["result"],
        tuple(Parameter(declaration, default) for declaration, _, default in parameters),
        tuple((parts["tags"] or "").split()),
    )


@cache
def entries() -> list[Entry]:
    tables = sorted((_FOLDER / "entries").glob("*.api"))
    return [_entry(table.stem, row) for table in tables for row in _rows(table)]


@cache
def error_codes() -> list[ErrorCode]:
    codes = []
    for row in _rows(_FOLDER / "errors.table"):
        value, names, description = row.split(" ", 2)
        name, _, hip_name = names.partition("/")
        codes.append(ErrorCode(int(value), "cuda" + name, "hip" + (hip_name or name), description))
    return codes


@cache
def _hip_renames() -> list[tuple[str, str]]:
    return [(row.split()[0], row.split()[1]) for row in _rows(_FOLDER / "hip_names.table")]


def hip_spellings(cuda_name: str) -> list[str]:
    """HIP's names for one of CUDA's types or constants, the preferred one first."""
    renamed = [
        hip.removesuffix("*") + cuda_name[len(cuda) - 1 :] if cuda.endswith("*") else hip
        for cuda, hip in _hip_renames()
        if cuda == cuda_name or (cuda.endswith("*") and cuda_name.startswith(cuda[:-1]))
    ]
    return list(dict.fromkeys([*renamed, "hip" + cuda_name.removeprefix("cuda")]))
