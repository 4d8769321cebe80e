"""Some targets can neither print nor stop a launch. A kernel then leaves letters in a buffer, which
the host reads afterwards, and a thread that fails says why and returns.

native/runtime/devices/batched/kernel_abi.h has the layout.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import partial

from anywarp.errors import ELSEWHERE, UnsupportedError
from anywarp.ir.builder import DELETED, Builder, rewrite
from anywarp.ir.data import image_of, split_address
from anywarp.ir.debug_info import source_location
from anywarp.ir.module import Module
from anywarp.ir.types import I8, I32, I64, PTR, Type, align_up
from anywarp.ir.values import (
    Block,
    Expression,
    Instruction,
    Literal,
    Symbol,
    Value,
    integer,
)
from anywarp.passes.addresses import locate
from anywarp.passes.base import Pass, the_kernel
from anywarp.passes.launch_words import Header, read_launch
from anywarp.passes.optimize import restore_ssa
from anywarp.passes.primitives import BAD_CALL, BLOCK, PREFIX, PRINTF, THREAD
from anywarp.passes.utilities import origins, remove_unreachable_blocks
from anywarp.passes.variables import runtime_index

# Ends the thread. Its argument is the text that says why.
GIVE_UP = PREFIX + "give_up"
FAULT, _USED, _REASON, _LOST, _LETTERS = 0, 4, 8, 16, 24
_CAPACITY, _LONGEST_TEXT, _LETTER_HEADER = 8 << 20, 1 << 16, 16
_CONVERSION = re.compile(rb"%([-+ #0]*+(?:\*|\d*+)(?:\.(?:\*|\d*+))?)([hlLjzt]*)(.?)", re.DOTALL)
_FIRST_PAGE = 4096
ILLEGAL_ADDRESS, ASSERTION_FAILED, LAUNCH_FAILED, NOT_SUPPORTED = 700, 710, 719, 801
_ASSERTION = "%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.\n"
_REASONS = {
    PREFIX + "trap": "it trapped",
    BAD_CALL: "it called through a pointer that is not a device function of that type",
}


@dataclass(frozen=True)
class _Field:
    offset: int
    type: Type
    is_text: bool = False
    # A precision of -1 is given by the field before.
    precision: int | None = None


def _fields(format_: bytes) -> tuple[_Field, ...]:
    fields: list[_Field] = []

    def add(type_: Type, is_text: bool = False, precision: int | None = None) -> None:
        end = fields[-1].offset + fields[-1].type.size if fields else 0
        fields.append(_Field(align_up(end, type_.size), type_, is_text, precision))

    for options, size, conversion in _CONVERSION.findall(format_):
        for _ in range(options.count(b"*")):
            add(I32)
        _, dot, digits = options.partition(b".")
        if conversion == b"s":
            most = -1 if digits == b"*" else int(min(float(digits or 0), _CAPACITY))
            add(PTR, True, most if dot else None)
        elif conversion and conversion in b"cdiouxXfFeEgGaAp":
            is_long = conversion in b"fFeEgGaAp" or (size.strip(b"h") and conversion != b"c")
            add(I64 if is_long else I32)
    return tuple(fields)


def _constant_texts(module: Module, pointer: Value) -> list[bytes] | None:
    """Every text that a pointer may name, if all are among the kernel's own constants."""
    choices = [pointer]
    if isinstance(pointer, Instruction) and pointer.op in ("select", "phi"):
        choices = pointer.operands[pointer.op == "select" :]
    texts = []
    for choice in choices:
        name, offset = split_address(choice) or ("", 0)
        variable = module.variables.get(name)
        if variable is None or variable.initializer is None:
            return None
        texts.append(bytes(image_of(variable.initializer).data[offset:]).partition(b"\0")[0])
    return texts


def _is_constant(module: Module, pointer: Value) -> bool:
    """Whether it lies among the kernel's own constants, of which the host has a copy."""
    found = (
        module.variables.get(o.name) if isinstance(o, Symbol) else None for o in origins(pointer)
    )
    return all(each and each.initializer and runtime_index(each) is None for each in found)


def _length(builder: Builder, text: Value, limit: Value) -> Value:
    before, test, read, done = builder.block, Block("measure"), Block("letter"), Block("measured")
    builder.jump(test)
    builder.place(test)
    length = builder.phi(I32)
    builder.branch(builder.compare("ult", length, limit), read, done)
    builder.place(read)
    letter = builder.load(I8, builder.offset(text, builder.resize(length, I64)))
    length.set_incoming([(integer(I32, 0), before), (builder.add(length, 1), read)])
    builder.branch(builder.compare("ne", letter, 0), test, done)
    builder.place(done)
    return length


