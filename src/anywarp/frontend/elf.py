"""The little of ELF that attaching a bundle to an object, and packaging a program, take."""

from __future__ import annotations

import os
import struct
from dataclasses import dataclass
from enum import IntEnum

MAGIC = b"\x7fELF"
_SECTION = struct.Struct("<IIQQQQI")
_SYMBOL, _DYNAMIC = struct.Struct("<IBBHQQ"), struct.Struct("<qQ")
_EXTENT_FIELDS = 24
_EXTENDED_INDEX = 0xFFFF


@dataclass(frozen=True)
class Section:
    header_offset: int
    offset: int
    size: int


def sections(image: bytes | bytearray) -> dict[str, Section]:
    """The sections of a 64-bit little-endian file, by name."""
    (table,) = struct.unpack_from("<Q", image, 0x28)
    entry_size, count, names_index = struct.unpack_from("<HHH", image, 0x3A)
    # Counts that do not fit the file header are kept in the first section header.
    *_, large_count, large_index = _SECTION.unpack_from(image, table)
    names_index = large_index if names_index == _EXTENDED_INDEX else names_index
    names = _SECTION.unpack_from(image, table + names_index * entry_size)[4]
    found = {}
    for position in range(table, table + (count or large_count) * entry_size, entry_size):
        name, _, _, _, offset, size, _ = _SECTION.unpack_from(image, position)
        text = image[names + name : image.index(0, names + name)].decode(errors="replace")
        found[text] = Section(position, offset, size)
    return found


def replace_contents(image: bytearray, section: Section, contents: bytes) -> None:
    """Points a section of a relocatable object at new contents, added at the end of the file."""
    image += bytes(-len(image) % 16)
    struct.pack_into(
        "<QQ", image, section.header_offset + _EXTENT_FIELDS, len(image), len(contents)
    )
    image += contents


def contents(image: bytes, section: Section) -> bytes:
    return image[section.offset : section.offset + section.size]


def _text_at(image: bytes, offset: int) -> str:
    return os.fsdecode(image[offset : image.index(0, offset)])


def machine(image: bytes) -> int:
    return int.from_bytes(image[0x12:0x14], "little")


def is_linked(image: bytes) -> bool:
    """Whether this is an executable or a shared library that the functions here can read."""
    if not image.startswith(MAGIC + b"\2\1") or image[0x10:0x12] not in (b"\2\0", b"\3\0"):
        return False
    try:
        links(image)
    except (struct.error, ValueError, KeyError, OverflowError):
        return False
    return ".text" in sections(image)


def undefined_symbols(image: bytes) -> set[str]:
    """What a relocatable object needs from others."""
    found = sections(image)
    names = found[".strtab"].offset
    symbols = _SYMBOL.iter_unpack(contents(image, found[".symtab"]))
    return {
        _text_at(image, names + name) for name, _, _, home, _, _ in symbols if name and not home
    }


class Tag(IntEnum):
    NEEDED = 1
    SONAME = 14
    RPATH = 15
    RUNPATH = 29


@dataclass(frozen=True)
class Link:
    """An entry of the dynamic section that names a library, or where to look for one."""

    tag: Tag
    text: str
    entry_offset: int
    text_offset: int


def links(image: bytes) -> list[Link]:
    found = sections(image)
    if (dynamic := found.get(".dynamic")) is None:
        return []
    names, tags = found[".dynstr"].offset, set(Tag)
    return [
        Link(
            Tag(tag),
            _text_at(image, names + name),
            dynamic.offset + index * _DYNAMIC.size,
            names + name,
        )
        for index, (tag, name) in enumerate(_DYNAMIC.iter_unpack(contents(image, dynamic)))
        if tag in tags
    ]


def rewrite_link(image: bytearray, link: Link, tag: Tag, text: str) -> None:
    """The new text goes where the old one starts, and so must be no longer."""
    new = os.fsencode(text) + b"\0"
    assert len(new) <= len(os.fsencode(link.text)) + 1
    # The old text's end stays, since a linker lets other strings share it.
    image[link.text_offset : link.text_offset + len(new)] = new
    struct.pack_into("<q", image, link.entry_offset, tag)
