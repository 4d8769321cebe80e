"""Passes that manage divergence or set threads aside need the whole kernel as one function.

Inlining gives them that, but for recursion. Here a call that is left becomes a jump, and the
caller's values go on a stack that is a private array, so that an overflow is noticed too.
"""

from __future__ import annotations

from dataclasses import dataclass, field

from anywarp.ir.builder import Builder, inserting
from anywarp.ir.module import Function, Module
from anywarp.ir.types import I8, I32, I64, VOID, Array
from anywarp.ir.values import FALSE, Block, Instruction, Value, integer
from anywarp.passes.base import Pass, the_kernel
from anywarp.passes.frames import Frame, KeptValues
from anywarp.passes.mailbox import GIVE_UP
from anywarp.passes.optimize import restore_ssa
from anywarp.passes.utilities import (
    demote,
    drop_hints,
    remove_unreachable_blocks,
    split_at_calls,
    take_slots,
    values_crossing_blocks,
)
from anywarp.symbols import demangle


@dataclass
class _Routine:
    """A function on its way into the kernel. A frame starts with the number of its call."""

    function: Function
    parameters: list[Instruction]
    result: Instruction | None
    entry: Block = field(default_factory=lambda: Block("enter"))
    layout: Frame = field(default_factory=lambda: Frame(I32.size))
    returns: dict[int, Block] = field(default_factory=dict)


@dataclass(frozen=True)
class _Call:
    callee: _Routine
    before: Block
    after: Block


