"""In `for (i = threadIdx.x; i < n; i += blockDim.x)`, a known `n` often gives every thread the same
number of trips. LLVM cannot see that, so such a loop gets a counter of its own: then it can be
unrolled whole, and its threads are known to stay together."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass

from anywarp.ir.builder import inserting
from anywarp.ir.cfg import Loop, Loops
from anywarp.ir.module import Function, Module
from anywarp.ir.types import I32, Int
from anywarp.ir.values import Instruction, Integer, Value, integer
from anywarp.passes.base import Pass, the_kernel
from anywarp.passes.optimize import Optimize
from anywarp.passes.primitives import THREAD_CONSTANTS
from anywarp.passes.shapes import operation_of

# Numbers below this neither wrap in 32 bits nor differ as signed and unsigned.
_SMALL, _DEEPEST = 1 << 29, 8
_MONOTONIC: dict[str, Callable[[int, int], int]] = {
    "add": int.__add__,
    "mul": int.__mul__,
    "shl": lambda value, by: value << min(by, 32),
}


def _bounds(module: Module, value: Value, depth: int = 0) -> tuple[int, int] | None:
    """The least and greatest that a small number, made of a thread's indices, can be."""
    found = None
    if not isinstance(value.type, Int) or value.type.bits < 32 or depth > _DEEPEST:
        return None
    if isinstance(value, Integer):
        found = value.value, value.value
    elif isinstance(value, Instruction) and value.callee_name in THREAD_CONSTANTS:
        attributes = " ".join(module.functions[value.callee_name].result_attributes)
        if stated := re.search(r"range\(i32 (\d+), (\d+)\)", attributes):
            found = int(stated[1]), int(stated[2]) - 1
    elif isinstance(value, Instruction) and value.op != "phi":
        operands = [_bounds(module, each, depth + 1) for each in value.operands]
        found = _combined(operation_of(value), operands)
    return found if found and 0 <= found[0] <= found[1] < _SMALL else None


def _combined(op: str, operands: list[tuple[int, int] | None]) -> tuple[int, int] | None:
    if op in ("zext", "sext", "trunc"):
        return operands[0]
    if len(operands) != 2 or not operands[1]:
        return None
    left, (low, high) = operands[0], operands[1]
    if op in ("and", "urem"):
        return 0, min(high - (op == "urem"), left[1] if left else _SMALL)
    if left and op in _MONOTONIC:
        return _MONOTONIC[op](left[0], low), _MONOTONIC[op](left[1], high)
    if left and op == "lshr":
        return left[0] >> high, left[1] >> low
    return None


def _common_trips(module: Module, loop: Loop) -> int | None:
    """How often every thread reaches the latch, unless it leaves by another way."""
    latch = loop.latches[0]
    branch = latch.terminator
    if len(loop.latches) > 1 or branch.op != "br" or len(latch.successors) != 2:
        return None
    test, stays = branch.operands[0], branch.blocks[0] is loop.header
    if not isinstance(test, Instruction) or test.op != "icmp":
        return None
    (tested, limit), bound = test.operands, _bounds(module, test.operands[1])
    if not bound or not isinstance(limit, Integer):
        return None
    if test.predicate not in (("ult", "slt") if stays else ("ugt", "sgt")):
        return None
    for phi in loop.header.phis:
        following = phi.value_from(latch)
        if len(phi.operands) != 2 or tested not in (phi, following):
            continue
        if not isinstance(following, Instruction) or following.op != "add":
            continue
        (start,) = (value for value, source in phi.incoming() if source is not latch)
        starts, step = _bounds(module, start), following.operands[1]
        if following.operands[0] is not phi or not isinstance(step, Integer):
            continue
        if starts and starts[0] < starts[1] and 0 < step.value < _SMALL:
            end = limit.value + (not stays) - (step.value if tested is following else 0)
            most, fewest = (1 + max(0, -((first - end) // step.value)) for first in starts)
            return most if most == fewest else None
    return None


def _count(module: Module, kernel: Function, loop: Loop, trips: int) -> None:
    latch, header, counter = loop.latches[0], loop.header, Instruction("phi", I32)
    branch = latch.terminator
    with inserting(module, kernel, latch, -1) as builder:
        done = builder.add(counter, 1)
        predicate = "ne" if branch.blocks[0] is header else "eq"
        branch.operands[0] = builder.compare(predicate, done, trips)
    sources = header.phis[0].blocks
    counter.set_incoming([(done if each is latch else integer(I32, 0), each) for each in sources])
    header.instructions.insert(0, counter)


@dataclass(frozen=True)
class CountTrips(Pass):
    """Follows `optimize`, and repeats it if there is anything to gain."""

    name = "count-trips"

    def apply(self, module: Module) -> None:
        kernel = the_kernel(module)
        counted = {loop: n for loop in Loops(kernel).all if (n := _common_trips(module, loop))}
        for loop, trips in counted.items():
            _count(module, kernel, loop, trips)
        if counted:
            Optimize().apply(module)
