"""Writes a module in LLVM's textual form."""

from __future__ import annotations

import re
from itertools import zip_longest

from anywarp.errors import InternalError
from anywarp.ir.module import Function, Module, Variable
from anywarp.ir.types import VOID, Array, Pointer, Struct, Vector
from anywarp.ir.values import (
    BINARY_OPS,
    CAST_OPS,
    Aggregate,
    Argument,
    Block,
    Constant,
    Expression,
    InlineAssembly,
    Instruction,
    Integer,
    Literal,
    Symbol,
    Value,
)

_PLAIN_NAME = re.compile(r"([-a-zA-Z$._][-\w$.]*|\d+)$", re.ASCII)


def spell(name: str) -> str:
    return name if _PLAIN_NAME.match(name) else f'"{name}"'


def constant_text(value: Value) -> str:
    if isinstance(value, Integer):
        return ("false", "true")[value.value] if value.type.bits == 1 else str(value.value)
    if isinstance(value, Literal):
        return value.text
    if isinstance(value, Symbol):
        return "@" + spell(value.name)
    if isinstance(value, Aggregate):
        return _aggregate_text(value)
    if isinstance(value, InlineAssembly):
        return " ".join(["asm", *value.flags, f'"{value.text}", "{value.constraints}"'])
    assert isinstance(value, Expression), value
    parts = ", ".join(map(_typed_constant, value.operands))
    if value.op in CAST_OPS:
        return f"{value.op} ({parts} to {value.type})"
    return f"{value.op} ({value.element}, {parts})" if value.element else f"{value.op} ({parts})"


def _typed_constant(value: Value) -> str:
    return f"{value.type} {constant_text(value)}"


def _aggregate_text(value: Aggregate) -> str:
    elements = value.elements
    if isinstance(value.type, Vector) and elements.count(elements[0]) == len(elements):
        return f"splat ({_typed_constant(elements[0])})"
    parts = ", ".join(map(_typed_constant, elements))
    if isinstance(value.type, Struct):
        return f"<{{ {parts} }}>" if value.type.packed else f"{{ {parts} }}"
    return f"[{parts}]" if isinstance(value.type, Array) else f"<{parts}>"


def _join(*parts: object) -> str:
    return " ".join([str(part) for part in parts if part])


