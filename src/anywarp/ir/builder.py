"""Creates instructions, and rewrites a function one instruction at a time."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from anywarp.ir.module import Function, Module
from anywarp.ir.types import (
    I1,
    I8,
    I32,
    I64,
    PTR,
    VOID,
    Int,
    Pointer,
    Struct,
    Type,
    Vector,
    bit_width,
    intrinsic_suffix,
    shaped_like,
)
from anywarp.ir.values import (
    FALSE,
    TRUE,
    Aggregate,
    Block,
    Constant,
    Expression,
    Instruction,
    Integer,
    Symbol,
    Value,
    integer,
    undefined,
    zero,
)

_IDENTITIES = (("add", 0), ("sub", 0), ("mul", 1), ("shl", 0), ("lshr", 0), ("or", 0))


def _operand(value: Value | int, type_: Type) -> Value:
    return integer(type_, value) if isinstance(value, int) else value


class Builder:
    """Appends to `block`. A Python int stands for a constant of the other operand's type."""

    def __init__(self, module: Module, function: Function, block: Block | None = None) -> None:
        self.module, self.function = module, function
        self.block = block or Block()
        self.location: str | None = None

    def emit(self, instruction: Instruction) -> Instruction:
        if self.location and instruction.op != "#dbg":
            instruction.metadata.setdefault("!dbg", self.location)
        self.block.instructions.append(instruction)
        return instruction

    def binary(self, op: str, left: Value, right: Value | int, *flags: str) -> Value:
        right = _operand(right, left.type)
        if isinstance(right, Integer):
            if (op, right.value) in _IDENTITIES:
                return left
            if isinstance(left, Integer) and op in ("add", "mul"):
                total = left.value + right.value if op == "add" else left.value * right.value
                return integer(left.type, total)
        return self.emit(Instruction(op, left.type, [left, right], flags=flags))

    def add(self, left: Value, right: Value | int) -> Value:
        return self.binary("add", left, right)

    def mul(self, left: Value, right: Value | int) -> Value:
        return self.binary("mul", left, right)

    def negation(self, condition: Value) -> Value:
        return self.binary("xor", condition, 1)

    def both(self, first: Value, second: Value) -> Value:
        """A logical `and`, in which `second` may be poison where `first` is false."""
        if TRUE in (first, second):
            return second if first == TRUE else first
        return self.select(first, second, zero(first.type))

    def compare(self, predicate: str, left: Value, right: Value | int, op: str = "icmp") -> Value:
        operands = [left, _operand(right, left.type)]
        return self.emit(Instruction(op, shaped_like(left.type, I1), operands, predicate=predicate))

    def select(self, condition: Value, chosen: Value, other: Value | int) -> Value:
        other = _operand(other, chosen.type)
        if condition in (TRUE, FALSE):
            return chosen if condition == TRUE else other
        return self.emit(Instruction("select", chosen.type, [condition, chosen, other]))

    def unary(self, op: str, value: Value) -> Value:
        return self.emit(Instruction(op, value.type, [value]))

    def cast(self, op: str, value: Value, type_: Type) -> Value:
        return value if value.type == type_ else self.emit(Instruction(op, type_, [value]))

    def resize(self, value: Value, type_: Type, signed: bool = False) -> Value:
        """Extends or truncates an integer."""
        if isinstance(value, Integer):
            return integer(type_, value.value if signed else value.unsigned)
        if bit_width(type_) < bit_width(value.type):
            return self.cast("trunc", value, type_)
        return self.cast("sext" if signed else "zext", value, type_)

    def reinterpret(self, value: Value, type_: Type) -> Value:
        """The same bits as another type. One of the two types is an integer."""
        if isinstance(value.type, Int) and isinstance(type_, Int):
            return self.resize(value, type_)
        if isinstance(value.type, Pointer):
            return self.cast("ptrtoint", value, type_)
        return self.cast("inttoptr" if isinstance(type_, Pointer) else "bitcast", value, type_)

    def offset(self, pointer: Value, bytes_: Value | int) -> Value:
        bytes_ = _operand(bytes_, I64)
        if isinstance(bytes_, Integer) and bytes_.value == 0:
            return pointer
        type_ = pointer.type
        if not isinstance(type_, Vector):
            type_ = shaped_like(bytes_.type, type_)
        return self.emit(Instruction("getelementptr", type_, [pointer, bytes_], element=I8))

    def variable(self, type_: Type, align: int = 0) -> Instruction:
        """A stack slot, reserved in the function's entry block."""
        slot = Instruction("alloca", PTR, element=type_, align=align)
        self.function.entry.instructions.insert(0, slot)
        return slot

    def load(self, type_: Type, pointer: Value, align: int = 0) -> Instruction:
        return self.emit(Instruction("load", type_, [pointer], align=align))

    def store(self, value: Value, pointer: Value, align: int = 0) -> Instruction:
        return self.emit(Instruction("store", VOID, [value, pointer], align=align))

    def atomic(self, operation: str, pointer: Value, value: Value) -> Instruction:
        update = Instruction("atomicrmw", value.type, [pointer, value], predicate=operation)
        update.ordering = "monotonic"
        return self.emit(update)

    def swap_if(self, pointer: Value, expected: Value, value: Value) -> tuple[Value, Value]:
        """A relaxed compare-and-swap: the value found, and whether it was the one expected."""
        swap = Instruction("cmpxchg", Struct((value.type, I1)), [pointer, expected, value])
        swap.ordering = "monotonic monotonic"
        return self.extract(self.emit(swap), 0), self.extract(swap, 1)

    def call(self, name: str, result: Type, *arguments: Value) -> Instruction:
        """Calls a function, declaring it if the module lacks it."""
        self.module.declare(name, result, [each.type for each in arguments])
        return self.emit(Instruction("call", result, list(arguments), callee=Symbol(name)))

    def intrinsic(self, stem: str, *arguments: Value) -> Instruction:
        """Calls an intrinsic that is overloaded on its first argument's type and returns that."""
        type_ = arguments[0].type
        return self.call(f"llvm.{stem}.{intrinsic_suffix(type_)}", type_, *arguments)

    def extract(self, whole: Value, index: Value | int) -> Value:
        """One member of a vector, struct or array."""
        members = whole.type.members
        if isinstance(whole.type, Vector):
            return self.emit(
                Instruction("extractelement", members[0], [whole, _operand(index, I32)])
            )
        assert isinstance(index, int)
        return self.emit(Instruction("extractvalue", members[index], [whole], indices=(index,)))

    def insert(self, whole: Value, part: Value, index: Value | int) -> Value:
        if isinstance(whole.type, Vector):
            operands = [whole, part, _operand(index, I32)]
            return self.emit(Instruction("insertelement", whole.type, operands))
        assert isinstance(index, int)
        return self.emit(Instruction("insertvalue", whole.type, [whole, part], indices=(index,)))

    def assemble(self, type_: Type, parts: Sequence[Value]) -> Value:
        whole: Value = undefined(type_)
        for index, part in enumerate(parts):
            whole = self.insert(whole, part, index)
        return whole

    def shuffle(self, first: Value, lanes: Sequence[int], second: Value | None = None) -> Value:
        assert isinstance(first.type, Vector)
        if list(lanes) == list(range(first.type.count)):
            return first
        operands = [first, second or undefined(first.type), integers(I32, lanes)]
        return self.emit(
            Instruction("shufflevector", Vector(len(lanes), first.type.element), operands)
        )

    def splat(self, value: Value, count: int) -> Value:
        if isinstance(value, Constant) and not isinstance(value, Expression):
            return Aggregate(Vector(count, value.type), (value,) * count)
        return self.shuffle(
            self.insert(undefined(Vector(count, value.type)), value, 0), [0] * count
        )

    def phi(self, type_: Type, incoming: Sequence[tuple[Value, Block]] = ()) -> Instruction:
        phi = Instruction("phi", type_)
        phi.set_incoming(list(incoming))
        self.block.instructions.insert(0, phi)
        return phi

    def jump(self, target: Block) -> None:
        self.emit(Instruction("br", VOID, blocks=[target]))

    def branch(self, condition: Value, taken: Block, other: Block) -> None:
        self.emit(Instruction("br", VOID, [condition], [taken, other]))

    def switch(self, value: Value, default: Block, cases: dict[int, Block]) -> None:
        labels = [integer(value.type, key) for key in cases]
        self.emit(Instruction("switch", VOID, [value, *labels], [default, *cases.values()]))

    def ret(self, value: Value | None = None) -> None:
        self.emit(Instruction("ret", VOID, [value] if value and value.type is not VOID else []))

    def unreachable(self) -> None:
        self.emit(Instruction("unreachable", VOID))

    @contextmanager
    def when(self, condition: Value, name: str = "then") -> Iterator[None]:
        """Emits the body under an `if`."""
        if condition == TRUE:
            yield
            return
        body, after = self.function.add_block(name), Block("after")
        self.branch(condition, body, after)
        self.block = body
        yield
        self.jump(after)
        self.place(after)

    def place(self, block: Block) -> None:
        """Adds a block to the function and continues in it."""
        self.function.blocks.append(block)
        self.block = block

    def choose(
        self, condition: Value, taken: Callable[[], Value], other: Callable[[], Value]
    ) -> Value:
        """Emits an `if` with an `else`, and merges their results."""
        if condition == TRUE:
            return taken()
        arms, merged, incoming = (Block("then"), Block("else")), Block("merged"), []
        self.branch(condition, *arms)
        for arm, produce in zip(arms, (taken, other), strict=True):
            self.place(arm)
            result = produce()
            incoming.append((result, self.block))
            self.jump(merged)
        self.place(merged)
        return result if result.type is VOID else self.phi(result.type, incoming)

    def repeat(
        self, step: Callable[..., tuple[Value, Sequence[Value]]], *first: Value
    ) -> list[Value]:
        """Emits a loop. `step` returns whether to go round again, and its own next arguments."""
        before, body, after = self.block, Block("repeat"), Block("repeated")
        self.jump(body)
        self.place(body)
        phis = [self.phi(each.type) for each in first]
        again, following = step(*phis)
        for phi, start, later in zip(phis, first, following, strict=True):
            phi.set_incoming([(start, before), (later, self.block)])
        self.branch(again, body, after)
        self.place(after)
        return list(following)

    @contextmanager
    def counting(self, count: Value) -> Iterator[Value]:
        """Emits the body in a loop over 0 to `count` - 1; `count` must be positive."""
        before, body, after = self.block, Block("count"), Block("counted")
        self.jump(body)
        self.place(body)
        index = self.phi(count.type)
        yield index
        following = self.add(index, 1)
        index.set_incoming([(integer(count.type, 0), before), (following, self.block)])
        self.branch(self.compare("ult", following, count), body, after)
        self.place(after)


