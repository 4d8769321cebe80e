"""What a kernel spends its time on, judged from its code before the gangs are chosen."""

from __future__ import annotations

from collections import Counter

from anywarp.ir.module import Module
from anywarp.ir.types import CACHE_LINE, I64, VOID
from anywarp.ir.values import ATOMIC_OPS, Block, Instruction, Integer, Value
from anywarp.passes.addresses import locate
from anywarp.passes.base import the_kernel
from anywarp.passes.divergence import Control
from anywarp.passes.primitives import THREAD
from anywarp.passes.shapes import UNIFORM, Shape, Shapes
from anywarp.passes.utilities import is_private_origin

# How often a loop is taken to go round.
_ROUNDS = 16
# These cost scalar code nothing, or fold into an address.
_FREE = ("phi", "getelementptr", "sext", "zext", "trunc", "bitcast", "freeze", "br", "ret")
_FIELDS_AT_ONCE = 4
# Lanes this many bytes apart each need cache lines of their own.
_FAR = 2 * CACHE_LINE
# In scattered accesses: a 64-bit product made of three short ones, and a private access in
# nested loops that leave most lanes idle.
_LONG_PRODUCT, _DRIFTING = 2, 3


def _is_short(value: Value) -> bool:
    if isinstance(value, Integer):
        return abs(value.value) < 1 << 32
    return isinstance(value, Instruction) and value.op in ("sext", "zext", "lshr", "ashr", "and")


class Costs:
    def __init__(self, module: Module, axis: int, columns: int) -> None:
        """`axis` is the one along which lanes lie."""
        kernel = the_kernel(module)
        given = dict.fromkeys(THREAD, UNIFORM) | {THREAD[axis]: Shape(1, alignment=columns)}
        self.control = Control(kernel)
        self.shapes = Shapes(module, kernel, self.control, 1, columns, given)
        self.weights = {b: _ROUNDS ** len(self.control.loops.nest(b)) for b in kernel.blocks}
        self.users = kernel.users()

    def serial_share(self, multiplies_longs: bool) -> float:
        """The part of the work that lanes must do one at a time, or no faster than that."""
        serial = work = 0.0
        for block, chance in self._chances().items():
            weight = chance * self.weights[block]
            counted = [each for each in block.instructions if each.op not in _FREE]
            work += weight * len(counted)
            serial += weight * self._scattered_accesses(block)
            if not multiplies_longs:
                serial += weight * _LONG_PRODUCT * sum(map(self._is_long_product, counted))
        return serial / max(work, 1)

    def _chances(self) -> dict[Block, float]:
        """Of reaching each block in one round of its loop. A bounds check is taken to pass."""
        chances: dict[Block, float] = {}
        for level in (self.control.top, *self.control.levels.values()):
            chances.setdefault(level.start, 1.0)
            for node in level.order[1:]:
                is_sure = level.loop is None or level.is_certain(node)
                chances[node] = chances[level.dominators.parent[node]] * (1 if is_sure else 0.5)
        return chances

    def _scattered_accesses(self, block: Block) -> int:
        # A private array costs a gang more than one thread only where lanes drift apart.
        nest = self.control.loops.nest(block)[:2]
        drifts = len(self.control.divergent_loops.intersection(nest)) == 2
        private, places = 0, Counter[object]()
        for each in block.instructions:
            if each.op not in ("load", "store", *ATOMIC_OPS):
                continue
            place, stride = locate(each.address)[0], self.shapes[each.address].stride
            if is_private_origin(place.root):
                private += stride is None
            elif stride is None or abs(stride) > _FAR:
                places[each.op, place] += 1
        return _DRIFTING * drifts * private + sum(-(-n // _FIELDS_AT_ONCE) for n in places.values())

    def _is_long_product(self, each: Instruction) -> bool:
        if each.op != "mul" or each.type != I64 or self.shapes[each].stride is not None:
            return False
        return not all(map(_is_short, each.operands))

    def pressure(self) -> int:
        """The most vectors of 32-bit numbers that the hottest blocks need at once."""
        hottest = max(self.weights.values())
        return max(self._peak(block) for block, own in self.weights.items() if own == hottest)

    def _peak(self, block: Block) -> int:
        def size(value: Value) -> int:
            is_vector = value.type is not VOID and self.shapes[value].stride is None
            return -(-value.type.size // 4) if is_vector else 0

        inside = set(block.instructions)
        live: set[Value] = {
            value
            for each in block.instructions
            for value in (each, *each.operands)
            if (value not in inside and each.op != "phi")
            or any(user.op == "phi" or user not in inside for user in self.users[value])
            if isinstance(value, Instruction) and value.op != "phi"
        }
        held = peak = sum(map(size, live))
        for each in reversed(block.instructions[len(block.phis) :]):
            if each in live:
                live.remove(each)
                held -= size(each)
            for operand in set(each.operands) - live:
                live.add(operand)
                held += size(operand)
            peak = max(peak, held)
        return peak
