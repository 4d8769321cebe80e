"""Functions, global variables and the module that holds them."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace

from anywarp.ir.types import I8, Array, Pointer, Signature, Type
from anywarp.ir.values import (
    Aggregate,
    Argument,
    Block,
    Constant,
    Expression,
    Instruction,
    Literal,
    Symbol,
    Value,
    escape,
)

GLOBAL_SPACE, SHARED_SPACE, CONSTANT_SPACE = 1, 3, 4
LOCAL_LINKAGES = ("internal", "private")
_SYMBOL = re.compile(r'@("[^"]*"|[-\w.$]+)')


@dataclass(eq=False, repr=False)
class Function:
    """A definition or a declaration.

    A parsed body stays text until `blocks` is first read: most passes touch few functions, and
    `mentions` lets them skip the others at the cost of a substring search.
    """

    name: str
    result: Type
    arguments: list[Argument] = field(default_factory=list)
    linkage: str = ""
    is_kernel: bool = False
    variadic: bool = False
    result_attributes: tuple[str, ...] = ()
    attributes: list[str] = field(default_factory=list)
    metadata: dict[str, str] = field(default_factory=dict)
    body_text: str | None = None
    parse_body: Callable[[Function, str], list[Block]] | None = None
    _blocks: list[Block] = field(default_factory=list)

    @property
    def blocks(self) -> list[Block]:
        if self.body_text is not None and self.parse_body is not None:
            self._blocks, self.body_text = self.parse_body(self, self.body_text), None
        return self._blocks

    @blocks.setter
    def blocks(self, blocks: list[Block]) -> None:
        self._blocks, self.body_text = blocks, None

    @property
    def is_defined(self) -> bool:
        return self.body_text is not None or bool(self._blocks)

    @property
    def entry(self) -> Block:
        return self.blocks[0]

    @property
    def symbol(self) -> Symbol:
        return Symbol(self.name)

    @property
    def signature(self) -> Signature:
        return Signature(self.result, tuple(each.type for each in self.arguments), self.variadic)

    def attribute(self, key: str) -> str | None:
        """The value of a `"key"="value"` attribute."""
        start = f'"{key}"="'
        found = [text[len(start) : -1] for text in self.attributes if text.startswith(start)]
        return found[0] if found else None

    def mentions(self, *fragments: str) -> bool:
        """False only if the body certainly holds none of these pieces of text."""
        if self.body_text is None:
            return bool(self._blocks)
        return any(fragment in self.body_text for fragment in fragments)

    def matches(self, pattern: re.Pattern[str]) -> bool:
        """False only if the body's text certainly does not match."""
        if self.body_text is None:
            return bool(self._blocks)
        return pattern.search(self.body_text) is not None

    def symbols(self) -> set[str]:
        """The functions and variables that the body names."""
        if self.body_text is not None:
            return {name.strip('"') for name in _SYMBOL.findall(self.body_text)}
        values = (value for each in self.instructions() for value in (*each.operands, each.callee))
        return {symbol.name for value in values for symbol in symbols_in(value)}

    def calls(self, *names: str) -> list[Instruction]:
        if not self.mentions(*names):
            return []
        return [each for each in self.instructions() if each.callee_name in names]

    def instructions(self) -> Iterator[Instruction]:
        for block in self.blocks:
            yield from block.instructions

    def add_block(self, name: str) -> Block:
        self.blocks.append(Block(name))
        return self.blocks[-1]

    def owners(self) -> dict[Value, Block]:
        return {inst: block for block in self.blocks for inst in block.instructions}

    def users(self) -> defaultdict[Value, list[Instruction]]:
        users: defaultdict[Value, list[Instruction]] = defaultdict(list)
        for instruction in self.instructions():
            for operand in instruction.operands:
                users[operand].append(instruction)
        return users

    def replace_uses(self, replacements: Mapping[Value, Value]) -> None:
        """Rewrite operands, following chains such as a → b → c."""

        def resolve(value: Value) -> Value:
            while value in replacements:
                value = replacements[value]
            return value

        if replacements:
            for instruction in self.instructions():
                instruction.operands = [resolve(operand) for operand in instruction.operands]
                if instruction.callee is not None:
                    instruction.callee = resolve(instruction.callee)


