"""Clang copies a float4 with memcpy, which LLVM's back end splits into 8-byte moves. A GPU reaches
its bandwidth only with 16-byte ones."""

from __future__ import annotations

from dataclasses import dataclass

from anywarp.ir.builder import DELETED, Builder, rewrite
from anywarp.ir.module import Module
from anywarp.ir.types import I32, Vector
from anywarp.ir.values import FALSE, Instruction, Integer, Value, integer
from anywarp.passes.base import Pass

_PIECE, _LARGEST = Vector(4, I32), 128


def _is_aligned(attributes: str) -> bool:
    words = attributes.split()
    return "align" in words and int(words[words.index("align") + 1]) >= _PIECE.size


def _widen(builder: Builder, call: Instruction) -> Value | None:
    copies = call.callee_name.startswith(("llvm.memcpy.", "llvm.memmove."))
    if not copies and not call.callee_name.startswith("llvm.memset."):
        return None
    to, source, size, is_volatile = call.operands
    attributes = (*call.site.argument_attributes, "", "")[: 1 + copies]
    if (
        not isinstance(size, Integer)
        or is_volatile != FALSE
        or not all(map(_is_aligned, attributes))
    ):
        return None
    if size.value % _PIECE.size or not 0 < size.value <= _LARGEST:
        return None
    offsets = range(0, size.value, _PIECE.size)
    pieces: list[Value]
    if copies:
        pieces = [builder.load(_PIECE, builder.offset(source, at), _PIECE.size) for at in offsets]
    elif isinstance(source, Integer):
        pieces = [integer(_PIECE, source.unsigned * 0x01010101)] * len(offsets)
    else:
        return None
    for at, piece in zip(offsets, pieces, strict=True):
        builder.store(piece, builder.offset(to, at), _PIECE.size)
    return DELETED


@dataclass(frozen=True)
class WidenCopies(Pass):
    name = "wide-copies"

    def apply(self, module: Module) -> None:
        for function in module.definitions("@llvm.mem"):
            rewrite(module, function, _widen)
