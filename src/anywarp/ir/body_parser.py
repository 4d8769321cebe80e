"""Reads the blocks and instructions of one function."""

from __future__ import annotations

import re
from collections.abc import Callable

from anywarp.ir.module import Function
from anywarp.ir.tokens import (
    MALFORMED,
    Cursor,
    LocalName,
    ParseError,
    TypeTable,
    bare_name,
    malformed,
)
from anywarp.ir.types import (
    I1,
    METADATA,
    PTR,
    VOID,
    Pointer,
    Signature,
    Struct,
    Vector,
    shaped_like,
)
from anywarp.ir.values import (
    BINARY_OPS,
    CAST_OPS,
    Block,
    CallSite,
    InlineAssembly,
    Instruction,
    Value,
)

_FLAGS = frozenset(
    "nsw nuw exact disjoint nneg samesign inbounds nusw volatile atomic weak "
    "fast nnan ninf nsz arcp contract afn reassoc".split()
)
_ORDERINGS = frozenset("unordered monotonic acquire release acq_rel seq_cst".split())
_ASSEMBLY_FLAGS = frozenset("sideeffect alignstack inteldialect unwind".split())
_LABEL = re.compile(r'("[^"]*"|[-\w.$]+):')
_SWITCH_CASES = re.compile(r"\[(?=\n).*?\n\s*\]", re.DOTALL)


class _BodyParser:
    def __init__(self, function: Function, table: TypeTable) -> None:
        self.table = table
        self.values: dict[str, Value] = {each.name: each for each in function.arguments}
        self.blocks: dict[str, Block] = {}
        # An entry block without a label takes the number after the unnamed arguments.
        self.entry_name = str(sum(each.name.isdigit() for each in function.arguments))

    def parse(self, text: str) -> list[Block]:
        placed: list[Block] = []
        for line in _SWITCH_CASES.sub(lambda cases: cases[0].replace("\n", " "), text).split("\n"):
            line = line.strip()
            if not line or line[0] == ";":
                continue
            if label := _LABEL.match(line):
                placed.append(self._block(label[1].strip('"')))
                continue
            if not placed:
                placed.append(self._block(self.entry_name))
            try:
                if instruction := self._instruction(Cursor(line, self.table)):
                    placed[-1].instructions.append(instruction)
            except MALFORMED:
                raise malformed(line) from None
        if missing := set(self.blocks.values()).difference(placed):
            raise ParseError(f"the block %{missing.pop().name} is not defined")
        for block in placed:
            for instruction in block.instructions:
                instruction.operands = [self._resolve(each) for each in instruction.operands]
                if instruction.callee is not None:
                    instruction.callee = self._resolve(instruction.callee)
        return placed

    def _resolve(self, value: Value) -> Value:
        if not isinstance(value, LocalName):
            return value
        if value.name not in self.values:
            raise ParseError(f"the value %{value.name} is not defined")
        return self.values[value.name]

    def _block(self, name: str) -> Block:
        if name not in self.blocks:
            self.blocks[name] = Block(name)
        return self.blocks[name]

    def _target(self, cursor: Cursor) -> Block:
        cursor.accept("label")
        return self._block(bare_name(cursor.next()))

    def _instruction(self, cursor: Cursor) -> Instruction | None:
        if cursor.peek().startswith("#dbg_"):
            return _debug_record(cursor)
        name = ""
        if cursor.peek(1) == "=":
            name = bare_name(cursor.next())
            cursor.next()
        op = cursor.next()
        if op in ("tail", "musttail", "notail"):
            op = cursor.next()
        reader = _READERS.get(op)
        if reader is None:
            raise ParseError(f"unknown instruction '{op}' in: {cursor.line}")
        instruction = Instruction(op, VOID, flags=cursor.words(_FLAGS), name=name)
        reader(self, cursor, instruction)
        while cursor.accept(","):
            key = cursor.next()
            if key == "align":
                instruction.align = int(cursor.next())
            else:
                instruction.metadata[key] = cursor.next()
        if cursor.peek():
            raise cursor.fail("the end of the instruction")
        if name:
            self.values[name] = instruction
        return instruction

    def binary(self, cursor: Cursor, inst: Instruction) -> None:
        inst.type = cursor.type()
        inst.operands.append(cursor.value(inst.type))
        cursor.expect(",")
        inst.operands.append(cursor.value(inst.type))

    def compare(self, cursor: Cursor, inst: Instruction) -> None:
        inst.predicate = cursor.next()
        self.binary(cursor, inst)
        inst.type = shaped_like(inst.type, I1)

    def cast(self, cursor: Cursor, inst: Instruction) -> None:
        inst.operands = [cursor.typed_value()]
        cursor.expect("to")
        inst.type = cursor.type()

    def plain(self, cursor: Cursor, inst: Instruction) -> None:
        """An instruction that is only a list of typed operands."""
        operands = inst.operands = _operand_list(cursor)
        if inst.op == "select":
            inst.type = operands[1].type
        elif inst.op == "extractelement":
            inst.type = operands[0].type.members[0]
        elif inst.op == "shufflevector":
            inst.type = Vector(len(operands[2].type.members), operands[0].type.members[0])
        else:
            inst.type = operands[0].type

    def aggregate(self, cursor: Cursor, inst: Instruction) -> None:
        inst.operands = _operand_list(cursor)
        member = inst.operands[0].type
        while cursor.peek() == "," and cursor.peek(1).isdigit():
            cursor.next()
            inst.indices += (int(cursor.next()),)
            member = member.members[inst.indices[-1]]
        inst.type = member if inst.op == "extractvalue" else inst.operands[0].type

    def typed_memory(self, cursor: Cursor, inst: Instruction) -> None:
        """alloca, load and getelementptr, which name a type before their operands."""
        named = cursor.type()
        inst.operands = _operand_list(cursor) if _accept_operand_comma(cursor) else []
        inst.ordering = _ordering(cursor)
        if inst.op == "load":
            inst.type = named
            return
        inst.element, inst.type = named, inst.operands[0].type if inst.op != "alloca" else PTR
        for index in inst.operands[1:]:
            if isinstance(inst.type, Pointer):
                inst.type = shaped_like(index.type, inst.type)

    def write(self, cursor: Cursor, inst: Instruction) -> None:
        """store, fence and the atomics."""
        if inst.op == "atomicrmw":
            inst.predicate = cursor.next()
        if inst.op != "fence":
            inst.operands = _operand_list(cursor)
        inst.ordering = _ordering(cursor)
        if inst.op == "atomicrmw":
            inst.type = inst.operands[1].type
        elif inst.op == "cmpxchg":
            inst.type = Struct((inst.operands[1].type, I1))

    def phi(self, cursor: Cursor, inst: Instruction) -> None:
        inst.type = cursor.type()
        while cursor.accept("["):
            inst.operands.append(cursor.value(inst.type))
            cursor.expect(",")
            inst.blocks.append(self._target(cursor))
            cursor.expect("]")
            if cursor.peek(1) == "[":
                cursor.expect(",")

    def branch(self, cursor: Cursor, inst: Instruction) -> None:
        if cursor.peek() != "label":
            inst.operands = [cursor.typed_value()]
            cursor.expect(",")
        inst.blocks = [self._target(cursor)]
        if inst.op == "br" and inst.operands:
            cursor.expect(",")
            inst.blocks.append(self._target(cursor))
        elif inst.op == "switch":
            cursor.expect("[")
            while not cursor.accept("]"):
                inst.operands.append(cursor.typed_value())
                cursor.expect(",")
                inst.blocks.append(self._target(cursor))

    def leave(self, cursor: Cursor, inst: Instruction) -> None:
        if inst.op == "ret" and not cursor.accept("void"):
            inst.operands = [cursor.typed_value()]

    def call(self, cursor: Cursor, inst: Instruction) -> None:
        prefix = []
        while not cursor.at_type():
            prefix.append(cursor.attribute())
        inst.type = cursor.type()
        signature = _variadic_signature(cursor, inst) if cursor.accept("(") else None
        if cursor.accept("asm"):
            flags, text = cursor.words(_ASSEMBLY_FLAGS), cursor.next()
            cursor.expect(",")
            inst.callee = InlineAssembly(text[1:-1], cursor.next()[1:-1], flags)
        else:
            inst.callee = cursor.value(PTR)
        cursor.expect("(")
        argument_attributes = []
        while cursor.more(")"):
            type_, attributes = cursor.type(), []
            while type_ != METADATA and not cursor.at_value():
                attributes.append(cursor.attribute())
            inst.operands.append(cursor.value(type_))
            argument_attributes.append(" ".join(attributes))
        suffix = []
        while cursor.peek() not in (",", "", "["):
            suffix.append(cursor.attribute())
        if cursor.peek() == "[":
            cursor.bracketed()  # Operand bundles only carry hints here.
        inst.site = CallSite(tuple(prefix), tuple(argument_attributes), " ".join(suffix), signature)


