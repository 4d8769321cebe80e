"""Calls, constructors and braced lists, none of which C has as C++ does."""

from __future__ import annotations

import re

from clang.cindex import CursorKind as Kind
from clang.cindex import Type
from clang.cindex import TypeKind as Of

from anywarp import installation
from anywarp.translate.opencl import builtins, textures, typenames
from anywarp.translate.opencl.expressions import Expressions, grouped, has_effects
from anywarp.translate.opencl.nodes import (
    ARRAYS,
    Node,
    Refusal,
    Tree,
    call_parts,
    element_of,
    is_reference,
    unqualified,
)
from anywarp.translate.opencl.spaces import FunctionSpaces, constructor_initializers
from anywarp.translate.opencl.typenames import PRIVATE, native_vector, padded, scalar


def default_constructor(kind: Type, tree: Tree) -> Node | None:
    """The one that the user wrote, unless it does nothing."""
    for method in (each for each in kind.get_methods() if each.is_default_constructor()):
        found = tree.node(method.get_definition() or method)
        is_empty = (
            found.body and not found.body.children and not any(constructor_initializers(found))
        )
        if not is_empty and not method.is_default_method() and not method.is_deleted_method():
            return found
    return None


def needs_construction(kind: Type, tree: Tree) -> bool:
    return any(
        default_constructor(part, tree) or any(tree.node(f).initializer for f in part.get_fields())
        for part in typenames.parts(kind)
        if part.kind == Of.RECORD
    )


def _is_copy(call: Node) -> bool:
    if call.target is None:
        return len(call.arguments) == 1 and unqualified(call.arguments[0].type) == unqualified(
            call.type
        )
    return bool(
        call.target.cursor.is_copy_constructor() or call.target.cursor.is_move_constructor()
    )


def is_trivial_construction(node: Node) -> bool:
    """Whether it stands for a variable that has no initializer."""
    is_default = (
        node.kind == Kind.CALL_EXPR and node.target and node.target.kind == Kind.CONSTRUCTOR
    )
    is_unwritten = is_default and not node.arguments and not node.text.endswith((")", "}"))
    return bool(is_unwritten) and not needs_construction(node.type, node.tree)


def _can_borrow(function: Node) -> bool:
    """Our own headers define many device functions in plain C++, which translates as any does."""
    body = function.body
    return bool(
        body
        and function.source.path.is_relative_to(installation.INCLUDE)
        and body.text.startswith("{")
        and not re.search(r"(?i)anywarp|\basm\b", body.text)
    )


