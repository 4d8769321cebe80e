"""Named byte strings, as native/runtime/core/record.h reads and writes them."""

from __future__ import annotations

from collections.abc import Iterable

Field = tuple[str, bytes | str | int]


def with_length(data: bytes) -> bytes:
    return len(data).to_bytes(8, "little") + data


def _as_bytes(value: bytes | str | int) -> bytes:
    if isinstance(value, bytes):
        return value
    return (value if isinstance(value, str) else f"{value:d}").encode(errors="surrogateescape")


def encode(fields: Iterable[Field]) -> bytes:
    return b"".join(with_length(_as_bytes(part)) for pair in fields for part in pair)


class Record:
    def __init__(self, data: bytes) -> None:
        parts, position = [], 0
        while position < len(data):
            end = position + 8 + int.from_bytes(data[position : position + 8], "little")
            parts.append(data[position + 8 : end])
            position = end
        self.fields = list(zip(parts[::2], parts[1::2], strict=True))

    def values(self, name: str) -> list[bytes]:
        return [value for key, value in self.fields if key == name.encode()]

    def text(self, name: str) -> str:
        """The first value of that name, or nothing."""
        return b"".join(self.values(name)[:1]).decode(errors="surrogateescape")
