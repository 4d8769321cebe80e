"""The bundle: one source file's device code, as executables hold it. See docs/formats.md."""

from __future__ import annotations

import hashlib
import struct
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from anywarp.errors import AnywarpError

MAGIC = b"ANYWARP\0"
VERSION = 1
_RELOCATABLE, _MANAGED = 1, 2
_HEADER = struct.Struct("<8sIIQ16sI")
HEADER_BYTES = _HEADER.size + 4


@dataclass(frozen=True)
class Bundle:
    bitcode: bytes
    relocatable: bool = False
    has_managed_variables: bool = False

    @cached_property
    def identity(self) -> bytes:
        return hashlib.blake2b(self.bitcode, digest_size=16).digest()

    def encode(self) -> bytes:
        flags = _RELOCATABLE * self.relocatable | _MANAGED * self.has_managed_variables
        header = _HEADER.pack(
            MAGIC, VERSION, flags, len(self.bitcode), self.identity, zlib.crc32(self.bitcode)
        )
        return header + struct.pack("<I", zlib.crc32(header)) + self.bitcode

    def as_text(self) -> bytes:
        """What stands for PTX, which programs expect to keep in a string."""
        return f"// anywarp bundle {self.encode().hex()}\n".encode()

    @classmethod
    def decode(cls, data: bytes) -> Bundle:
        """Reads the bundle at the start of `data`."""
        header, stated = data[: _HEADER.size], data[_HEADER.size : HEADER_BYTES]
        if not header.startswith(MAGIC) or stated != struct.pack("<I", zlib.crc32(header)):
            raise AnywarpError("the device code is damaged, or anywarp did not compile it")
        _, version, flags, length, _, checksum = _HEADER.unpack(header)
        if version > VERSION:
            raise AnywarpError(
                f"the device code is from a newer anywarp (bundle format {version}); upgrade it"
            )
        bitcode = data[HEADER_BYTES : HEADER_BYTES + length]
        if zlib.crc32(bitcode) != checksum:
            raise AnywarpError("the device code is damaged (its checksum is wrong)")
        return cls(bitcode, bool(flags & _RELOCATABLE), bool(flags & _MANAGED))


def bundles_in(section: bytes) -> Iterator[Bundle]:
    """The bundles that a linker has put one after another, with zeros to align them."""
    while section := section.lstrip(b"\0"):
        bundle = Bundle.decode(section)
        yield bundle
        section = section[HEADER_BYTES + len(bundle.bitcode) :]
