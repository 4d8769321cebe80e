"""Small edits and questions that several passes share."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Mapping

from anywarp.ir.builder import Builder, inserting
from anywarp.ir.cfg import reachable
from anywarp.ir.module import SHARED_SPACE, Function, Module, symbols_in
from anywarp.ir.types import PTR, VOID, Pointer
from anywarp.ir.values import (
    ATOMIC_OPS,
    PURE_OPS,
    Aggregate,
    Argument,
    Block,
    Constant,
    Expression,
    Instruction,
    Symbol,
    Value,
    undefined,
)
from anywarp.passes.intrinsics import is_elementwise
from anywarp.passes.primitives import BLOCK_CONSTANTS, SHARED_MEMORY, THREAD_CONSTANTS, VARIABLE

HINT_INTRINSICS = (
    *("llvm.lifetime.", "llvm.assume", "llvm.experimental.noalias", "llvm.invariant."),
    *("llvm.prefetch", "llvm.donothing", "llvm.sideeffect"),
)


def replace_symbols(module: Module, function: Function, values: Mapping[str, Value]) -> None:
    """Replaces the addresses of variables by generic pointers that dominate the whole function.

    A constant that is built from such an address becomes instructions.
    """

    def is_replaced(constant: Value) -> bool:
        return any(symbol.name in values for symbol in symbols_in(constant))

    _spell_out(module, function, values, is_replaced)


def expand_expressions(module: Module, function: Function) -> None:
    """Turns every constant expression into instructions."""

    def holds_one(constant: Value) -> bool:
        parts = constant.elements if isinstance(constant, Aggregate) else ()
        return isinstance(constant, Expression) or any(map(holds_one, parts))

    _spell_out(module, function, {}, holds_one)


def _spell_out(
    module: Module, function: Function, values: Mapping[str, Value], wanted: Callable[[Value], bool]
) -> None:
    def build(builder: Builder, value: Value) -> Value:
        if not wanted(value):
            return value
        if isinstance(value, Symbol):
            return values[value.name]
        if isinstance(value, Aggregate):
            return builder.assemble(value.type, [build(builder, each) for each in value.elements])
        assert isinstance(value, Expression)
        operands = [build(builder, each) for each in value.operands]
        if value.op == "addrspacecast":
            return operands[0]
        type_ = PTR if isinstance(value.type, Pointer) else value.type
        return builder.emit(Instruction(value.op, type_, operands, element=value.element))

    for block in function.blocks:
        for user in list(block.instructions):
            for index, operand in enumerate(user.operands):
                if isinstance(operand, Constant) and wanted(operand):
                    source = user.blocks[index] if user.op == "phi" else block
                    if user.op == "phi" and user.blocks.index(source) < index:
                        user.operands[index] = user.value_from(source)
                        continue
                    at = -1 if user.op == "phi" else block.instructions.index(user)
                    with inserting(module, function, source, at) as builder:
                        user.operands[index] = build(builder, operand)


def lowest_bit(number: int) -> int:
    """The largest power of two that divides a number; for zero, one that dwarfs any other."""
    return number & -number or 1 << 62


def alignment_at(alignment: int, offset: int) -> int:
    return min(alignment, lowest_bit(offset))


def origins(pointer: Value) -> set[Value]:
    """The values that a pointer is an offset from."""
    found, seen, pending = set(), set(), [pointer]
    while pending:
        value = pending.pop()
        if value in seen:
            continue
        seen.add(value)
        op = value.op if isinstance(value, Instruction | Expression) else ""
        operands = value.operands if isinstance(value, Instruction | Expression) else ()
        if op in ("getelementptr", "addrspacecast", "freeze"):
            pending.append(operands[0])
        elif op in ("phi", "select"):
            pending += operands[op == "select" :]
        else:
            found.add(value)
    return found


def is_shared_origin(origin: Value) -> bool:
    if isinstance(origin, Instruction):
        return origin.callee_name == SHARED_MEMORY
    return isinstance(origin, Symbol) and origin.type == Pointer(SHARED_SPACE)


def may_be_shared(function: Function, pointer: Value) -> bool:
    def comes_from_host(origin: Value) -> bool:
        if isinstance(origin, Instruction) and origin.op == "load":
            sources = origins(origin.address)
            return all(isinstance(each, Argument) and each.by_value for each in sources)
        return isinstance(origin, Argument)

    def is_elsewhere(origin: Value) -> bool:
        if isinstance(origin, Instruction) and (
            origin.op == "alloca" or origin.callee_name == VARIABLE
        ):
            return True
        if isinstance(origin, Constant):
            return not is_shared_origin(origin)
        return function.is_kernel and comes_from_host(origin)

    return not all(map(is_elsewhere, origins(pointer)))


def is_private_origin(origin: Value) -> bool:
    return isinstance(origin, Instruction) and origin.op == "alloca"


def is_lock_step_access(function: Function, instruction: Instruction) -> bool:
    """Old code relies on a warp moving in step through volatile memory, shared or global."""
    return (
        instruction.op in ("load", "store")
        and "volatile" in instruction.flags
        and not all(map(is_private_origin, origins(instruction.address)))
    )


def is_pure(module: Module, instruction: Instruction) -> bool:
    """Whether its result depends on its operands (and the thread) alone, and it has no effect."""
    if instruction.op != "call":
        return instruction.op in PURE_OPS
    name = instruction.callee_name
    if name in BLOCK_CONSTANTS or name in THREAD_CONSTANTS or is_elementwise(name):
        return True
    callee = module.functions.get(name)
    return callee is not None and name.startswith("llvm.") and "memory(none)" in callee.attributes


def has_effect(module: Module, instruction: Instruction) -> bool:
    if instruction.op == "load":
        return bool(instruction.flags)
    if instruction.op == "call":
        return not is_pure(module, instruction)
    return instruction.type is VOID or instruction.op in ATOMIC_OPS


def remove_dead_code(module: Module, function: Function) -> None:
    live = {each for each in function.instructions() if has_effect(module, each)}
    pending = list(live)
    while pending:
        user = pending.pop()
        for operand in (*user.operands, user.callee):
            if isinstance(operand, Instruction) and operand not in live:
                live.add(operand)
                pending.append(operand)
    for block in function.blocks:
        block.instructions = [each for each in block.instructions if each in live]


def drop_hints(function: Function) -> None:
    for block in function.blocks:
        block.instructions = [
            each
            for each in block.instructions
            if each.op != "#dbg"
            and not (each.type is VOID and each.callee_name.startswith(HINT_INTRINSICS))
        ]


def remove_unreachable_blocks(function: Function) -> None:
    live = reachable([function.entry])
    function.blocks = [block for block in function.blocks if block in live]
    for block in function.blocks:
        for phi in block.phis:
            phi.set_incoming([pair for pair in phi.incoming() if pair[1] in live])


def demote(
    module: Module, function: Function, values: Iterable[Instruction]
) -> dict[Value, Instruction]:
    """Keeps values in the stack slots returned, so that control flow can be rewired around them.

    A phi disappears into stores on its incoming edges. LLVM's SROA restores SSA form afterwards.
    """
    builder = Builder(module, function)
    values = list(values)
    slots: dict[Value, Instruction] = {value: builder.variable(value.type) for value in values}
    # A phi's slot is written on the way in, while its old value may still be wanted elsewhere.
    arrivals: dict[Value, Instruction] = {
        value: builder.variable(value.type) for value in values if value.op == "phi"
    }
    leaving: dict[Block, list[tuple[Instruction, int]]] = {block: [] for block in function.blocks}
    for block in function.blocks:
        for phi in block.phis:
            for index, source in enumerate(phi.blocks):
                leaving[source].append((phi, index))

    def read(value: Value, local: dict[Value, Value]) -> Value:
        if value in slots and value not in local:
            local[value] = builder.load(value.type, slots[value])
        return local.get(value, value)

    for block in function.blocks:
        phis, originals = block.phis, block.instructions
        builder.block = block
        block.instructions = [phi for phi in phis if phi not in arrivals]
        local: dict[Value, Value] = {}
        for phi in phis:
            if phi in arrivals:
                local[phi] = builder.load(phi.type, arrivals[phi])
                builder.store(local[phi], slots[phi])
        for instruction in originals[len(phis) :]:
            if instruction is originals[-1]:
                for phi, index in leaving[block]:
                    phi.operands[index] = read(phi.operands[index], local)
                    if phi in arrivals:
                        builder.store(phi.operands[index], arrivals[phi])
            instruction.operands = [read(operand, local) for operand in instruction.operands]
            block.instructions.append(instruction)
            if instruction in slots:
                local[instruction] = instruction
                builder.store(instruction, slots[instruction])
    return slots


def values_crossing_blocks(function: Function, among: Iterable[Block]) -> list[Instruction]:
    """The phis of these blocks, and their values that another block uses."""
    owners = function.owners()
    crossing = {
        operand
        for block in function.blocks
        for user in block.instructions
        for operand in user.operands
        if operand in owners and (owners[operand] is not block or user.op == "phi")
    }
    return [
        each
        for block in among
        for each in block.instructions
        if each.op == "phi" or (each in crossing and each.op != "alloca")
    ]


def funnel(function: Function, sources: list[Block], target: Block, name: str) -> Block:
    """Routes the edges from `sources` to `target` through one new block."""
    middle = function.add_block(name)
    for phi in target.phis:
        moved = [pair for pair in phi.incoming() if pair[1] in sources]
        kept = [pair for pair in phi.incoming() if pair[1] not in sources]
        merged: Value = moved[0][0] if moved else undefined(phi.type)
        if any(value != merged for value, _ in moved):
            merged = Instruction("phi", phi.type)
            merged.set_incoming(moved)
            middle.instructions.append(merged)
        phi.set_incoming([*kept, (merged, middle)])
    middle.instructions.append(Instruction("br", VOID, blocks=[target]))
    for source in sources:
        source.retarget(target, middle)
    return middle


def split_after(function: Function, block: Block, instruction: Instruction, name: str) -> Block:
    """Moves all that follows an instruction into a new block, and jumps there."""
    cut = block.instructions.index(instruction) + 1
    rest = function.add_block(name)
    rest.instructions = block.instructions[cut:]
    block.instructions[cut:] = [Instruction("br", VOID, blocks=[rest])]
    for successor in rest.successors:
        for phi in successor.phis:
            phi.blocks = [rest if source is block else source for source in phi.blocks]
    return rest


def split_at_calls(
    function: Function, callees: Container[str], name: str
) -> list[tuple[Block, Instruction, Block]]:
    """Takes these calls out, and ends a block at each. Returns it, the call and the block after."""
    cuts = []
    for block in list(function.blocks):
        for call in [each for each in block.instructions if each.callee_name in callees]:
            cuts.append((block, call, rest := split_after(function, block, call, name)))
            block.instructions.remove(call)
            block = rest
    return cuts


def take_slots(function: Function) -> list[Instruction]:
    """Removes the allocas, and returns them."""
    slots = [each for each in function.instructions() if each.op == "alloca"]
    for block in function.blocks:
        block.instructions = [each for each in block.instructions if each.op != "alloca"]
    return slots


def closure(starts: Iterable[str], edges: Mapping[str, Iterable[str]]) -> set[str]:
    seen = set(starts)
    pending = list(seen)
    while pending:
        fresh = set(edges.get(pending.pop(), ())) - seen
        seen |= fresh
        pending += fresh
    return seen


def reference_graph(module: Module) -> dict[str, set[str]]:
    """What each function's body and each variable's initialiser names."""
    return {function.name: function.symbols() for function in module.definitions()} | {
        name: {symbol.name for symbol in symbols_in(variable.initializer)}
        for name, variable in module.variables.items()
    }