def _post(builder: Builder, fields: list[_Field], values: list[Value], is_error: bool) -> None:
    """The first field is the format. A text that the host lacks is copied behind the fields."""
    lengths: dict[int, Value] = {}
    for index, (field, value) in enumerate(zip(fields, values, strict=True)):
        if field.is_text and not _is_constant(builder.module, value):
            limit: Value = integer(
                I32, _LONGEST_TEXT if field.precision is None else field.precision
            )
            if field.precision == -1:
                limit = builder.intrinsic("umin", values[index - 1], integer(I32, _LONGEST_TEXT))
            is_given = builder.compare("ne", builder.cast("ptrtoint", value, I64), 0)
            lengths[index] = _length(builder, value, builder.select(is_given, limit, 0))
    ends: list[Value] = [integer(I32, _LETTER_HEADER + fields[-1].offset + fields[-1].type.size)]
    for length in lengths.values():
        ends.append(builder.add(ends[-1], builder.add(length, 1)))
    size = builder.binary("and", builder.add(ends[-1], 7), -8)
    mailbox = read_launch(builder, Header.MAILBOX, PTR)
    used = builder.offset(mailbox, _USED)
    start = builder.atomic("add", used, size)

    def write() -> Value:
        letter = builder.offset(builder.offset(mailbox, _LETTERS), builder.resize(start, I64))
        builder.store(size, letter)
        builder.store(integer(I32, is_error), builder.offset(letter, 4))
        for (index, length), end in zip(lengths.items(), ends, strict=False):
            copy = builder.offset(letter, builder.resize(end, I64))
            with builder.counting(builder.add(length, 1)) as position:
                at, text = builder.resize(position, I64), values[index]
                builder.store(integer(I8, 0), builder.offset(copy, at))
                with builder.when(builder.compare("ult", position, length)):
                    builder.store(
                        builder.load(I8, builder.offset(text, at)), builder.offset(copy, at)
                    )
            is_given = builder.compare("ne", builder.cast("ptrtoint", text, I64), 0)
            values[index] = builder.select(is_given, builder.cast("ptrtoint", copy, I64), 0)
        for field, value in zip(fields, values, strict=True):
            builder.store(value, builder.offset(letter, _LETTER_HEADER + field.offset))
        return DELETED

    def lose() -> Value:
        # The count stays full without ever wrapping, and says where the last whole letter ends.
        builder.atomic("umin", used, integer(I32, _CAPACITY + 1))
        builder.atomic("umax", builder.offset(mailbox, _LOST), builder.binary("xor", start, -1))
        return DELETED

    builder.choose(builder.compare("ule", builder.add(start, size), _CAPACITY), write, lose)


_FORMAT = _Field(-PTR.size, PTR, True)


def _stored(builder: Builder, packed: Value, field: _Field) -> Value:
    """An argument, as the value that was just stored if that can be seen."""
    place, start = locate(packed)
    for each in reversed(builder.block.instructions):
        is_alike = each.op == "store" and each.operands[0].type == field.type
        if is_alike and locate(each.address) == (place, start + field.offset):
            return each.operands[0]
    return builder.load(field.type, builder.offset(packed, field.offset), field.type.size)


def _print(builder: Builder, call: Instruction) -> Value:
    format_, packed = call.operands
    is_null = isinstance(format_, Literal)
    room = packed.element if isinstance(packed, Instruction) and packed.op == "alloca" else None
    layouts = set(map(_fields, _constant_texts(builder.module, format_) or ()))
    if len(layouts) == 1:
        (fields,) = layouts
    elif isinstance(packed, Literal) or (room and PTR not in room.members):
        members = enumerate(room.members if room else ())
        fields = tuple(_Field(room.offset_of(i), type_) for i, type_ in members if room)
    else:
        raise UnsupportedError(
            "printf with a pointer among its arguments and a format that is chosen at run time",
            source_location(builder.module, call),
            ELSEWHERE,
        )
    # A format may ask for more than it was given.
    given = 0 if isinstance(packed, Literal) else room.size if room else _LONGEST_TEXT
    values = [
        _stored(builder, packed, each) if each.offset + each.type.size <= given else integer(I64, 0)
        for each in fields
    ]
    fields = tuple(
        each if value.type == each.type else _Field(each.offset, I64)
        for each, value in zip(fields, values, strict=True)
    )
    if not is_null:
        _post(builder, [_FORMAT, *fields], [format_, *values], False)
    return integer(I32, -1 if is_null else len(fields))


def _fail(builder: Builder, code: int, reason: Value | None) -> Value:
    mailbox = read_launch(builder, Header.MAILBOX, PTR)
    _, is_first = builder.swap_if(
        builder.offset(mailbox, FAULT), integer(I32, 0), integer(I32, code)
    )
    if reason:
        with builder.when(is_first):
            builder.store(reason, builder.offset(mailbox, _REASON))
    builder.ret()
    builder.place(Block("failed"))
    return DELETED


def _catch_deliberate_fault(builder: Builder, access: Instruction) -> None:
    """Surfaces report an overrun by using a bad address, which would end a CPU driver's process."""
    if access.op not in ("load", "store"):
        return
    if any(isinstance(o, Expression) and o.op == "inttoptr" for o in origins(access.address)):
        number = builder.cast("ptrtoint", access.address, I64)
        with builder.when(builder.compare("ult", number, _FIRST_PAGE)):
            _fail(builder, ILLEGAL_ADDRESS, builder.module.string("it used a bad address"))


def _lower(builder: Builder, call: Instruction) -> Value | None:
    name, module = call.callee_name, builder.module
    if name == PRINTF:
        return _print(builder, call)
    if name == GIVE_UP:
        return _fail(builder, NOT_SUPPORTED, call.operands[0])
    if name in _REASONS:
        where = source_location(module, call)
        reason = _REASONS[name] + (f" at {where}" if where else "")
        return _fail(builder, LAUNCH_FAILED, module.string(reason))
    if name != PREFIX + "assert_failed":
        return None
    condition, file, line, function = call.operands
    place = map(partial(builder.call, result=I32), (*BLOCK, *THREAD))
    values = [module.string(_ASSERTION), file, line, function, *place, condition]
    _post(builder, [_FORMAT, *_fields(_ASSERTION.encode())], values, True)
    return _fail(builder, ASSERTION_FAILED, None)


@dataclass(frozen=True)
class UseMailbox(Pass):
    name = "mailbox"

    def apply(self, module: Module) -> None:
        kernel = the_kernel(module)
        prints = bool(kernel.calls(PRINTF))
        rewrite(module, kernel, _catch_deliberate_fault)
        rewrite(module, kernel, _lower)
        remove_unreachable_blocks(kernel)
        if prints:
            restore_ssa(module)
