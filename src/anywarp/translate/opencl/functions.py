"""One copy of a kernel, a function, a method or a constructor, as an OpenCL C function."""

from __future__ import annotations

import re
from collections.abc import Iterator

from clang.cindex import CursorKind as Kind
from clang.cindex import Type
from clang.cindex import TypeKind as Of

from anywarp.translate.opencl import naming, typenames
from anywarp.translate.opencl.calls import needs_construction
from anywarp.translate.opencl.lockstep import may_change
from anywarp.translate.opencl.nodes import (
    ARRAYS,
    FUNCTIONS,
    Node,
    Refusal,
    is_reference,
    unqualified,
)
from anywarp.translate.opencl.predication import Predicated, can_predicate
from anywarp.translate.opencl.scope import DYNAMIC_SHARED, Need
from anywarp.translate.opencl.sources import plain
from anywarp.translate.opencl.spaces import constructor_initializers, parameter_depth
from anywarp.translate.opencl.typenames import GLOBAL, PRIVATE

_WIDTH = 100


def host_supplied(needs: list[Need]) -> list[Need]:
    """A kernel's added parameters, in the order in which the support file sets them."""
    return [each for each in needs if each.symbol] + [DYNAMIC_SHARED] * (DYNAMIC_SHARED in needs)


class Function(Predicated):
    """Where a class has only an implicit constructor, the class stands for it."""

    def definition(self, name: str) -> str:
        function = self.spaces.function
        self._opening: list[str] = []
        parameters = list(self._parameters(function))
        is_constructor = function.kind == Kind.CONSTRUCTOR or function.kind not in FUNCTIONS
        if is_constructor:
            record = function.parent if function.kind == Kind.CONSTRUCTOR else function
            self._opening += self._initialization(record)
        body = self._body(function.body) if function.body else "{\n}"
        self._opening[:0] = [f"{each};" for each in self.scope.temporaries]
        parameters += self._needed_parameters()
        if is_constructor:
            result = f"{self.types.value(record.type)} {name}"
            closing = body.rindex("}")
            body = f"{body[:closing].rstrip()}\n  return *self;\n{body[closing:]}"
        else:
            result = self.types.declare(
                function.cursor.result_type, name, self.spaces.result, qualifiers=[]
            )
        opening = body.index("{") + 1
        indent = re.search(r"\n([ \t]+)[^\s#]", plain(body))
        lines = "".join(f"\n{indent[1] if indent else '  '}{line}" for line in self._opening)
        head = f"{'__kernel ' * self.scope.is_kernel}{result}("
        separator = ", " if len(head + ", ".join(parameters)) < _WIDTH else ",\n" + " " * len(head)
        return (
            f"{head}{separator.join(parameters) or 'void'}) {body[:opening]}{lines}{body[opening:]}"
        )

    def _body(self, body: Node) -> str:
        is_unsafe = self.scope.is_kernel and not self.scope.program.lockstep.unsafe.isdisjoint(
            body.walk()
        )
        return (
            self.predicated_body(body)
            if is_unsafe and can_predicate(body)
            else self.statement(body)
        )

    def _parameters(self, function: Node) -> Iterator[str]:
        if function.has_self:
            qualifiers = ["const"] * function.cursor.is_const_method()
            yield self.types.declare(
                function.parent.type, "*self", (), self.spaces.given[0][0], qualifiers
            )
        for parameter in function.arguments:
            if self.scope.is_kernel and not parameter.name:
                continue  # The host cannot name it either.
            name, kind = self.scope.declare(parameter), parameter.cursor.type
            spaces = self.spaces.of_variable(parameter)
            if parameter.type.kind in ARRAYS:
                array = kind if kind.kind in ARRAYS else parameter.type
                constant = ["const"] if parameter.type.is_const_qualified() else None
                text = self.types.declare(
                    array.get_array_element_type(), f"*{name}", spaces[1:], spaces[0], constant
                )
            else:
                text = self.types.declare(kind, name, spaces)
            yield self._from_host(parameter, name, text) if self.scope.is_kernel else text

    def _from_host(self, parameter: Node, name: str, text: str) -> str:
        """Some types cannot be a kernel's parameter; those arrive as another and are converted."""
        kind, program = parameter.type, self.scope.program
        if is_reference(kind):
            raise Refusal(f"the kernel's parameter {name}, a reference")
        inner = kind.get_pointee() if kind.kind == Of.POINTER else kind
        holds = {part.kind for part in typenames.parts(inner)}
        program.follows_pointers |= Of.POINTER in holds
        if parameter_depth(parameter) > 1:
            self._opening.append(f"{text} = ({GLOBAL} void *){name}_address;")
            return f"{GLOBAL} void *{name}_address"
        if kind.kind == Of.BOOL:
            self._opening.append(f"{text} = {name}_byte;")
            return f"uchar {name}_byte"
        if (
            kind.kind == Of.RECORD
            and not typenames.native_vector(kind)
            and (holds & {Of.POINTER, Of.BOOL} or self._holds_size(kind))
        ):
            record, size = self.types.value(kind), kind.get_size()
            word = typenames.SCALARS[
                {1: Of.UCHAR, 2: Of.USHORT, 4: Of.UINT}.get(kind.get_align(), Of.ULONG)
            ]
            words = f"{word} words[{size // min(8, kind.get_align())}];"
            raw = program.names.give(("bytes", record), f"{record}_bytes")
            program.constants[raw] = f"typedef struct {{ {words} }} {raw};"
            self._opening.append(
                f"{text} = (union {{ {raw} bytes; {record} value; }}){{{name}_bytes}}.value;"
            )
            return f"{raw} {name}_bytes"
        body = self.spaces.function.body
        if kind.kind == Of.RECORD and body and may_change(parameter, body):
            # PoCL gives all of a block's threads the same struct.
            self._opening.append(f"{text} = {name}_given;")
            return self.types.declare(kind, f"{name}_given")
        return re.sub(r"\bsize_t\b", "ulong", text) if typenames.scalar(kind) else text

    def _holds_size(self, kind: Type) -> bool:
        records = (part for part in typenames.parts(kind) if part.kind == Of.RECORD)
        return any(
            "size_t" in field.type.spelling for each in records for field in each.get_fields()
        )

    def _needed_parameters(self) -> list[str]:
        needs = list(self.scope.needs.values())
        if not self.scope.is_kernel:
            return [each.parameter for each in needs]
        self._opening[:0] = [each.declaration for each in needs if each.declaration]
        return [
            f"{GLOBAL} void *{each.name}_address" if each.declaration else each.parameter
            for each in host_supplied(needs)
        ]

    def _initialization(self, record: Node) -> Iterator[str]:
        function, tree = self.spaces.function, record.tree
        written = dict(constructor_initializers(function)) if function is not record else {}
        yield f"{self.types.value(record.type)} self[1] = {{0}};"
        if None in written and unqualified(written[None].type) == unqualified(record.type):
            yield f"*self = {self.emit(written[None])};"
            return
        for base in typenames.bases(record.type):
            if None in written or needs_construction(base, tree):
                value = (
                    self.emit(written.pop(None)) if None in written else self.default_value(base)
                )
                yield (
                    f"(void){value};" if typenames.is_empty(base) else f"self->ocl_base = {value};"
                )
        for field in map(tree.node, record.type.get_fields()):
            value_node, member = (
                written.pop(field, field.initializer),
                f"self->{naming.member_name(field.name)}",
            )
            if value_node and field.type.kind in ARRAYS:
                array = self.types.declare(field.type, "values", (), PRIVATE, [])
                values = (
                    self.initial(value_node)
                    if value_node.core.kind == Kind.INIT_LIST_EXPR
                    else "{0}"
                )
                if needs_construction(field.type, tree):
                    raise Refusal("an array of objects that need constructing")
                yield f"{{ {array} = {values};"
                yield "  for (int i = 0; i < sizeof values; i++)"
                yield f"    ((char *){member})[i] = ((char *)values)[i]; }}"
            elif value_node:
                yield f"{member} = {self.passed(value_node, field.type)};"
            elif needs_construction(field.type, tree):
                yield f"{member} = {self.default_value(field.type)};"
        # What is left belongs to anonymous unions.
        for rest, value_node in written.items():
            if rest:
                yield f"self->{naming.member_name(rest.name)} = {self.emit(value_node)};"
