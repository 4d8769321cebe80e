"""What code for one Vortex device may count on. The runtime spells it like `lanes=32+atomics`."""

from __future__ import annotations

from dataclasses import dataclass

from anywarp.errors import AnywarpError

OPTIMISATIONS = ("uniformity", "lane-strides", "selects", "duplication", "regions", "warps")
_SIZES = {"lanes": (1, 2, 4, 8, 16, 32), "stack": range(1 << 10, (1 << 20) + 1, 16)}


@dataclass(frozen=True)
class Machine:
    lanes: int = 4
    # The bytes of each thread's stack.
    stack: int = 8 << 10
    atomics: bool = False
    omitted: frozenset[str] = frozenset()

    @classmethod
    def parse(cls, text: str) -> Machine:
        sizes, omitted, atomics = {}, set(), False
        for word in filter(None, text.split("+")):
            key, _, value = word.partition("=")
            if value.isdecimal() and int(value) in _SIZES.get(key, ()):
                sizes[key] = int(value)
            elif word.startswith("no-") and word[3:] in OPTIMISATIONS:
                omitted.add(word[3:])
            elif word == "atomics":
                atomics = True
            else:
                raise AnywarpError(
                    f"vortex does not know '{word}'; join with + any of lanes=N (a power of two up "
                    f"to 32), stack=BYTES, atomics, no-{', no-'.join(OPTIMISATIONS)}"
                )
        return cls(**sizes, atomics=atomics, omitted=frozenset(omitted))

    def uses(self, optimisation: str) -> bool:
        assert optimisation in OPTIMISATIONS
        return optimisation not in self.omitted
