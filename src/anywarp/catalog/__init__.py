"""The one table of API entries, from which headers, exports and the coverage page are made.

Each file in `entries/` is one area of the runtime API; `entries/driver/` and `entries/rtc/` hold
the other two families. A line is a C prototype without its prefix, then optional tags after a `|`:

    hint        succeeds and rightly does nothing
    absent      not implemented: says so and returns cudaErrorNotSupported
    ordered     runs in the default stream, though it takes no stream
    cuda, hip   exists under that prefix only
    also=NAME   one more exported name, written in full
    as=NAME     an exported name, written in full, that replaces the prefixed ones
    calls=NAME  is the runtime's entry NAME, whose parameters have the same values and layout
    anytime     of the driver API: may come before cuInit
    current     of the driver API: needs a current context

An entry without a result type returns its family's error code.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from enum import Enum
from functools import cache
from pathlib import Path

_FOLDER = Path(__file__).parent
_ENTRY = re.compile(
    r"(?:(?P<result>[^(]*\S) )?(?P<name>\w+)\((?P<parameters>.*)\)(?: \| (?P<tags>.*))?"
)


@dataclass(frozen=True)
class Family:
    folder: str
    prefixes: tuple[str, ...]
    result: str
    # Of the C++ functions that do the work.
    namespace: str

    def prefix_of(self, name: str) -> str:
        return next(prefix for prefix in self.prefixes if name.startswith(prefix))


RUNTIME = Family("entries", ("cuda", "hip"), "cudaError_t", "api")
DRIVER = Family("entries/driver", ("cu",), "CUresult", "driver")
RTC = Family("entries/rtc", ("nvrtc", "hiprtc"), "nvrtcResult", "rtc")
FAMILIES = (RUNTIME, DRIVER, RTC)


class Status(Enum):
    WORKS = "works"
    HINT = "hint"
    ABSENT = "absent"


@dataclass(frozen=True)
class Parameter:
    declaration: str
    default: str

    @property
    def name(self) -> str:
        return self.declaration.replace("*", " ").split()[-1]


@dataclass(frozen=True)
class Entry:
    family: Family
    area: str
    name: str
    result: str | None
    parameters: tuple[Parameter, ...]
    tags: tuple[str, ...]

    @property
    def exported_names(self) -> list[str]:
        every = self.family.prefixes
        prefixes = [prefix for prefix in every if prefix in self.tags] or list(every)
        usual = self._tagged("as=") or [prefix + self.name for prefix in prefixes]
        return usual + self._tagged("also=")

    @property
    def uses_stream(self) -> bool:
        """Whether it has a second form, in which stream 0 means the calling thread's stream."""
        types = (each.declaration.split()[0] for each in self.parameters)
        return not {"cudaStream_t", "CUstream"}.isdisjoint(types) or "ordered" in self.tags

    @property
    def per_thread_names(self) -> list[str]:
        return [per_thread_name(name) for name in self.exported_names if self.uses_stream]

    @property
    def forwards_to(self) -> str | None:
        return next(iter(self._tagged("calls=")), None)

    @property
    def status(self) -> Status:
        return next((each for each in Status if each.value in self.tags), Status.WORKS)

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


def _entry(family: Family, area: str, row: str) -> Entry:
    parts = _ENTRY.fullmatch(row)
    if parts is None:
        raise ValueError(f"{area}.api: cannot read the entry '{row}'")
    parameters = [text.partition(" = ") for text in parts["parameters"].split(", ") if text]
    return Entry(
        family,
        area,
        parts["name"],
        parts["result"],
        tuple(Parameter(declaration, default) for declaration, _, default in parameters),
        tuple((parts["tags"] or "").split()),
    )


@cache
def entries() -> list[Entry]:
    return [
        _entry(family, table.stem, row)
        for family in FAMILIES
        for table in sorted((_FOLDER / family.folder).glob("*.api"))
        for row in _rows(table)
    ]


def hip_reference() -> list[str]:
    return " ".join(_rows(_FOLDER / "hip_reference.table")).split()


def hip_differences() -> list[str]:
    return _rows(_FOLDER / "hip_differences.table")


def driver_error_codes() -> list[ErrorCode]:
    usual = {code.value: code.description for code in error_codes()}
    rows = (row.split(" ", 2) for row in _rows(_FOLDER / "driver_errors.table"))
    return [
        ErrorCode(int(value), "CUDA_" + name, "", "".join(text) or usual[int(value)])
        for value, name, *text in rows
    ]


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
