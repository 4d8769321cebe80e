"""The operations that each target must give a meaning, and what the passes may assume of them.

Clang declares every device function as convergent and free to touch any memory. Until the true
attributes are restored, LLVM could not even merge two reads of threadIdx.x.
"""

from __future__ import annotations

from dataclasses import dataclass

from anywarp.ir.builder import Builder, rewrite
from anywarp.ir.module import Module
from anywarp.ir.types import I32, VOID
from anywarp.ir.values import Instruction, Integer, Value
from anywarp.passes.base import Pass

PREFIX = "__anywarp_"
AXES = "xyz"
WARP_SIZE, MOST_THREADS = 32, 1024


def _per_axis(stem: str) -> tuple[str, ...]:
    return tuple(f"{PREFIX}{stem}_{axis}" for axis in AXES)


THREAD, BLOCK = _per_axis("thread"), _per_axis("block")
BLOCK_SIZE, GRID_SIZE = _per_axis("block_size"), _per_axis("grid_size")
LANE = PREFIX + "lane"
BARRIER, BARRIER_COUNT = PREFIX + "barrier", PREFIX + "barrier_count"
ACTIVE_MASK, SYNC_WARP = PREFIX + "active_mask", PREFIX + "sync_warp"
BALLOT, READ_LANE = PREFIX + "ballot", PREFIX + "read_lane"
PRINTF, BAD_CALL = PREFIX + "printf", PREFIX + "bad_call"
VARIABLE, SHARED_MEMORY = PREFIX + "variable", PREFIX + "shared_memory"
SCRATCH = PREFIX + "scratch"
CLOCK, GRID_COUNTER = PREFIX + "clock", PREFIX + "grid_counter"
NANOSECONDS, DYNAMIC_SHARED_BYTES = PREFIX + "nanoseconds", PREFIX + "dynamic_shared_bytes"
MULTIPROCESSOR, MULTIPROCESSORS = PREFIX + "multiprocessor", PREFIX + "multiprocessors"
# Eight bytes of what a launch passes, by their offset; see launch_words.py.
LAUNCH_WORD = PREFIX + "launch_word"
# The lanes of a warp that run this do so together.
IN_STEP = PREFIX + "in_step"
# Returns its 64-bit argument, of which all lanes that run it together have the same.
UNIFORM_VALUE = PREFIX + "uniform"
# A gang is the threads that share a vector. Its lanes form rows; a column is a place in a row.
GANG, ROW, COLUMN = PREFIX + "gang", PREFIX + "row", PREFIX + "column"

BARRIERS = frozenset({BARRIER, BARRIER_COUNT})
CLOCKS = frozenset({CLOCK, NANOSECONDS})
FENCES = frozenset(f"{PREFIX}fence_{scope}" for scope in ("block", "device", "system"))
MASKED_WARP_OPERATIONS = frozenset({SYNC_WARP, BALLOT, READ_LANE})
WARP_OPERATIONS = MASKED_WARP_OPERATIONS | {ACTIVE_MASK}
FAILURES = frozenset({PREFIX + "trap", PREFIX + "assert_failed", BAD_CALL})
SPACE_TESTS = frozenset({PREFIX + "is_shared", PREFIX + "is_private"})
BLOCK_CONSTANTS = frozenset(
    {*BLOCK, *BLOCK_SIZE, *GRID_SIZE, VARIABLE, SHARED_MEMORY, SCRATCH, GRID_COUNTER}
    | {DYNAMIC_SHARED_BYTES, MULTIPROCESSOR, MULTIPROCESSORS, LAUNCH_WORD}
)
THREAD_CONSTANTS = frozenset({*THREAD, LANE, GANG, ROW, COLUMN})

_PURE = ["nounwind", "willreturn", "nosync", "speculatable", "memory(none)"]
_EXCHANGE = ["nounwind", "convergent", "nocallback", "memory(inaccessiblemem: readwrite)"]
_ATTRIBUTES = {
    **dict.fromkeys(BLOCK_CONSTANTS | THREAD_CONSTANTS | SPACE_TESTS, _PURE),
    **dict.fromkeys((ACTIVE_MASK, BALLOT, READ_LANE), _EXCHANGE),
    **dict.fromkeys((*BARRIERS, SYNC_WARP), ["nounwind", "convergent"]),  # noqa: RUF024
    UNIFORM_VALUE: ["nounwind", "willreturn", "convergent", "memory(none)"],
    **dict.fromkeys(FAILURES, ["nounwind", "noreturn", "cold"]),  # noqa: RUF024
}
_RANGES = {
    **dict.fromkeys(THREAD, (0, MOST_THREADS)),
    **dict.fromkeys(BLOCK_SIZE, (1, MOST_THREADS + 1)),
    **dict.fromkeys(BLOCK[1:], (0, 65535)),
    **dict.fromkeys(GRID_SIZE[1:], (1, 65536)),
    BLOCK[0]: (0, 2**31 - 1),
    GRID_SIZE[0]: (1, -(2**31)),
    LANE: (0, WARP_SIZE),
}
_NVVM_REGISTERS = {
    f"llvm.nvvm.read.ptx.sreg.{register}.{axis}": primitive
    for register, row in (
        ("tid", THREAD),
        ("ctaid", BLOCK),
        ("ntid", BLOCK_SIZE),
        ("nctaid", GRID_SIZE),
    )
    for axis, primitive in zip(AXES, row, strict=True)
} | {"llvm.nvvm.read.ptx.sreg.laneid": LANE}
_NVVM_BARRIER = "llvm.nvvm.barrier.cta.sync.aligned.all"


def set_range(module: Module, primitive: str, low: int, high: int) -> None:
    if primitive in module.functions:
        module.functions[primitive].result_attributes = ("noundef", f"range(i32 {low}, {high})")


def _translate(builder: Builder, call: Instruction) -> Value | None:
    name = call.callee_name
    if name in _NVVM_REGISTERS:
        return builder.call(_NVVM_REGISTERS[name], I32)
    if name == _NVVM_BARRIER and call.operands[0] == Integer(I32, 0):
        return builder.call(BARRIER, VOID)
    if name == "vprintf":
        return builder.call(PRINTF, I32, *call.operands)
    if name in ("llvm.trap", "llvm.debugtrap"):
        return builder.call(PREFIX + "trap", VOID)
    return None


@dataclass(frozen=True)
class DeclarePrimitives(Pass):
    """Turns Clang's own built-ins into primitives, and gives all of them their attributes."""

    name = "primitives"

    def apply(self, module: Module) -> None:
        for function in module.definitions("@llvm.nvvm.", "@vprintf(", "trap("):
            rewrite(module, function, _translate)
        for name, attributes in _ATTRIBUTES.items():
            if name in module.functions and not module.functions[name].is_defined:
                module.functions[name].attributes = list(attributes)
        for name, (low, high) in _RANGES.items():
            set_range(module, name, low, high)
