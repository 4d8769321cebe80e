"""What names mean inside one function, and what it needs beyond its own parameters.

OpenCL C 1.2 has no variables at file scope but constants, and only a kernel can declare shared
memory. So those are passed down from the kernel to whichever function uses them.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from clang.cindex import CursorKind as Kind
from clang.cindex import StorageClass, Type
from clang.cindex import TypeKind as Of

from anywarp.translate.opencl import builtins, naming, typenames
from anywarp.translate.opencl.nodes import ARRAYS, Node, Refusal, is_reference
from anywarp.translate.opencl.spaces import FunctionSpaces, home_of, is_number
from anywarp.translate.opencl.typenames import CONSTANT, GLOBAL, LOCAL, literal, scalar

if TYPE_CHECKING:
    from anywarp.translate.opencl.program import Program


@dataclass(frozen=True)
class Need:
    name: str
    parameter: str
    # How a kernel declares it, unless it is a parameter there too, and how it passes it on.
    declaration: str = ""
    from_kernel: str = ""
    # The host's variable that holds its initial value.
    symbol: str = ""


DYNAMIC_SHARED = Need("dynamic_shared", "__local ulong2 *dynamic_shared")
_EXCHANGE = Need("ocl_exchange", "__local ulong *ocl_exchange", "__local ulong ocl_exchange[1024];")
_FAILURE = Need("ocl_failed_line", "__global int *ocl_failed_line", symbol="oclFailedLine")


def is_dynamic_shared(variable: Node) -> bool:
    return home_of(variable) == LOCAL and variable.cursor.storage_class == StorageClass.EXTERN


@dataclass
class Scope:
    program: Program
    spaces: FunctionSpaces
    # Locals that would hide something at file scope, which therefore get another name.
    renamed: set[str] = field(default_factory=set)
    needs: dict[str, Need] = field(default_factory=dict)
    locals: dict[Node, str] = field(default_factory=dict)
    temporaries: list[str] = field(default_factory=list)
    outer_names: set[str] = field(default_factory=set)

    @property
    def is_kernel(self) -> bool:
        return self.spaces.function.has(Kind.CUDAGLOBAL_ATTR)

    def declare(self, variable: Node) -> str:
        name = variable.name or f"unused{len(self.locals)}"
        if variable.kind == Kind.PARM_DECL and name in self.locals.values():
            name += str(len(self.locals))  # The members of a parameter pack share a name.
        is_taken = name in self.renamed or naming.KEYWORDS.fullmatch(name)
        self.locals[variable] = name + "_" * bool(is_taken)
        return self.locals[variable]

    def temporary(self, value: Node) -> str:
        """For a reference to bind to. A compound literal would be in no address space."""
        name, spaces = f"ocl_value{len(self.temporaries) + 1}", self.spaces.pointee(value)
        self.temporaries.append(self.program.types.declare(value.type, name, spaces, qualifiers=[]))
        return name

    def need(self, need: Need) -> str:
        self.needs[need.name] = need
        self.outer_names.add(need.name)
        return need.name

    def exchange(self) -> str:
        return self.need(_EXCHANGE)

    def failure(self, call: Node, is_assertion: bool) -> str:
        """A kernel cannot stop, so the host reports it when it next waits."""
        line = call.source.line(call.start)
        return f"(void)(*{self.need(_FAILURE)} = {line if is_assertion else -line})"

    def use_recipe(self, recipe: builtins.Recipe) -> None:
        self.outer_names.update(re.findall(r"(\w+)\(", recipe.text))
        if recipe.helper:
            self.program.helpers[recipe.helper] = None

    def check_meeting(self, call: Node) -> None:
        if call in self.program.lockstep.unsafe:
            raise Refusal(f"{call.name} where only some of a block's threads may arrive")

    def call(self, callee: FunctionSpaces) -> tuple[str, list[str]]:
        """The name of the callee's copy, and the arguments that follow the written ones."""
        name, needs = self.program.function(callee)
        self.outer_names.add(name)
        passed = [self.need(each) for each in needs]
        if self.is_kernel:
            passed = [each.from_kernel or each.name for each in needs]
        return name, passed

    def named_number(self, declaration: Node, value: int | float, kind: Type) -> str:
        text = literal(value, kind)
        fits_enum = isinstance(value, int) and -(1 << 31) < value < 1 << 31
        is_enum = fits_enum and (
            scalar(kind) == "int" or (kind.kind == Of.ENUM and kind.get_size() == 4)
        )
        if declaration.is_system:
            return text
        name = self.program.names.give(
            declaration, declaration.name, naming.identifier(declaration.qualified_name)
        )
        self.outer_names.add(name)
        definition = (
            f"enum {{ {name} = {value} }};"
            if is_enum
            else f"__constant {scalar(kind)} {name} = {text};"
        )
        comment = declaration.source.comment_beside(declaration.end)
        self.program.constants[name] = definition + comment
        return name

    def variable(self, variable: Node) -> str:
        if variable in self.locals:
            return (
                f"(*{self.locals[variable]})"
                if is_reference(variable.type)
                else self.locals[variable]
            )
        if is_number(variable) and variable.value is not None:
            return self.named_number(variable, variable.value, variable.type)
        if is_dynamic_shared(variable):
            return f"({self.dynamic_shared(variable)})"
        if (home := home_of(variable)) == CONSTANT:
            self.outer_names.add(name := self.program.table(variable))
            return name
        if home not in (GLOBAL, LOCAL):
            raise Refusal(f"{variable.name}, whose declaration was not translated")
        name = self.need(self._passed_down(variable, home))
        is_direct = variable.type.kind in ARRAYS or (self.is_kernel and home == LOCAL)
        return name if is_direct else f"(*{name})"

    def dynamic_shared(self, variable: Node) -> str:
        return f"({self.pointer_for(variable, '', LOCAL)}){self.need(DYNAMIC_SHARED)}"

    def pointer_for(self, variable: Node, name: str, home: str) -> str:
        kind = variable.cursor.type if variable.cursor.type.kind in ARRAYS else variable.type
        pointee = kind.get_array_element_type() if kind.kind in ARRAYS else kind
        return self.program.types.pointer_to(
            pointee, name, (home, *self.spaces.of_variable(variable))
        )

    def _passed_down(self, variable: Node, home: str) -> Need:
        name = self.program.names.give(variable, variable.name)
        parameter = self.pointer_for(variable, name, home)
        if home == LOCAL:
            spaces = self.spaces.of_variable(variable)
            declaration = self.program.types.declare(variable.cursor.type, name, spaces, LOCAL)
            from_kernel = name if variable.type.kind in ARRAYS else f"&{name}"
            return Need(
                name, parameter, f"{declaration}{typenames.alignment_of(variable)};", from_kernel
            )
        if "anywarp_managed" in variable.text:
            raise Refusal(f"the __managed__ variable {name}")
        if any(part.kind == Of.POINTER for part in typenames.parts(variable.type)):
            self.program.follows_pointers = True
            values = variable.initializer.walk() if variable.initializer else ()
            if any(each.kind in (Kind.DECL_REF_EXPR, Kind.STRING_LITERAL) for each in values):
                raise Refusal(f"{name}, whose initial value holds an address")
        # A kernel's parameter cannot be a pointer to a pointer.
        opening = f"{parameter} = (__global void *){name}_address;" * bool(
            typenames.depth(variable.type)
        )
        return Need(
            name,
            parameter,
            opening,
            symbol=f"::{variable.qualified_name}{variable.template_arguments}",
        )
