"""What is known at a point in a kernel, so that only well-defined code is written there."""

from dataclasses import dataclass, replace
from enum import IntEnum


class Level(IntEnum):
    """Which live threads agree on a value, or reach a statement together."""

    BLOCK = 0
    WARP = 1
    MASK = 2  # The lanes in `Scope.mask`.
    LANE = 3


@dataclass(frozen=True)
class Scope:
    level: Level
    mask: str = "~0u"
    depth: int = 0
    # Loop counters, from 0 to below 64, with the level of each one's value.
    counters: tuple[tuple[str, Level], ...] = ()
    # Jumps out of enclosing constructs, each with the most divergence it may be taken under.
    exits: tuple[tuple[str, Level], ...] = ()
    # Shared arrays, of an element a thread, that nobody is writing.
    readable: tuple[str, ...] = ()
    # The `records.View`s that statements may use.
    views: tuple = ()

    def nested(self, level=Level.BLOCK, **changes):
        return replace(self, level=max(self.level, level), depth=self.depth + 1, **changes)

    def with_exits(self, *jumps, hiding=()):
        kept = [entry for entry in self.exits if entry[0] not in (*jumps, *hiding)]
        added = [(jump, self.level) for jump in jumps if self.level != Level.MASK]
        return replace(self, exits=(*kept, *added))

    def with_counter(self, name, level):
        return replace(self, counters=(*self.counters, (name, level)))
