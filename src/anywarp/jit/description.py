"""What the runtime must know about a program before any kernel is compiled."""

from __future__ import annotations

from collections.abc import Iterator
from math import prod

from anywarp.errors import UnsupportedError
from anywarp.ir.data import image_of
from anywarp.ir.module import Function, Module, Variable
from anywarp.jit.record import Field, encode
from anywarp.passes.arguments import argument_layout
from anywarp.passes.function_ids import function_id
from anywarp.passes.primitives import MOST_THREADS, PREFIX
from anywarp.passes.shared_memory import is_static_shared, shared_layout
from anywarp.passes.specialize import CONSTANT_SECTION, argument_kind, integer_members
from anywarp.passes.utilities import closure, reference_graph
from anywarp.passes.variables import MANAGED_SECTION, runtime_variables
from anywarp.symbols import demangle

_LAUNCH_LOG = PREFIX + "launch_log"


def _place(offset: int, size: int, kind: str) -> list[Field]:
    return [("offset", offset), ("bytes", size), ("kind", kind)]


def _kernel_fields(
    kernel: Function, shared: list[Variable], constants: list[int], launches: bool
) -> Iterator[Field]:
    places, total = argument_layout(kernel.arguments)
    bounds = kernel.attribute("nvvm.maxntid") or str(MOST_THREADS)
    yield "name", kernel.name
    yield "id", function_id(kernel.name)
    yield "launches", launches
    yield "argument_bytes", total
    yield "shared_bytes", shared_layout(shared)[1]
    yield "max_threads", min(prod(map(int, bounds.split(","))), MOST_THREADS)
    for argument, (offset, size) in zip(kernel.arguments, places, strict=True):
        members = (_place(*each, "integer") for each in integer_members(argument).items())
        fields = _place(offset, size, argument_kind(argument))
        yield "parameter", encode([*fields, *(("member", encode(each)) for each in members)])
    for index in constants:
        yield "constant", encode([("variable", index)])


def _variable_fields(variable: Variable, indices: dict[str, int]) -> Iterator[Field]:
    assert variable.initializer is not None
    image = image_of(variable.initializer)
    yield "name", variable.name
    yield "bytes", variable.content.size
    yield "alignment", variable.alignment
    yield "managed", variable.section == MANAGED_SECTION
    yield "specialized", variable.section == CONSTANT_SECTION
    if variable.section == CONSTANT_SECTION and image.relocations:
        raise UnsupportedError(f"an address in the ANYWARP_CONSTANT {demangle(variable.name)}")
    yield "image", bytes(image.data)
    for each in image.relocations:
        if each.symbol not in indices:
            raise UnsupportedError(
                f"initialising {demangle(variable.name)} with &{demangle(each.symbol)}"
            )
        place = [
            ("offset", each.offset),
            ("variable", indices[each.symbol]),
            ("addend", each.addend),
        ]
        yield "relocation", encode(place)


def describe(module: Module) -> bytes:
    graph, variables = reference_graph(module), runtime_variables(module)
    shared = [each for each in module.variables.values() if is_static_shared(each)]
    indices = {variable.name: index for index, variable in enumerate(variables)}
    fields: list[Field] = [("variable", encode(_variable_fields(v, indices))) for v in variables]
    specialized = [each.name for each in variables if each.section == CONSTANT_SECTION]
    for kernel in module.kernels():
        reached = closure([kernel.name], graph)
        used = [each for each in shared if each.name in reached]
        constants = [indices[name] for name in specialized if name in reached]
        fields.append(
            ("kernel", encode(_kernel_fields(kernel, used, constants, _LAUNCH_LOG in reached)))
        )
    return encode(fields)
