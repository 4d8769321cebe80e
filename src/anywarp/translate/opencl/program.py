"""The .cl file of one CUDA file: its kernels, and all that they reach."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from clang.cindex import CursorKind as Kind
from clang.cindex import TemplateArgumentKind

from anywarp.translate.files import Problem, marker
from anywarp.translate.opencl import naming
from anywarp.translate.opencl.functions import Function, host_supplied
from anywarp.translate.opencl.lockstep import Checker
from anywarp.translate.opencl.nodes import FUNCTIONS, Node, Refusal, Tree, element_of
from anywarp.translate.opencl.scope import Need, Scope
from anywarp.translate.opencl.sources import plain
from anywarp.translate.opencl.spaces import FunctionSpaces, Inference, parameter_depth
from anywarp.translate.opencl.typenames import CONSTANT, GLOBAL, PRIVATE, Spaces, Types

_EXTENSIONS = {
    "cl_khr_fp64": r"\bdouble|\d\.\d*(e[-+]?\d+)?\b(?![\w.])",
    "cl_khr_int64_base_atomics": r"\batom_(add|sub|xchg|cmpxchg)\(",
    "cl_khr_int64_extended_atomics": r"\batom_(min|max|and|or|xor)\(",
}


def template_arguments(function: Node) -> list[str | int]:
    cursor, found = function.cursor, []
    for index in range(max(0, cursor.get_num_template_arguments())):
        try:
            kind = cursor.get_template_argument_kind(index)
        except ValueError:  # The binding knows only some kinds.
            kind = None
        if kind == TemplateArgumentKind.TYPE:
            found.append(cursor.get_template_argument_type(index).get_canonical().spelling)
        else:
            is_number = kind == TemplateArgumentKind.INTEGRAL
            found.append(_template_value(function, index) if is_number else "")
    return found


def _template_value(function: Node, index: int) -> int:
    template = function.cursor.specialized_template
    parameters = [
        each
        for each in template.get_children()
        if each.kind.name.startswith("TEMPLATE_") and each.kind.is_declaration()
    ]
    kind = parameters[index].type.get_canonical()
    kind = kind.get_declaration().enum_type.get_canonical() if kind.kind.name == "ENUM" else kind
    is_unsigned = kind.kind.name in ("BOOL", "UCHAR", "USHORT", "UINT")
    cursor = function.cursor
    return int(
        cursor.get_template_argument_unsigned_value(index)
        if is_unsigned
        else cursor.get_template_argument_value(index)
    )


@dataclass(frozen=True)
class Kernel:
    function: Node
    name: str
    needs: list[Need]


@dataclass
class Program:
    tree: Tree
    field_spaces: dict[Node, Spaces]
    lockstep: Checker
    names: naming.Names = field(default_factory=naming.Names)
    helpers: dict[str, None] = field(default_factory=dict)
    constants: dict[str, str] = field(default_factory=dict)
    kernels: list[Kernel] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    # The functions that were translated, of which templates have several copies.
    translated: list[Node] = field(default_factory=list)
    prints: bool = False
    # Whether kernels may reach memory that none of their arguments points into.
    follows_pointers: bool = False

    def __post_init__(self) -> None:
        self.types = Types(self.names, self.tree, self.field_spaces)
        self.inference = Inference(self.field_spaces)
        self._copies: dict[FunctionSpaces, tuple[str, list[Need]] | None] = {}
        self._tables: dict[str, str] = {}
        self._definitions: list[str] = []
        self._caller: Node | None = None

    def refuse(self, node: Node, reason: str) -> None:
        node = self._caller if node.source.is_system and self._caller else node
        self.problems.append(Problem(node.source.path, node.source.line(node.start), reason))

    def add_kernel(self, function: Node) -> None:
        self._caller = function
        given = ((), *((GLOBAL,) * parameter_depth(each) for each in function.arguments))
        name, needs = self.function(self.inference.of(function, given))
        self.kernels.append(Kernel(function, name, host_supplied(needs)))

    def _name_for(self, spaces: FunctionSpaces) -> str:
        function = spaces.function
        if function.kind == Kind.CONSTRUCTOR or function.kind not in FUNCTIONS:
            record = function.parent if function.kind == Kind.CONSTRUCTOR else function
            words = ["make", self.types.value(record.type)]
        else:
            is_member = function.kind != Kind.FUNCTION_DECL
            words = [naming.identifier(function.parent.type.spelling)] * is_member
            words.append(naming.function_name(function.name))
        words += [
            naming.identifier(str(each)) for each in template_arguments(function) if each != ""
        ]
        short = "_".join(words)
        kinds = [
            naming.identifier(re.sub(r"const |[*&]|__restrict", "", p.type.spelling))
            for p in function.arguments
        ]
        places = [
            (each[0] or "private").strip("_")
            for each in spaces.given[not function.has_self :]
            if each
        ]
        is_other_copy = function in self.translated
        return self.names.give(
            spaces, short, "_".join([short, *(places if is_other_copy else kinds[:3])])
        )

    def function(self, spaces: FunctionSpaces) -> tuple[str, list[Need]]:
        if spaces not in self._copies:
            self._copies[spaces] = None
            self._copies[spaces] = self._define(spaces)
        found = self._copies[spaces]
        if found is None:
            raise Refusal(f"a recursive call of {spaces.function.name}")
        return found

    def _define(self, spaces: FunctionSpaces) -> tuple[str, list[Need]]:
        function, scope, name = spaces.function, Scope(self, spaces), "untranslated"
        try:
            name = self._name_for(spaces)
            text = Function(scope).definition(name)
            if hidden := (scope.outer_names | self.types.used) & set(scope.locals.values()):
                scope = Scope(self, spaces, hidden)
                text = Function(scope).definition(name)
        except Refusal as refusal:
            self.refuse(function, str(refusal))
            text = marker(str(refusal)) + function.text
        is_first = not any(
            each.start == function.start and each.source is function.source
            for each in self.translated
        )
        comment = function.source.comments_above(pattern_of(function).start) if is_first else ""
        self.translated.append(function)
        self._definitions.append(comment + function.source.location_mark(function.start) + text)
        return name, list(scope.needs.values())

    def table(self, variable: Node) -> str:
        """A constant array or struct, which OpenCL allows at file scope."""
        is_constant = (
            variable.type.is_const_qualified() or element_of(variable.type).is_const_qualified()
        )
        if not is_constant or variable.initializer is None:
            raise Refusal(
                f"the {'static' if variable.is_local else 'host'} variable {variable.name}"
            )
        name = self.names.give(variable, variable.name)
        if name not in self._tables:
            writer = Function(Scope(self, FunctionSpaces(self.inference, variable, ((PRIVATE,),))))
            head = self.types.declare(variable.cursor.type, name, (CONSTANT,), CONSTANT, [])
            location = variable.source.location_mark(variable.start)
            self._tables[name] = f"{location}{head} = {writer.initial(variable.initializer)};"
        return name

    def sections(self) -> tuple[str, str]:
        """What precedes the user's macros, and what follows them."""
        for record, reason in self.types.define_structs():
            self.refuse(record, reason)
        groups = ("\n".join(self.types.typedefs.values()), *self.types.structs.values())
        rest = ("\n".join(self.constants.values()), *self._tables.values(), *self._definitions)
        code = "\n\n".join(filter(None, (*groups, *rest))) + "\n"
        pragmas = "\n".join(
            f"#ifdef {name}\n#pragma OPENCL EXTENSION {name} : enable\n#endif"
            for name, sign in _EXTENSIONS.items()
            if re.search(sign, plain("".join((code, *self.helpers))))
        )
        return "".join(f"{each}\n\n" for each in (pragmas, *self.helpers) if each), code


def pattern_of(function: Node) -> Node:
    """The text that a template's instance was made from."""
    template = function.cursor.specialized_template
    if template is None or function.text.replace(" ", "").startswith("template<>"):
        return function
    return function.tree.node(template.get_definition() or template)


def translate(kernels: list[Node]) -> Program:
    """Starts again whenever a member of a struct turns out to point into another address space."""
    lockstep = Checker()
    for kernel in kernels:
        lockstep.follow(kernel, frozenset(), is_partial=False)
    field_spaces: dict[Node, Spaces] = {}
    while True:
        known, program = len(field_spaces), Program(kernels[0].tree, field_spaces, lockstep)
        for kernel in kernels:
            program.add_kernel(kernel)
        if len(field_spaces) == known:
            return program