class _Flattener:
    def __init__(self, module: Module, stack_bytes: int, advice: str) -> None:
        self.module, self.stack_bytes, self.advice = module, stack_bytes, advice
        self.kernel = kernel = the_kernel(module)
        own = Builder(module, kernel)
        self.stack, self.depth = own.variable(Array(stack_bytes, I8)), own.variable(I64)
        with inserting(module, kernel, kernel.entry, 2) as builder:
            builder.store(integer(I64, 0), self.depth)
        self.routines = {
            each.name: _Routine(
                each,
                [own.variable(argument.type) for argument in each.arguments],
                None if each.result is VOID else own.variable(each.result),
            )
            for each in module.definitions()
            if each is not kernel
        }

    def flatten(self) -> None:
        kernel, routines = self.kernel, self.routines.values()
        location = kernel.calls(*self.routines)[0].metadata.get("!dbg")
        for routine in routines:
            self._take_arguments(routine)
        calls = {each: self._cut(each) for each in self.module.definitions()}
        kept = {routine.function: self._keep_values(routine, calls) for routine in routines}
        demote(self.module, kernel, values_crossing_blocks(kernel, kernel.blocks))
        self.stack.align = max(each.layout.alignment for each in routines)
        for routine in routines:
            routine.layout.take(0, self.stack.align)
        for call in calls[kernel]:
            self._link(kernel, call, 0, Block("returned"))
        for routine in routines:
            for call, landing in zip(calls[routine.function], kept[routine.function], strict=True):
                self._link(routine.function, call, routine.layout.size, landing)
        for routine in routines:
            self._merge(routine, location)

    def _frame(self, builder: Builder) -> Value:
        return builder.offset(self.stack, builder.load(I64, self.depth))

    def _take_arguments(self, routine: _Routine) -> None:
        function, layout = routine.function, routine.layout
        drop_hints(function)
        remove_unreachable_blocks(function)
        arrays = take_slots(function)
        with inserting(self.module, function, function.entry, 0) as builder:
            frame = self._frame(builder)
            values: dict[Value, Value] = {
                each: builder.offset(frame, layout.take_for(each)) for each in arrays
            }
            for argument, slot in zip(function.arguments, routine.parameters, strict=True):
                values[argument] = given = builder.load(argument.type, slot)
                if argument.by_value:
                    size = argument.by_value.size
                    values[argument] = builder.offset(frame, layout.take(size, argument.alignment))
                    copied = (values[argument], given, integer(I64, size), FALSE)
                    builder.call("llvm.memcpy.p0.p0.i64", VOID, *copied)
        function.replace_uses(values)

    def _cut(self, function: Function) -> list[_Call]:
        calls, results = [], dict[Value, Value]()
        for before, call, after in split_at_calls(function, self.routines, "called"):
            callee = self.routines[call.callee_name]
            with inserting(self.module, function, before, -1) as builder:
                for operand, slot in zip(call.operands, callee.parameters, strict=True):
                    builder.store(operand, slot)
            if callee.result:
                with inserting(self.module, function, after, 0) as builder:
                    results[call] = builder.load(call.type, callee.result)
            calls.append(_Call(callee, before, after))
        function.replace_uses(results)
        return calls

    def _keep_values(self, routine: _Routine, calls: dict[Function, list[_Call]]) -> list[Block]:
        """Saves what is live across each call. Returns the code that restores it."""
        function, landings = routine.function, []
        edges = {call.before: call.after for call in calls[function]}
        kept = KeptValues(self.module, function, routine.layout, edges)
        for call in calls[function]:
            with inserting(self.module, function, call.before, -1) as builder:
                kept.save(builder, self._frame(builder), call.before)
            builder = Builder(self.module, function, Block("returned"))
            kept.restore(builder, self._frame(builder), call.after)
            landings.append(builder.block)
        return landings

    def _link(self, caller: Function, call: _Call, frame_bytes: int, landing: Block) -> None:
        builder, callee = Builder(self.module, caller, call.before), call.callee
        call.before.instructions.pop()
        builder.store(builder.add(builder.load(I64, self.depth), frame_bytes), self.depth)
        builder.jump(callee.entry)
        callee.returns[len(callee.returns)] = landing
        restoring, landing.instructions = landing.instructions, []
        builder.place(landing)
        builder.store(builder.add(builder.load(I64, self.depth), -frame_bytes), self.depth)
        landing.instructions += restoring
        builder.jump(call.after)
        if not callee.entry.instructions:
            Builder(self.module, caller, callee.entry).phi(I32)
        number = callee.entry.instructions[0]
        number.set_incoming([*number.incoming(), (integer(I32, len(number.blocks)), call.before)])

    def _merge(self, routine: _Routine, location: str | None) -> None:
        function, kernel = routine.function, self.kernel
        builder, first = Builder(self.module, function), function.entry
        leave, fits, overflow = Block("leave"), Block("fits"), Block("overflow")
        for block in function.blocks:
            if block.terminator.op == "ret":
                builder.block, given = block, block.instructions.pop().operands
                if routine.result:
                    builder.store(given[0], routine.result)
                builder.jump(leave)
        builder.place(leave)
        builder.switch(builder.load(I32, self._frame(builder)), routine.returns[0], routine.returns)
        builder.place(routine.entry)
        end = builder.add(builder.load(I64, self.depth), routine.layout.size)
        builder.branch(builder.compare("ule", end, self.stack_bytes), fits, overflow)
        builder.place(overflow)
        reason = (
            f"a stack overflow: the recursion in {demangle(function.name)} needs more than the "
            f"{self.stack_bytes} bytes set aside for it{self.advice}"
        )
        builder.call(GIVE_UP, VOID, self.module.string(reason))
        builder.unreachable()
        builder.place(fits)
        builder.store(routine.entry.instructions[0], self._frame(builder))
        builder.jump(first)
        kernel.entry.instructions[:0] = take_slots(function)
        for each in function.instructions():
            each.metadata = {"!dbg": location} if location else {}
        kernel.blocks += function.blocks
        del self.module.functions[function.name]


@dataclass(frozen=True)
class FlattenRecursion(Pass):
    """Needs `mailbox` afterwards."""

    name = "recursion"
    stack_bytes: int = 4096
    # Ends the message about an overflow.
    advice: str = ""

    def apply(self, module: Module) -> None:
        if len(module.definitions()) > 1:
            _Flattener(module, self.stack_bytes, self.advice).flatten()
            restore_ssa(module)
