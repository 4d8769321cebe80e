"""Inline PTX is text for an assembler that only one target has. Each asm statement becomes a
function of generic IR, so that every target can run it and every pass can see what it does."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass

from anywarp.ir.builder import Builder, inserting
from anywarp.ir.module import Function, Module
from anywarp.ir.types import VOID, Int, Signature, Struct, Type, bit_width
from anywarp.ir.values import Argument, Block, CallSite, InlineAssembly, Value, unescape
from anywarp.passes.base import Pass
from anywarp.passes.primitives import PREFIX
from anywarp.passes.ptx import (  # noqa: F401 (importing them registers their rules)
    bits,
    comparisons,
    conversions,
    integers,
    matrices,
    memory,
    reals,
    synchronization,
    video,
)
from anywarp.passes.ptx.step import PREDICATE, REAL_RULES, RULES, Kind, Register, Registers, Step
from anywarp.passes.ptx.syntax import Label, Listing, Name, PtxError, Scope, parse
from anywarp.passes.ptx.terms import Term
from anywarp.passes.refuse import refusal
from anywarp.passes.utilities import closure, reference_graph, remove_unreachable_blocks

_ASSEMBLY = re.compile(r' asm (\w+ )*"')


def holds_assembly(function: Function) -> bool:
    return function.matches(_ASSEMBLY)


def _listing(assembly: InlineAssembly) -> Listing | PtxError:
    try:
        return parse(unescape(assembly.text).decode(errors="replace"))
    except PtxError as error:
        return error


class _Translation:
    """Fills in the function that stands for one asm statement."""

    def __init__(self, module: Module, function: Function, listing: Listing) -> None:
        self.builder = Builder(module, function, function.add_block("entry"))
        self.function, self.listing = function, listing
        result = function.result
        self.results = result.members if isinstance(result, Struct) else (result,)
        self.results = () if result is VOID else self.results
        self.declared: dict[tuple[Scope, str], Register] = {
            key: self._register(width) for key, width in listing.register_bits.items()
        }
        self.labels = {
            (each.scope, each.name): Block("label") for each in listing.body if type(each) is Label
        }

    def run(self, constraints: list[str], lasting: Mapping[str, int]) -> None:
        self._bind([each for each in constraints if not each.startswith("~")])
        for each in self.listing.body:
            if isinstance(each, Label):
                self.builder.jump(self.labels[each.scope, each.name])
                self.builder.place(self.labels[each.scope, each.name])
                continue
            step = Step(self.builder, each, Registers(self.declared, lasting))
            guard = step.read(each.guard, PREDICATE) if each.guard else step.constant(1, 1)
            with self.builder.when(guard.value):
                self._lower(step)
        # An empty statement that clobbers memory is the idiom for a compiler fence.
        if not self.listing.body and "~{memory}" in constraints:
            self.builder.call(PREFIX + "fence_block", VOID)
        outputs = [self._output(index, type_) for index, type_ in enumerate(self.results)]
        if isinstance(self.function.result, Struct):
            outputs = [self.builder.assemble(self.function.result, outputs)]
        self.builder.ret(*outputs)
        remove_unreachable_blocks(self.function)

    def _register(self, width: int, is_signed_constant: bool = False) -> Register:
        return Register(self.builder.variable(Int(width)), width, is_signed_constant)

    def _bind(self, constraints: list[str]) -> None:
        if any("*" in each or "m" in each for each in constraints):
            raise PtxError("an asm operand in memory")
        for index, type_ in enumerate(self.results):
            self.declared[(), f"${index}"] = self._register(bit_width(type_))
        for index, argument in enumerate(self.function.arguments, len(self.results)):
            constraint = constraints[index]
            register = self._register(bit_width(argument.type), constraint in ("n", "i"))
            if constraint.isdecimal():
                register = self.declared[(), f"${constraint}"]
            self.declared[(), f"${index}"] = register
            value = Term(self.builder, argument).as_bits().to(register.bits).value
            self.builder.store(value, register.address)

    def _output(self, index: int, type_: Type) -> Value:
        register = self.declared[(), f"${index}"]
        value = self.builder.load(Int(register.bits), register.address)
        return self.builder.reinterpret(value, type_)

    def _lower(self, step: Step) -> None:
        kinds = [kind for kind in map(Kind.named, step.modifiers) if kind]
        rule = REAL_RULES.get(step.opcode) if kinds and kinds[-1].is_real else None
        if step.opcode == "bra":
            self._branch(step)
        elif not (rule := rule or RULES.get(step.opcode)):
            raise step.refuse()
        elif result := rule(step):
            step.write(0, result)
        step.finish()

    def _branch(self, step: Step) -> None:
        step.take("uni")
        target, scope = step.operand(0), step.statement.scope
        name = target.text if isinstance(target, Name) else ""
        keys = [(scope[:depth], name) for depth in range(len(scope), -1, -1)]
        if not (found := [self.labels[key] for key in keys if key in self.labels]):
            raise step.refuse("a label outside the asm statement")
        self.builder.jump(found[0])
        self.builder.place(Block("past"))


def _stand_in(
    module: Module,
    signature: Signature,
    listing: Listing | PtxError,
    assembly: InlineAssembly,
    lasting: Mapping[str, int],
) -> Value:
    """What to call instead of an asm statement."""
    arguments = [Argument(type_) for type_ in signature.parameters]
    function = Function(f"anywarp.ptx.{len(module.functions)}", signature.result, arguments)
    function.linkage, function.attributes = "internal", ["convergent", "nounwind"]
    module.add(function)
    try:
        if isinstance(listing, PtxError):
            raise listing
        _Translation(module, function, listing).run(assembly.constraints.split(","), lasting)
    except PtxError as error:
        # It is an error only if it is still there once the kernel has been optimised.
        function.blocks, function.linkage = [], ""
        function.attributes.append(refusal(str(error)))
    return function.symbol


def _clear_named_barriers(module: Module) -> None:
    if PREFIX + synchronization.NAMED_BARRIER not in module.functions:
        return
    graph = reference_graph(module)
    for kernel in module.kernels():
        if PREFIX + synchronization.NAMED_BARRIER in closure([kernel.name], graph):
            with inserting(module, kernel, kernel.entry, 0) as builder:
                builder.call(PREFIX + "clear_named_barriers", VOID)


@dataclass(frozen=True)
class LowerInlinePtx(Pass):
    name = "inline-ptx"

    def apply(self, module: Module) -> None:
        functions = [each for each in module.definitions() if holds_assembly(each)]
        calls = [
            (each, each.callee)
            for function in functions
            for each in function.instructions()
            if isinstance(each.callee, InlineAssembly)
        ]
        listings = {assembly: _listing(assembly) for _, assembly in calls}
        # Where statements declare one name with several widths, the widest comes last and wins.
        declared = [
            r for each in listings.values() if type(each) is Listing for r in each.lasting.items()
        ]
        lasting = dict(sorted(declared))
        made: dict[tuple[InlineAssembly, Signature], Value] = {}
        for call, assembly in calls:
            signature = Signature(call.type, tuple(each.type for each in call.operands))
            if (key := (assembly, signature)) not in made:
                made[key] = _stand_in(module, signature, listings[assembly], assembly, lasting)
            call.callee, call.site = made[key], CallSite()
        _clear_named_barriers(module)
