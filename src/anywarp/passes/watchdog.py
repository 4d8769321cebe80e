"""Without NVIDIA's independent scheduling, a loop that waits for another thread may never end.

Whether it will cannot be told from the code: waiting for an earlier block works, and waiting for a
lane of the same warp does not. So such a loop counts its rounds, and fails the launch by name
where it would otherwise hang.
"""

from __future__ import annotations

from dataclasses import dataclass

from anywarp.errors import ELSEWHERE
from anywarp.ir.builder import Builder, inserting
from anywarp.ir.cfg import Loop, Loops
from anywarp.ir.debug_info import source_location
from anywarp.ir.module import Module
from anywarp.ir.types import I32, PTR, VOID
from anywarp.ir.values import Block, integer
from anywarp.passes.base import Pass, the_kernel
from anywarp.passes.launch_words import Header, read_launch
from anywarp.passes.mailbox import FAULT, GIVE_UP
from anywarp.passes.spin_loops import polling_access
from anywarp.passes.utilities import split_after

_ROUNDS_BETWEEN_LOOKS = 1 << 10


@dataclass(frozen=True)
class LimitWaiting(Pass):
    name = "watchdog"
    most_rounds: int = 1 << 26
    example: str = "one of its own warp or block"

    def apply(self, module: Module) -> None:
        loops = Loops(the_kernel(module))
        polls = {loop: polling_access(module, loops, loop) for loop in loops.all}
        # Innermost first, while each still has the blocks that the analysis found.
        for loop, poll in reversed(polls.items()):
            if poll:
                where = source_location(module, poll)
                self._limit(module, loop, f"{where}: " if where else "")

    def _limit(self, module: Module, loop: Loop, where: str) -> None:
        kernel, header = the_kernel(module), loop.header
        rounds = Builder(module, kernel, header).phi(I32)
        with inserting(module, kernel, header, len(header.phis)) as builder:
            following = builder.add(rounds, 1)
        assert isinstance(following, type(rounds))
        body = split_after(kernel, header, following, "watched")
        sources = [
            block for block in kernel.blocks for to in block.terminator.blocks if to is header
        ]
        inside = Loops(kernel).innermost[header].blocks
        rounds.set_incoming([(following if b in inside else integer(I32, 0), b) for b in sources])
        header.instructions.pop()
        builder.block, look, stop = header, Block("look"), Block("stop")
        is_due = builder.binary("and", following, _ROUNDS_BETWEEN_LOOKS - 1)
        builder.branch(builder.compare("eq", is_due, 0), look, body)
        builder.place(look)
        # Once one thread has failed, the others need not wait their turn.
        fault = builder.load(
            I32, builder.offset(read_launch(builder, Header.MAILBOX, PTR), FAULT), 4
        )
        fault.flags = ("volatile",)
        is_late = builder.compare("uge", following, self.most_rounds)
        builder.branch(builder.binary("or", is_late, builder.compare("ne", fault, 0)), stop, body)
        builder.place(stop)
        reason = (
            f"{where}a loop that waits for a thread which this device does not run meanwhile, "
            f"such as {self.example}, is not supported; {ELSEWHERE}"
        )
        builder.call(GIVE_UP, VOID, module.string(reason))
        builder.unreachable()
