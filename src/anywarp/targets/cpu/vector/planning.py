"""Chooses how many lanes a gang has, and how they form rows."""

from __future__ import annotations

from math import prod

from anywarp.ir.module import Module
from anywarp.ir.types import power_of_two_at_least
from anywarp.passes.base import the_kernel
from anywarp.passes.primitives import PRINTF, WARP_SIZE
from anywarp.passes.specialize import BlockShape
from anywarp.passes.utilities import lowest_bit
from anywarp.targets.cpu.processor import Processor
from anywarp.targets.cpu.vector.layout import Layout
from anywarp.targets.cpu.vector.obstacles import needs_lock_step

_MOST_ROWS = 8


def _warp_layout(block: BlockShape | None) -> Layout:
    if block is None:
        return Layout(None, 2, WARP_SIZE // 2, packed=True)
    line = block[Layout(block).axes[0]]
    columns = WARP_SIZE if line == prod(block) else min(lowest_bit(line), WARP_SIZE)
    if columns * _MOST_ROWS < WARP_SIZE:
        return Layout(block, 1, WARP_SIZE, packed=True)
    return Layout(block, WARP_SIZE // columns, columns)


def choose_layout(module: Module, block: BlockShape | None, processor: Processor) -> Layout:
    kernel = the_kernel(module)
    # A warp prints its lines together.
    if module.uses(PRINTF) or any(needs_lock_step(kernel, e) for e in kernel.instructions()):
        return _warp_layout(block)
    native = processor.vector_bytes // 4
    if block is None:
        return Layout(None, 2, native)
    width = 4 * native
    line = block[Layout(block).axes[0]]
    columns = min(power_of_two_at_least(line), width)
    while columns > native and -line % columns * 4 > line:
        columns //= 2
    rows = -(-line // columns) * (prod(block) // line)
    return Layout(block, min(width // columns, power_of_two_at_least(rows), _MOST_ROWS), columns)
