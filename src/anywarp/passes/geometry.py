"""Sizes come from the launch's words, and lanes from the thread's index.

Where warps are the driver's own sub-groups, the block is launched as one row, since drivers form
sub-groups along x alone. The primitive for x then gives the place in that row.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import reduce

from anywarp.ir.builder import Builder, rewrite
from anywarp.ir.module import Module
from anywarp.ir.types import I16, I32
from anywarp.ir.values import Instruction, Value, integer
from anywarp.passes.base import Pass, record_fact, the_kernel
from anywarp.passes.launch_words import Header, read_launch
from anywarp.passes.primitives import (
    BLOCK,
    BLOCK_SIZE,
    DYNAMIC_SHARED_BYTES,
    GRID_SIZE,
    LANE,
    THREAD,
    WARP_SIZE,
)
from anywarp.passes.specialize import BlockShape
from anywarp.passes.utilities import remove_dead_code


def _size(builder: Builder, block: BlockShape | None, axis: int) -> Value:
    return integer(I32, block[axis]) if block else builder.call(BLOCK_SIZE[axis], I32)


def block_threads(builder: Builder, block: BlockShape | None) -> Value:
    return reduce(builder.mul, (_size(builder, block, axis) for axis in range(3)))


def linear_thread(builder: Builder, block: BlockShape | None) -> Value:
    total: Value = integer(I32, 0)
    for axis in (2, 1, 0):
        if not block or block[axis] > 1:
            scaled = builder.mul(total, _size(builder, block, axis))
            total = builder.add(builder.call(THREAD[axis], I32), scaled)
    return total


def never(builder: Builder) -> Value:
    """False, though a driver cannot know that no grid is 2**31 blocks wide."""
    return builder.compare("slt", builder.call(GRID_SIZE[0], I32), 0)


@dataclass(frozen=True)
class ReadGeometry(Pass):
    name = "geometry"
    block: BlockShape | None = None
    as_row: bool = False
    # Whether the driver may be unable to start a wide grid at once.
    splits_grids: bool = False

    def apply(self, module: Module) -> None:
        kernel = the_kernel(module)
        record_fact(kernel, "as_row", self.as_row)
        rewrite(module, kernel, self._indices)
        rewrite(module, kernel, read_sizes)
        remove_dead_code(module, kernel)

    def _indices(self, builder: Builder, call: Instruction) -> Value | None:
        name, block = call.callee_name, self.block
        if name == LANE:
            thread = builder.call(THREAD[0], I32) if self.as_row else linear_thread(builder, block)
            return builder.binary("and", thread, WARP_SIZE - 1)
        if name == BLOCK[0] and self.splits_grids:
            return builder.add(
                builder.emit(call.copy()), read_launch(builder, Header.FIRST_BLOCK, I32)
            )
        if name not in THREAD or not self.as_row or (block and block[1:] == (1, 1)):
            return None
        axis, index = THREAD.index(name), builder.call(THREAD[0], I32)
        row: Value = index
        for faster in range(axis):
            row = builder.binary("udiv", row, _size(builder, block, faster))
        return builder.binary("urem", row, _size(builder, block, axis))


def read_sizes(builder: Builder, call: Instruction) -> Value | None:
    name = call.callee_name
    if name in GRID_SIZE:
        return read_launch(builder, Header.GRID_SIZE + I32.size * GRID_SIZE.index(name), I32)
    if name in BLOCK_SIZE:
        offset = Header.BLOCK_SIZE + I16.size * BLOCK_SIZE.index(name)
        return builder.resize(read_launch(builder, offset, I16), I32)
    if name == DYNAMIC_SHARED_BYTES:
        return builder.resize(read_launch(builder, Header.DYNAMIC_SHARED_BYTES, I16), I32)
    return None
