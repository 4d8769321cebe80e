"""The little of ELF that attaching a bundle to a finished object takes."""

from __future__ import annotations

import struct
from dataclasses import dataclass

MAGIC = b"\x7fELF"
_SECTION = struct.Struct("<IIQQQQI")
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
