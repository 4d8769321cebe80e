"""Edits the symbols of a finished object, for what Clang has no flag to ask."""

from __future__ import annotations

import os
import struct
from collections.abc import Iterator
from dataclasses import astuple, dataclass

from anywarp.frontend import elf

_ENTRY = struct.Struct("<IBBHQQ")
_RELOCATION = struct.Struct("<QIIq")
_GLOBAL, _WEAK = 1 << 4, 2 << 4
_UNDEFINED, _ABSOLUTE = 0, 0xFFF1


@dataclass
class _Entry:
    name_offset: int
    kind: int
    visibility: int = 0
    section: int = _UNDEFINED
    value: int = 0
    size: int = 0


class SymbolTable:
    """Symbols keep their numbers, by which relocations refer to them."""

    def __init__(self, image: bytearray) -> None:
        self._image, self._sections = image, elf.sections(image)
        self._names = bytearray(self._contents(".strtab"))
        self._entries = [_Entry(*each) for each in _ENTRY.iter_unpack(self._contents(".symtab"))]
        self._public = {self._name(each): each for each in self._entries if each.kind >= _GLOBAL}

    def _contents(self, name: str) -> bytes:
        section = self._sections[name]
        return bytes(self._image[section.offset : section.offset + section.size])

    def _name(self, entry: _Entry) -> str:
        start = entry.name_offset
        return os.fsdecode(bytes(self._names[start : self._names.index(0, start)]))

    def _store(self, name: str) -> int:
        offset = len(self._names)
        self._names += os.fsencode(name) + b"\0"
        return offset

    def starting_with(self, prefix: str) -> Iterator[str]:
        return (name for name in self._public if name.startswith(prefix))

    def rename(self, name: str, to: str) -> None:
        self._public[name].name_offset = self._store(to)

    def weaken(self, name: str) -> None:
        self._public[name].kind = _WEAK | self._public[name].kind & 0xF

    def offer(self, name: str) -> None:
        self._entries.append(_Entry(self._store(name), _WEAK, section=_ABSOLUTE))

    def request(self, name: str) -> None:
        """Makes the linker take the archive member that offers `name`, if there is one."""
        self._entries.append(_Entry(self._store(name), _GLOBAL))

    def construct_first(self, name: str) -> None:
        """Moves a function that is the last of the object's start-up code to its front."""
        if (table := self._sections.get(".rela.init_array")) is None:
            return
        rows = list(_RELOCATION.iter_unpack(self._contents(".rela.init_array")))
        *_, symbol, addend = rows[-1]
        place = (self._entries[symbol].section, self._entries[symbol].value + addend)
        if any((e.section, e.value) == place and self._name(e) == name for e in self._entries):
            for index, (row, (_, *target)) in enumerate(zip(rows, [rows[-1], *rows], strict=False)):
                at = table.offset + index * _RELOCATION.size
                _RELOCATION.pack_into(self._image, at, row[0], *target)

    def save(self) -> None:
        table = b"".join(_ENTRY.pack(*astuple(entry)) for entry in self._entries)
        elf.replace_contents(self._image, self._sections[".strtab"], bytes(self._names))
        elf.replace_contents(self._image, self._sections[".symtab"], table)
        # An object with very many sections has one more word for each symbol.
        if extended := self._sections.get(".symtab_shndx"):
            words = self._contents(".symtab_shndx").ljust(4 * len(self._entries), b"\0")
            elf.replace_contents(self._image, extended, words)