def _accept_operand_comma(cursor: Cursor) -> bool:
    following = cursor.peek(1)
    if following == "align" or following[:1] == "!" or following.isdigit():
        return False
    return cursor.accept(",")


def _operand_list(cursor: Cursor) -> list[Value]:
    operands = [cursor.typed_value()]
    while _accept_operand_comma(cursor):
        operands.append(cursor.typed_value())
    return operands


def _ordering(cursor: Cursor) -> str:
    scope = [cursor.attribute().replace(" ", "")] if cursor.peek() == "syncscope" else []
    return " ".join([*scope, *cursor.words(_ORDERINGS)])


def _variadic_signature(cursor: Cursor, call: Instruction) -> Signature | None:
    parameters, variadic = [], False
    while cursor.more(")"):
        if cursor.accept("..."):
            variadic = True
        else:
            parameters.append(cursor.type())
    return Signature(call.type, tuple(parameters), variadic) if variadic else None


def _debug_record(cursor: Cursor) -> Instruction | None:
    """A record that ties a source variable to one value; those over several are dropped."""
    kind = cursor.next()
    cursor.expect("(")
    if not cursor.at_type() or kind == "#dbg_assign":
        return None
    value = cursor.typed_value()
    rest = " ".join(cursor.tokens[cursor.position : -3])
    return Instruction("#dbg", VOID, [value], predicate=kind, site=CallSite(suffix=rest))


_READERS: dict[str, Callable[[_BodyParser, Cursor, Instruction], None]] = {
    op: reader
    for ops, reader in (
        (BINARY_OPS, _BodyParser.binary),
        (CAST_OPS, _BodyParser.cast),
        (("icmp", "fcmp"), _BodyParser.compare),
        (("fneg", "freeze", "select"), _BodyParser.plain),
        (("extractelement", "insertelement", "shufflevector"), _BodyParser.plain),
        (("extractvalue", "insertvalue"), _BodyParser.aggregate),
        (("alloca", "load", "getelementptr"), _BodyParser.typed_memory),
        (("store", "fence", "atomicrmw", "cmpxchg"), _BodyParser.write),
        (("phi",), _BodyParser.phi),
        (("br", "switch"), _BodyParser.branch),
        (("ret", "unreachable"), _BodyParser.leave),
        (("call",), _BodyParser.call),
    )
    for op in ops
}


def parse_body(table: TypeTable, function: Function, text: str) -> list[Block]:
    return _BodyParser(function, table).parse(text)