class Calls(Expressions):
    def passed(self, value: Node, receiver: Type) -> str:
        return self.address(value) if is_reference(receiver) else self.emit(value)

    def call(self, node: Node) -> str:
        if _is_copy(node):
            return grouped(self.emit(node.arguments[0]))
        function, receiver, arguments = call_parts(node)
        if function.has(Kind.CUDAGLOBAL_ATTR):
            raise Refusal("a launch from a kernel")
        if function.name == "operator=" and function.cursor.is_default_method():
            return self._assignment(node, receiver, arguments[0])
        if function.kind == Kind.CONSTRUCTOR and not arguments:
            return self.default_value(node.type)
        if function.is_system and (text := self._built_in(node, function, receiver, arguments)):
            return text
        if function.body is None:
            raise Refusal(f"a call of {function.name}, whose definition was not found")
        if function.type.is_function_variadic():
            raise Refusal(f"{function.name}, which takes a varying number of arguments")
        texts = [self.passed(a, p.type) for a, p in zip(arguments, function.arguments, strict=True)]
        before = [self.object_pointer(receiver)] if function.has_self else []
        return self._call_text(
            node, self.spaces.callee(node), before, list(zip(arguments, texts, strict=True))
        )

    def _listed(self, node: Node, arguments: list[tuple[Node, str]]) -> str:
        """The arguments, with the line breaks and comments that are between them."""
        pieces = []
        for index, (argument, text) in enumerate(arguments):
            before = arguments[index - 1][0] if index else None
            if before and node.start <= before.end <= argument.start < node.end:
                is_plain = node.source.bare[before.end : argument.start].strip() == ","
                pieces.append(node.source.marked(before.end, argument.start) if is_plain else ", ")
            elif before:
                pieces.append(", ")
            pieces.append(text)
        return "".join(pieces)

    def _call_text(
        self,
        node: Node,
        callee: FunctionSpaces,
        before: list[str],
        arguments: list[tuple[Node, str]],
    ) -> str:
        name, after = self.scope.call(callee)
        text = (
            f"{name}({', '.join(filter(None, (*before, self._listed(node, arguments), *after)))})"
        )
        return f"(*{text})" if is_reference(callee.function.cursor.result_type) else text

    def _assignment(self, node: Node, receiver: Node | None, value: Node) -> str:
        for part in list(typenames.parts(node.type))[1:]:
            methods = part.get_methods() if part.kind == Of.RECORD else ()
            if any(
                m.is_copy_assignment_operator_method() and not m.is_default_method()
                for m in methods
            ):
                raise Refusal(
                    f"assigning a class whose member {part.spelling} has its own operator="
                )
        if (
            receiver is None
            or receiver.is_pointer
            or receiver.start != node.start
            or value.end != node.end
        ):
            return f"(*{self.object_pointer(receiver)} = {self.emit(value)})"
        return self.splice(node, [(receiver, self.emit(receiver)), (value, self.emit(value))])

    def default_value(self, kind: Type) -> str:
        tree = self.spaces.function.tree
        if not needs_construction(kind, tree):
            return self.zero(kind)
        if kind.kind in ARRAYS:
            raise Refusal("an array of objects that need constructing")
        constructor = default_constructor(kind, tree) or tree.node(kind.get_declaration())
        if constructor.arguments and all(each.initializer for each in constructor.arguments):
            defaults = [self.passed(each.operands[-1], each.type) for each in constructor.arguments]
        else:
            defaults = []
        spaces = (
            (PRIVATE,),
            *(padded((PRIVATE,), typenames.depth(p.type)) for p in constructor.arguments),
        )
        name, after = self.scope.call(self.scope.program.inference.of(constructor, spaces))
        return f"{name}({', '.join([*defaults, *after])})"

    def initial(self, node: Node) -> str:
        """A value where braces need no type before them."""
        node = node.core if node.core.kind == Kind.INIT_LIST_EXPR else node
        is_aggregate = node.type.kind in (Of.RECORD, *ARRAYS) and not native_vector(node.type)
        return (
            self._braces(node)
            if node.kind == Kind.INIT_LIST_EXPR and is_aggregate
            else self.emit(node)
        )

    def braced_value(self, node: Node) -> str:
        kind, operands = node.type, node.operands
        if not operands and kind.kind not in ARRAYS:
            return self.default_value(kind)
        if len(operands) == 1 and unqualified(operands[0].type) == unqualified(kind):
            return grouped(self.emit(operands[0]))
        if name := native_vector(kind):
            values = [self.converted(each, name[:-1]) for each in operands]
            return f"({name})({', '.join([*values, *['0'] * (int(name[-1]) - len(values))])})"
        if name := scalar(kind):
            return grouped(self.converted(operands[0], name))
        if kind.kind == Of.POINTER:
            return grouped(self.emit(operands[0]))
        return f"({self.types.value(kind)}){self._braces(node)}"

    def _braces(self, node: Node) -> str:
        """libclang shows a list as it was written, without conversions or omitted values."""
        kind, operands, tree = node.type, node.operands, node.tree
        is_array = kind.kind in ARRAYS
        fields = [] if is_array else [tree.node(each) for each in kind.get_fields()]
        slots = (
            [kind.get_array_element_type()] * len(operands)
            if is_array
            else [f.type for f in fields]
        )
        if not is_array and typenames.bases(kind):
            raise Refusal("braces that initialise a derived class")
        if any(each.has(Kind.MEMBER_REF) for each in operands):
            if needs_construction(kind, tree):
                raise Refusal("designated initializers for a class with default values")
            return self.splice(
                node, ((e.operands[-1], self.initial(e.operands[-1])) for e in operands)
            )
        for value, slot in zip(operands, slots, strict=False):
            is_elided = slot.get_canonical().kind in (Of.RECORD, *ARRAYS) and scalar(value.type)
            is_special = any(map(native_vector, typenames.parts(kind))) or needs_construction(
                kind, tree
            )
            is_class = element_of(slot).kind == Of.RECORD and not element_of(slot).is_pod()
            if is_elided and (is_special or is_class) and [each.value for each in operands] != [0]:
                raise Refusal("a list that leaves out the braces or the constructors of its parts")
        texts = [
            self.address(value)
            if index < len(slots) and is_reference(slots[index])
            else self.initial(value)
            for index, value in enumerate(operands)
        ]
        if needs_construction(kind, tree):
            if is_array and len(operands) < kind.get_array_size():
                raise Refusal("an array of objects that need constructing")
            omitted = [
                self.initial(f.initializer) if f.initializer else self._omitted(f)
                for f in fields[len(texts) :]
            ]
            return f"{{{', '.join(texts + omitted)}}}"
        return self.splice(node, zip(operands, texts, strict=True)) if texts else "{0}"

    def _omitted(self, field: Node) -> str:
        value = self.default_value(field.type)
        return f"{{{value}}}" if field.type.kind in ARRAYS else value

    def _built_in(
        self, node: Node, function: Node, receiver: Node | None, arguments: list[Node]
    ) -> str | None:
        """None for a function that translates as the user's own do."""
        name = function.name
        if name == "printf":
            return self._printf(node, arguments)
        if name in ("__assert_fail", "__trap"):
            return self.scope.failure(node, is_assertion=name != "__trap")
        if textures.FUNCTIONS.fullmatch(name):
            given = [
                each for each in arguments if not each.source.is_system
            ]  # Without the default mode.
            texel = self.types.value(given[0].type if name.endswith("write") else node.type)
            self.scope.program.follows_pointers = True
            return self.apply(
                textures.recipe_for(name, texel, len(given)), list(map(self.emit, given))
            )
        if name in ("move", "forward"):
            return grouped(self.emit(arguments[0]))
        if (name.startswith("make_") and node.type.kind == Of.RECORD) or unqualified(
            node.type
        ) == "dim3":
            return self._made(node, arguments)
        if (
            node.value is not None
            and not any(map(has_effects, arguments))
            and function.parent.kind != Kind.TRANSLATION_UNIT
            and not arguments
        ):
            return self.constant(node)
        if name in ("min", "max", "clamp") and is_reference(function.cursor.result_type):
            name = f"std_{name}"
        pointers = [each.is_pointer or each.is_array for each in arguments]
        call = builtins.Call(
            name,
            scalar(node.type) or native_vector(node.type) or "",
            [scalar(each.type) or native_vector(each.type) or "" for each in arguments],
            [
                padded(self.spaces.pointee(a), 1)[0] if p else PRIVATE
                for a, p in zip(arguments, pointers, strict=True)
            ],
        )
        recipe = None if function.has_self else builtins.recipe_for(call)
        is_opaque = any(not kind and not p for kind, p in zip(call.types, pointers, strict=True))
        if recipe is None or (is_opaque and "(*({0}) =" not in recipe.text):
            if _can_borrow(function):
                return None
            if node.value is not None and not any(map(has_effects, arguments)):
                return self.constant(node)
            raise Refusal(f"{function.qualified_name}, which has no counterpart in OpenCL C 1.2")
        self.scope.check_meeting(node)
        texts = [
            self.converted(each, call.result if recipe.is_generic else kind)
            if scalar(each.type)
            else self.emit(each)
            for each, kind in zip(arguments, call.types, strict=True)
        ]
        return self.apply(recipe, texts)

    def _made(self, node: Node, arguments: list[Node]) -> str:
        if name := native_vector(node.type):
            values = [(each, self.converted(each, name[:-1])) for each in arguments]
            return f"({name})({self._listed(node, values)})"
        if arguments[0].type.kind == Of.RECORD:
            whole = grouped(self.emit(arguments[0]))
            return f"({self.types.value(node.type)}){{{whole}.x, {whole}.y, {whole}.z}}"
        values = [(each, self.emit(each)) for each in arguments]
        return f"({self.types.value(node.type)}){{{self._listed(node, values)}}}"

    def _printf(self, node: Node, arguments: list[Node]) -> str:
        if arguments[0].written.core.kind != Kind.STRING_LITERAL:
            raise Refusal("printf with a format that is not a literal")
        # Clang joins the pieces, between which macros such as PRIu64 may cut a conversion.
        text, letters = builtins.printf_format(arguments[0].written.core.name)
        for letter, argument in zip(letters, arguments[1:], strict=False):
            if letter == "s" and argument.written.core.kind != Kind.STRING_LITERAL:
                raise Refusal("%s in printf, for anything but a literal")
        self.scope.program.prints = True
        values = [(arguments[0], text), *((each, self.emit(each)) for each in arguments[1:])]
        return f"printf({self._listed(node, values)})"
