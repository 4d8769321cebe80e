"""What a kernel spends its time on, judged from its code before the gangs are chosen."""

from __future__ import annotations

from collections import Counter

from anywarp.ir.module import Module
from anywarp.ir.types import VOID
from anywarp.ir.values import ATOMIC_OPS, Block, Instruction, Value
from anywarp.passes.addresses import locate
from anywarp.passes.base import the_kernel
from anywarp.passes.divergence import Control
from anywarp.passes.primitives import THREAD
from anywarp.passes.shapes import UNIFORM, Shape, Shapes

# How often a loop is taken to go round.
_ROUNDS = 16
# These cost scalar code nothing, or fold into an address.
_FREE = ("phi", "getelementptr", "sext", "zext", "trunc", "bitcast", "freeze", "br", "ret")
_FIELDS_AT_ONCE = 4


class Costs:
    def __init__(self, module: Module, axis: int, columns: int) -> None:
        """`axis` is the one along which lanes lie."""
        kernel = the_kernel(module)
        given = dict.fromkeys(THREAD, UNIFORM) | {THREAD[axis]: Shape(1, alignment=columns)}
        self.control = Control(kernel)
        self.shapes = Shapes(module, kernel, self.control, 1, columns, given)
        self.weights = {b: _ROUNDS ** len(self.control.loops.nest(b)) for b in kernel.blocks}
        self.users = kernel.users()

    def scattered_share(self) -> float:
        """The part of the work that is accesses which lanes must make one at a time."""
        scattered = work = 0
        for block, weight in self.weights.items():
            places = Counter(
                (each.op, locate(each.address)[0])
                for each in block.instructions
                if each.op in ("load", "store", *ATOMIC_OPS)
                and self.shapes[each.address].stride is None
                and not self._is_private(each)
            )
            scattered += weight * sum(-(-count // _FIELDS_AT_ONCE) for count in places.values())
            work += weight * sum(each.op not in _FREE for each in block.instructions)
        return scattered / max(work, 1)

    def _is_private(self, access: Instruction) -> bool:
        root = locate(access.address)[0].root
        return isinstance(root, Instruction) and root.op == "alloca"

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
