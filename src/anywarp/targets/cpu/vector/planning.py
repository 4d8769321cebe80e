"""Chooses how many lanes a gang has, and how they form rows."""

from __future__ import annotations

from collections import Counter
from math import prod

from anywarp.ir.module import Function, Module
from anywarp.ir.types import F32, F64, power_of_two_at_least
from anywarp.ir.values import Instruction, Integer, Value
from anywarp.passes.base import the_kernel
from anywarp.passes.obstacles import needs_lock_step
from anywarp.passes.primitives import MOST_THREADS, PRINTF, SHARED_MEMORY, THREAD, WARP_SIZE
from anywarp.passes.specialize import BlockShape
from anywarp.passes.utilities import is_pure, lowest_bit
from anywarp.targets.cpu.processor import Processor
from anywarp.targets.cpu.vector.costs import Costs
from anywarp.targets.cpu.vector.layout import Layout

_MOST_ROWS = 8
# In instructions.
_SMALL_KERNEL, _LARGE_KERNEL = 400, 4000
# Beyond this share of the work, one thread at a time is faster than any gang.
_MOSTLY_SERIAL = 0.2


def _warp_layout(block: BlockShape | None) -> Layout:
    if block is None:
        return Layout(None, 2, WARP_SIZE // 2, packed=True)
    line = block[Layout(block).axes[0]]
    columns = WARP_SIZE if line == prod(block) else min(lowest_bit(line), WARP_SIZE)
    if columns * _MOST_ROWS < WARP_SIZE:
        return Layout(block, 1, WARP_SIZE, packed=True)
    return Layout(block, WARP_SIZE // columns, columns)


def _best_width(module: Module, block: BlockShape | None, processor: Processor) -> int:
    """Several registers a value hide latency, until they spill and slow the compiler down."""
    kernel, native = the_kernel(module), processor.vector_bytes // 4
    types = Counter(each.type for each in kernel.instructions())
    size = types.total() * (2 if types[F64] > types[F32] else 1)
    if size > _LARGE_KERNEL:
        return native
    costs = Costs(module, Layout(block).axes[0], native)
    may_be_serial = block and not costs.control.barriers
    if may_be_serial and costs.serial_share(processor.has("avx512dq")) > _MOSTLY_SERIAL:
        return 1
    if size > _SMALL_KERNEL:
        return 2 * native
    # More lanes also wait longer for the last to leave a divergent loop.
    room = 24 if costs.control.divergent_loops else processor.registers + 8
    return native * (8 if 8 * costs.pressure() <= room else 4)


def _longest_row(kernel: Function, native: int) -> int:
    """Threads that divide their index by 16 or 32 work in teams, and a row should be one team."""
    teams = [
        size
        for each in kernel.instructions()
        if (size := _team_size(each)) in (8, 16, 32) and _follows_thread(each.operands[0])
    ]
    return max(min(teams, default=MOST_THREADS), native // 2)


def _team_size(each: Instruction) -> int:
    if each.op not in ("lshr", "ashr", "and") or not isinstance(each.operands[1], Integer):
        return 0
    amount = each.operands[1].unsigned
    return max(amount + 1 & ~amount, lowest_bit(amount)) if each.op == "and" else 1 << amount % 64


def _follows_thread(value: Value) -> bool:
    if not isinstance(value, Instruction):
        return False
    if value.op in ("add", "or", "zext", "sext", "trunc"):
        return any(
            isinstance(v, Instruction) and v.callee_name == THREAD[0] for v in value.operands
        )
    return value.callee_name == THREAD[0]


def gains_by_sweeping(module: Module, layout: Layout) -> bool:
    """A block of many short lines reads too many streams for the prefetcher. If its threads only
    stream, each gang may as well go on through the blocks beside it."""
    kernel, block = the_kernel(module), layout.block
    if block is None or not 1 < block[0] <= layout.columns or layout.most_gangs == 1:
        return False
    calls = (each for each in kernel.instructions() if each.op == "call")
    if module.uses(SHARED_MEMORY) or not all(is_pure(module, each) for each in calls):
        return False
    costs = Costs(module, 0, layout.columns)
    return not costs.control.loops.all and costs.serial_share(multiplies_longs=True) == 0


def choose_layout(module: Module, block: BlockShape | None, processor: Processor) -> Layout:
    kernel = the_kernel(module)
    # A warp prints its lines together.
    if module.uses(PRINTF) or any(needs_lock_step(kernel, e) for e in kernel.instructions()):
        return _warp_layout(block)
    native = processor.vector_bytes // 4
    width = _best_width(module, block, processor)
    if block is None:
        return Layout(None, min(width // native, 2), native)
    line = block[Layout(block).axes[0]]
    columns = min(power_of_two_at_least(line), width, _longest_row(kernel, native))
    # Shorter rows leave fewer lanes idle at the end of a line.
    while columns > native and -line % columns * 4 > line:
        columns //= 2
    rows = -(-line // columns) * (prod(block) // line)
    return Layout(block, min(width // columns, power_of_two_at_least(rows), _MOST_ROWS), columns)
