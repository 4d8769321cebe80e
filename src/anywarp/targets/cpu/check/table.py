"""What the runtime is told about a checked kernel's lines, objects and probes."""

from __future__ import annotations

from dataclasses import astuple, dataclass
from enum import IntEnum

from anywarp.ir.debug_info import source_location
from anywarp.ir.module import Module
from anywarp.ir.values import Instruction


class Action(IntEnum):
    READ, WRITE, FILL, UPDATE = range(4)
    OBSERVED, FENCE, WAIT, SHUFFLE, PROGRESS, PASSED_GRID, EXPOSE, CONCEAL = range(4, 12)


class Strength(IntEnum):
    PLAIN, VOLATILE, ATOMIC = range(3)


class Kind(IntEnum):
    PRIVATE, CONSTANT, SHARED, DYNAMIC_SHARED, VARIABLE = range(5)


@dataclass(frozen=True)
class Site:
    action: Action
    strength: Strength = Strength.PLAIN
    # Whether it publishes the thread's earlier accesses even without a fence.
    releases: bool = False
    # Whether the memory must have been written before.
    needs_value: bool = False
    size: int = 0
    alignment: int = 1


@dataclass(frozen=True)
class Object:
    number: int
    kind: Kind
    size: int


class Table:
    def __init__(self, module: Module) -> None:
        self._module = module
        self._rows = ["p 0 "]
        self._places: dict[str | None, int] = {None: 0}
        self._locations: dict[str, str | None] = {}
        self._sites = self._objects = 0

    def _place(self, instruction: Instruction) -> int:
        key = instruction.metadata.get("!dbg", "")
        if key not in self._locations:
            self._locations[key] = source_location(self._module, instruction)
        if (location := self._locations[key]) is not None and location not in self._places:
            self._places[location] = len(self._places)
            file, _, line = location.rpartition(":")
            self._rows.append(f"p {line} {file}" if line.isdecimal() else f"p 0 {location}")
        return self._places[location]

    def add_object(self, kind: Kind, size: int, position: int = 0, name: str = "") -> Object:
        self._rows.append(f"o {kind:d} {size} {position} {name}")
        self._objects += 1
        return Object(self._objects - 1, kind, size)

    def add_site(self, site: Site, instruction: Instruction, target: Object | None = None) -> int:
        fields = (*astuple(site), self._place(instruction), target.number if target else -1)
        self._rows.append(f"s {' '.join(f'{each:d}' for each in fields)} ")
        self._sites += 1
        return self._sites - 1

    def text(self) -> str:
        return "".join(f"{row}\0" for row in self._rows)
