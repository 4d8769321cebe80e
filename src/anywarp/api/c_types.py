"""The C++ types of kernels' parameters and of variables, read from Clang's debug information."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np

# NumPy has no such type of its own.
BFLOAT16 = np.dtype([("bfloat16", "<u2")])
_KINDS = {"float": "f", "signed": "i", "unsigned": "u", "boolean": "b", "UTF": "u"}
_BY_NAME = {"__half": np.dtype("f2"), "__nv_bfloat16": BFLOAT16, "__bf16": BFLOAT16}
_FIELD = re.compile(r'(\w+): ("[^"]*"|[^,)]+)')


@dataclass(frozen=True)
class CType:
    spelling: str
    # None for void, and for a struct that is only declared.
    dtype: np.dtype[Any] | None = None
    alignment: int = 1
    is_const: bool = False
    pointee: CType | None = None


@cache
def leaves(dtype: np.dtype[Any]) -> tuple[tuple[int, str], ...]:
    """The numbers inside a type: each one's offset and kind. Field names do not matter."""
    if dtype == BFLOAT16 or dtype.name == "bfloat16":
        return ((0, "bfloat16"),)
    if dtype.subdtype or dtype.kind == "c":
        part = dtype.subdtype[0] if dtype.subdtype else np.empty(0, dtype).real.dtype
        members = [(part, at) for at in range(0, dtype.itemsize, max(part.itemsize, 1))]
    elif dtype.fields is not None:
        members = [(field[0], field[1]) for field in dtype.fields.values()]
    else:
        return ((0, dtype.str),)
    return tuple(sorted((at + more, kind) for part, at in members for more, kind in leaves(part)))


class DebugInfo:
    def __init__(self, metadata: Mapping[str, str]) -> None:
        self._metadata = metadata
        self._names = {
            (fields["scope"], int(fields["arg"])): fields.get("name", "")
            for key, text in metadata.items()
            if "DILocalVariable(" in text and "arg" in (fields := self._fields(key))
        }

    def _fields(self, key: str) -> dict[str, str]:
        return {name: value.strip('"') for name, value in _FIELD.findall(self._metadata[key])}

    def _list(self, key: str | None) -> list[str]:
        return re.findall(r"!\d+|null", self._metadata[key]) if key else []

    def parameters(self, subprogram: str) -> list[tuple[str, CType]]:
        types = self._list(self._fields(self._fields(subprogram)["type"])["types"])[1:]
        return [
            (self._names.get((subprogram, number), ""), self._type(key))
            for number, key in enumerate(types, 1)
        ]

    def variable(self, expression: str) -> CType:
        return self._type(self._fields(self._fields(expression)["var"])["type"])

    def _type(self, key: str | None, follows_pointers: bool = True) -> CType:
        if key in (None, "null"):
            return CType("void")
        assert key is not None
        fields = self._fields(key)
        tag, name = fields.get("tag", "").removeprefix("DW_TAG_"), fields.get("name", "")
        size = int(fields.get("size", 0)) // 8
        if name in _BY_NAME:
            return CType(name, _BY_NAME[name], 2)
        if "encoding" in fields:
            kind = _KINDS.get(fields["encoding"].split("_")[2], "V")
            return CType(name, np.dtype(f"{kind if size <= 8 else 'V'}{size}"), size)
        if tag in ("structure_type", "class_type", "union_type"):
            return self._record(name, size, fields)
        if tag in ("pointer_type", "reference_type"):
            target = self._type(fields.get("baseType"), False) if follows_pointers else None
            spelling = f"{target.spelling if target else 'void'}*"
            return CType(spelling, np.dtype("u8"), 8, pointee=target)
        if tag == "enumeration_type" and "baseType" not in fields:
            return CType(name, np.dtype(f"i{size}"), size)
        base = self._type(fields.get("baseType"), follows_pointers)
        if "DIFlagVector" in fields.get("flags", "") and base.dtype is not None:
            # One of three elements is as large as one of four.
            members = [(f"s{at:x}", base.dtype) for at in range(size // base.dtype.itemsize)]
            return CType(name, np.dtype(members), size)
        if tag == "array_type" and base.dtype is not None:
            counts = (
                self._fields(each).get("count", "0") for each in self._list(fields["elements"])
            )
            shape = tuple(max(int(count), 0) for count in counts)
            return replace(base, dtype=np.dtype((base.dtype, shape)), pointee=None)
        if tag == "const_type" and base.pointee is None:
            return replace(base, spelling=f"const {base.spelling}", is_const=True)
        return replace(base, spelling=name) if name and base.pointee is None else base

    def _record(self, name: str, size: int, fields: dict[str, str]) -> CType:
        if "FwdDecl" in fields.get("flags", ""):
            return CType(name)
        members: dict[str, tuple[np.dtype[Any], int]] = {}
        alignment = int(fields.get("align", 8)) // 8
        for member in map(self._fields, self._list(fields.get("elements"))):
            flags = member.get("flags", "")
            if (
                member.get("tag") not in ("DW_TAG_member", "DW_TAG_inheritance")
                or "Static" in flags
            ):
                continue
            if "BitField" in flags:
                return CType(name, np.dtype(f"V{size}"), alignment)
            type_, offset = self._type(member["baseType"], False), int(member.get("offset", 0)) // 8
            if type_.dtype is not None and leaves(type_.dtype):
                members[member.get("name") or f"_{len(members)}"] = type_.dtype, offset
                # A packed struct asks for no more than its offsets keep.
                if offset % type_.alignment == size % type_.alignment == 0:
                    alignment = max(alignment, type_.alignment)
        layout: Any = {
            "names": list(members),
            "formats": [dtype for dtype, _ in members.values()],
            "offsets": [offset for _, offset in members.values()],
            "itemsize": size,
        }
        return CType(name, np.dtype(layout), alignment)
