"""What is known at the launch, and was not at build time, becomes constants."""

from __future__ import annotations

from dataclasses import dataclass

from anywarp.errors import AnywarpError
from anywarp.ir.builder import Builder, rewrite
from anywarp.ir.module import Module
from anywarp.ir.types import I32
from anywarp.ir.values import Instruction, Value, integer
from anywarp.passes.base import Pass
from anywarp.passes.primitives import BLOCK_SIZE, MOST_THREADS, THREAD, set_range

BlockShape = tuple[int, int, int]


def parse_block_shape(text: str) -> BlockShape:
    """Reads `256`, `16x16` or `8x8x4`."""
    parts = text.split("x")
    if len(parts) <= 3 and all(part.isdecimal() for part in parts):
        x, y, z = (*map(int, parts), 1, 1)[:3]
        if 1 <= x * y * z <= MOST_THREADS:
            return x, y, z
    raise AnywarpError(f"'{text}' is not a block shape of 1 to {MOST_THREADS} threads, like 16x16")


@dataclass(frozen=True)
class SpecializeBlock(Pass):
    name = "specialize-block"
    block: BlockShape | None = None

    def apply(self, module: Module) -> None:
        if self.block is None:
            return
        known = dict(zip(BLOCK_SIZE, self.block, strict=True))
        for primitive, size in zip(THREAD, self.block, strict=True):
            set_range(module, primitive, 0, size)
            if size == 1:
                known[primitive] = 0

        def fold(_: Builder, call: Instruction) -> Value | None:
            return integer(I32, known[call.callee_name]) if call.callee_name in known else None

        for function in module.definitions(*known):
            rewrite(module, function, fold)