@dataclass(eq=False)
class Variable:
    name: str
    content: Type
    initializer: Value | None = None
    space: int = 0
    linkage: str = ""
    is_constant: bool = False
    qualifiers: tuple[str, ...] = ()
    align: int = 0
    section: str = ""
    metadata: dict[str, str] = field(default_factory=dict)

    @property
    def symbol(self) -> Symbol:
        return Symbol(self.name, Pointer(self.space))

    @property
    def alignment(self) -> int:
        return self.align or self.content.alignment


@dataclass(eq=False, repr=False)
class Module:
    triple: str = ""
    layout: str = ""
    functions: dict[str, Function] = field(default_factory=dict)
    variables: dict[str, Variable] = field(default_factory=dict)
    type_definitions: dict[str, str] = field(default_factory=dict)
    attribute_groups: dict[str, str] = field(default_factory=dict)
    metadata: dict[str, str] = field(default_factory=dict)
    other_lines: list[str] = field(default_factory=list)

    def definitions(self, *mentioning: str) -> list[Function]:
        """The functions with bodies; given fragments, only those that may mention one."""
        return [
            function
            for function in self.functions.values()
            if function.is_defined and (not mentioning or function.mentions(*mentioning))
        ]

    def kernels(self) -> list[Function]:
        return [function for function in self.definitions() if function.is_kernel]

    def uses(self, *names: str) -> bool:
        """Whether any function calls one of these."""
        return any(function.calls(*names) for function in self.definitions())

    def become(self, other: Module) -> None:
        vars(self).update(vars(other))

    def add(self, function: Function) -> Function:
        self.functions[function.name] = function
        return function

    def declare(self, name: str, result: Type, parameters: list[Type]) -> Function:
        if name not in self.functions:
            self.add(Function(name, result, [Argument(type_) for type_ in parameters]))
        return self.functions[name]

    def add_metadata(self, node: str) -> str:
        """Returns the new node's name; `!self` in it stands for that."""
        name = f"!{1 + max((int(k[1:]) for k in self.metadata if k[1:].isdigit()), default=0)}"
        self.metadata[name] = node.replace("!self", name)
        return name

    def string(self, text: str) -> Symbol:
        """The address of a new constant that holds `text` and a terminating zero."""
        data = text.encode(errors="surrogateescape") + b"\0"
        content = Array(len(data), I8)
        name = f"anywarp.text.{len(self.variables)}"
        while name in self.variables:
            name += "_"
        self.variables[name] = Variable(
            name,
            content,
            Literal(content, f'c"{escape(data)}"'),
            linkage="private",
            is_constant=True,
            qualifiers=("unnamed_addr",),
        )
        return Symbol(name)


def symbols_in(value: Value | None) -> Iterator[Symbol]:
    if isinstance(value, Symbol):
        yield value
    elif isinstance(value, Aggregate | Expression):
        for part in value.elements if isinstance(value, Aggregate) else value.operands:
            yield from symbols_in(part)


def substitute_symbols(value: Value, replacements: Mapping[str, Constant]) -> Value:
    """`value` with the named symbols replaced, however deep in a constant they lie."""
    if isinstance(value, Symbol):
        return replacements.get(value.name, value)
    if isinstance(value, Aggregate):
        parts = tuple(substitute_symbols(part, replacements) for part in value.elements)
        return replace(value, elements=parts)
    if isinstance(value, Expression):
        parts = tuple(substitute_symbols(part, replacements) for part in value.operands)
        return replace(value, operands=parts)
    return value
