"""%laneid and its kin."""

from __future__ import annotations

from collections.abc import Callable

from anywarp.ir.builder import Builder
from anywarp.ir.types import I32, I64
from anywarp.passes import primitives
from anywarp.passes.ptx.terms import Term

_ROWS = {
    "tid": primitives.THREAD,
    "ntid": primitives.BLOCK_SIZE,
    "ctaid": primitives.BLOCK,
    "nctaid": primitives.GRID_SIZE,
}
_WORDS = {
    **{f"%{r}.{a}": row[i] for r, row in _ROWS.items() for i, a in enumerate(primitives.AXES)},
    "%laneid": primitives.LANE,
    "%smid": primitives.MULTIPROCESSOR,
    "%nsmid": primitives.MULTIPROCESSORS,
    "%dynamic_smem_size": primitives.DYNAMIC_SHARED_BYTES,
}
# The primitive, and how many of its low bits to drop.
_TIMERS = {
    "%clock": (primitives.CLOCK, 0),
    "%clock64": (primitives.CLOCK, 0),
    "%clock_hi": (primitives.CLOCK, 32),
    "%globaltimer": (primitives.NANOSECONDS, 0),
    "%globaltimer_lo": (primitives.NANOSECONDS, 0),
    "%globaltimer_hi": (primitives.NANOSECONDS, 32),
}
_FROM_LANE: dict[str, Callable[[Term], Term]] = {
    "%lanemask_eq": lambda lane: lane.like(1) << lane,
    "%lanemask_lt": lambda lane: ~(lane.like(-1) << lane),
    "%lanemask_le": lambda lane: ~(lane.like(-2) << lane),
    "%lanemask_gt": lambda lane: lane.like(-2) << lane,
    "%lanemask_ge": lambda lane: lane.like(-1) << lane,
    "%nwarpid": lambda lane: lane.like(64),
}


def special_register(builder: Builder, name: str) -> Term | None:
    def word(register: str) -> Term:
        return Term(builder, builder.call(_WORDS[register], I32))

    if name in _WORDS:
        return word(name)
    if name in _TIMERS:
        primitive, dropped = _TIMERS[name]
        return Term(builder, builder.call(primitive, I64)) >> dropped
    if name in _FROM_LANE:
        return _FROM_LANE[name](word("%laneid"))
    if name == "%warpid":
        row = word("%tid.z") * word("%ntid.y") + word("%tid.y")
        return (row * word("%ntid.x") + word("%tid.x")) >> 5
    return None