class FunctionPrinter:
    """Gives every local a unique name, keeping the one it has where that is possible."""

    def __init__(self, function: Function) -> None:
        self.function = function
        self.names: dict[Value | Block, str] = {}
        self._taken: set[str] = set()
        keeps_text = function.body_text is not None
        for argument in function.arguments:
            if keeps_text:
                self.names[argument] = "%" + spell(argument.name)
            else:
                self._name(argument, "v")
        for block in [] if keeps_text else function.blocks:
            self._name(block, "b")
            for instruction in block.instructions:
                if instruction.type is not VOID:
                    self._name(instruction, "v")

    def _name(self, local: Argument | Instruction | Block, stem: str) -> None:
        name = local.name if local.name and not local.name.isdigit() else ""
        number = len(self.names)
        while not name or name in self._taken:
            name = f"{local.name}.{number}" if local.name[:1].isalpha() else f"{stem}{number}"
            number += 1
        self._taken.add(name)
        self.names[local] = "%" + spell(name)

    def ref(self, value: Value | Block) -> str:
        if isinstance(value, Constant):
            return constant_text(value)
        if value not in self.names:
            raise InternalError(f"@{self.function.name} uses {value!r}, which it does not hold")
        return self.names[value]

    def typed(self, value: Value) -> str:
        return f"{value.type} {self.ref(value)}"

    def header(self) -> str:
        function = self.function
        arguments = [
            _join(
                each.type,
                each.by_value and f"byval({each.by_value})",
                *each.attributes,
                function.is_defined and self.names[each],
            )
            for each in function.arguments
        ] + ["..."] * function.variadic
        return _join(
            "define" if function.is_defined else "declare",
            function.linkage,
            function.is_kernel and "ptx_kernel",
            *function.result_attributes,
            function.result,
            f"@{spell(function.name)}({', '.join(arguments)})",
            *function.attributes,
            *(f"{key} {node}" for key, node in function.metadata.items() if function.is_defined),
        )

    def text(self) -> str:
        if not self.function.is_defined:
            return self.header()
        if self.function.body_text is not None:
            return f"{self.header()} {{\n{self.function.body_text}\n}}"
        lines = [self.header() + " {"]
        for block in self.function.blocks:
            lines.append(self.names[block][1:] + ":")
            lines += ["  " + self.instruction(each) for each in block.instructions]
        return "\n".join([*lines, "}"])

    def instruction(self, inst: Instruction) -> str:
        if inst.op == "#dbg":
            return f"{inst.predicate}({self.typed(inst.operands[0])}{inst.site.suffix})"
        text = _join(inst.op, *inst.flags, inst.predicate, self._operands(inst), inst.ordering)
        if inst.align:
            text += f", align {inst.align}"
        if inst.op == "alloca" and isinstance(inst.type, Pointer) and inst.type.space:
            text += f", addrspace({inst.type.space})"
        for key, node in inst.metadata.items():
            text += f", {key} {node}"
        return text if inst.type is VOID else f"{self.names[inst]} = {text}"

    def _operands(self, inst: Instruction) -> str:
        op, operands = inst.op, inst.operands
        if op in BINARY_OPS or op in ("icmp", "fcmp"):
            return f"{self.typed(operands[0])}, {self.ref(operands[1])}"
        if op in CAST_OPS:
            return f"{self.typed(operands[0])} to {inst.type}"
        if op == "call":
            return self._call(inst)
        if op == "phi":
            pairs = (f"[ {self.ref(value)}, {self.ref(to)} ]" for value, to in inst.incoming())
            return f"{inst.type} {', '.join(pairs)}"
        parts = [self.typed(operand) for operand in operands]
        labels = [f"label {self.ref(block)}" for block in inst.blocks]
        if op == "switch":
            cases = "".join(f"    {v}, {to}\n" for v, to in zip(parts[1:], labels[1:], strict=True))
            return f"{parts[0]}, {labels[0]} [\n{cases}  ]"
        if op == "ret" and not operands:
            return "void"
        named = inst.type if op == "load" else inst.element
        return ", ".join(
            [*([str(named)] if named else []), *parts, *labels, *map(str, inst.indices)]
        )

    def _call(self, call: Instruction) -> str:
        assert call.callee is not None
        arguments = ", ".join(
            _join(value.type, attributes, self.ref(value))
            for value, attributes in zip_longest(call.operands, call.site.argument_attributes)
        )
        return _join(
            *call.site.prefix,
            call.site.variadic_signature or call.type,
            f"{self.ref(call.callee)}({arguments})",
            call.site.suffix,
        )


def _variable_text(variable: Variable) -> str:
    declared = variable.initializer is None
    text = _join(
        f"@{spell(variable.name)} =",
        variable.linkage or (declared and "external"),
        *(word for word in variable.qualifiers if word.endswith("unnamed_addr")),
        variable.space and f"addrspace({variable.space})",
        *(word for word in variable.qualifiers if not word.endswith("unnamed_addr")),
        "constant" if variable.is_constant else "global",
        variable.content,
        variable.initializer and constant_text(variable.initializer),
    )
    extras = [
        variable.section and f'section "{variable.section}"',
        variable.align and f"align {variable.align}",
        *(f"{key} {node}" for key, node in variable.metadata.items()),
    ]
    return ", ".join([text, *(str(extra) for extra in extras if extra)])


def to_text(module: Module) -> str:
    sections = [
        [
            *([f'target datalayout = "{module.layout}"'] if module.layout else []),
            *([f'target triple = "{module.triple}"'] if module.triple else []),
        ],
        [f"{name} = type {body}" for name, body in module.type_definitions.items()],
        [*map(_variable_text, module.variables.values()), *module.other_lines],
        *([FunctionPrinter(function).text()] for function in module.functions.values()),
        [f"attributes {key} = {{ {body} }}" for key, body in module.attribute_groups.items()],
        [f"{key} = {node}" for key, node in module.metadata.items()],
    ]
    return "\n\n".join("\n".join(lines) for lines in sections if lines) + "\n"
