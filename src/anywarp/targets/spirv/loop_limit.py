"""Lavapipe used to end a thread's loops after 65,535 rounds in all, and carry on as if they were
done. A loop that is left while it still wants to go round fails the launch instead."""

from __future__ import annotations

from dataclasses import dataclass

from anywarp.ir.builder import inserting
from anywarp.ir.cfg import Loops
from anywarp.ir.module import GLOBAL_SPACE, Module
from anywarp.ir.types import I32, I64, Pointer
from anywarp.ir.values import integer
from anywarp.passes.base import Pass, the_kernel
from anywarp.passes.launch_words import Header, read_launch
from anywarp.passes.mailbox import FAULT
from anywarp.passes.optimize import restore_ssa

_CUT_SHORT = 1


@dataclass(frozen=True)
class NoticeLoopLimit(Pass):
    """Needs `structurize` first."""

    name = "loop-limit"

    def apply(self, module: Module) -> None:
        kernel = the_kernel(module)
        if not (loops := Loops(kernel).all):
            return
        with inserting(module, kernel, kernel.entry, 0) as builder:
            unfinished = builder.variable(I32)
            builder.store(integer(I32, 0), unfinished)
        # Each round that asks for another counts one, and that other takes it back.
        for loop in loops:
            (latch,) = loop.latches
            with inserting(module, kernel, loop.header, len(loop.header.phis)) as builder:
                pending = builder.phi(I32)
            with inserting(module, kernel, latch, -1) as builder:
                wanted = builder.select(latch.terminator.operands[0], integer(I32, 1), 0)
                change = builder.binary("sub", wanted, pending)
                builder.store(builder.add(builder.load(I32, unfinished), change), unfinished)
            sources = [b for b in kernel.blocks if loop.header in b.successors]
            pending.set_incoming([(integer(I32, block is latch), block) for block in sources])
        (end,) = (block for block in kernel.blocks if not block.successors)
        builder.block, _ = end, end.instructions.pop()
        with builder.when(builder.compare("ne", builder.load(I32, unfinished), 0)):
            address = builder.add(read_launch(builder, Header.MAILBOX, I64), FAULT)
            fault = builder.cast("inttoptr", address, Pointer(GLOBAL_SPACE))
            builder.atomic("umax", fault, integer(I32, _CUT_SHORT))
        builder.ret()
        restore_ssa(module)