def integers(element: Type, values: Sequence[int]) -> Constant:
    return Aggregate(Vector(len(values), element), tuple(integer(element, v) for v in values))


Rule = Callable[[Builder, Instruction], Value | None]
"""Emits a replacement and returns its result (any value for a void instruction), or returns None
to keep the instruction after whatever it emitted."""


def rewrite(module: Module, function: Function, rule: Rule) -> None:
    """Offers each instruction to `rule`, with a builder placed just before it.

    The rule may add control flow; the rest of the block follows wherever the builder ends.
    """
    replacements: dict[Value, Value] = {}
    moved_ends: dict[Block, Block] = {}
    builder = Builder(module, function)
    for block in list(function.blocks):
        originals, block.instructions = block.instructions, []
        builder.block = block
        for instruction in originals:
            builder.location = instruction.metadata.get("!dbg")
            result = rule(builder, instruction)
            if result is None:
                builder.block.instructions.append(instruction)
            elif instruction.type is not VOID:
                replacements[instruction] = result
        if builder.block is not block:
            moved_ends[block] = builder.block
    for old, new in moved_ends.items():
        for successor in new.successors:
            for phi in successor.phis:
                phi.blocks = [new if source is old else source for source in phi.blocks]
    function.replace_uses(replacements)


DELETED: Value = undefined(VOID)
"""What a rule returns to drop an instruction that has no result."""


@contextmanager
def inserting(module: Module, function: Function, block: Block, index: int) -> Iterator[Builder]:
    """A builder for straight-line code that lands at `block.instructions[index]`."""
    builder = Builder(module, function)
    anchor = block.instructions[index]
    yield builder
    position = block.instructions.index(anchor)
    block.instructions[position:position] = builder.block.instructions
