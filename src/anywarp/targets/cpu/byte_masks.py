"""Without mask registers, LLVM's back ends handle some vectors of truth values one bit at a time:
those that are made from scalars, and those that pass between blocks and have more lanes than a
register has bytes. Here they become vectors of bytes, each 0 or -1."""

from __future__ import annotations

import re
from dataclasses import dataclass

from anywarp.ir.builder import Builder, inserting
from anywarp.ir.cfg import reverse_postorder
from anywarp.ir.module import Function, Module
from anywarp.ir.types import I1, I8, Vector, shaped_like
from anywarp.ir.values import (
    Aggregate,
    Block,
    Instruction,
    Integer,
    Literal,
    Value,
    integer,
)
from anywarp.passes.base import Pass
from anywarp.passes.utilities import remove_dead_code, remove_unreachable_blocks

_FROM_SCALARS = re.compile(r"insertelement <\d+ x i1>| to <\d+ x i1>")


def _lanes(value: Value) -> int:
    type_ = value.type
    return type_.count if isinstance(type_, Vector) and type_.element == I1 else 0


def _constant_bytes(mask: Value) -> Value:
    type_ = shaped_like(mask.type, I8)
    if isinstance(mask, Aggregate):
        return Aggregate(type_, tuple(_constant_bytes(each) for each in mask.elements))
    if isinstance(mask, Integer):
        return integer(I8, -mask.value)
    assert isinstance(mask, Literal), mask
    return Literal(type_, mask.text)


def _repeated_bit(number: Value) -> Value | None:
    """The truth value that every bit of a number equals."""
    if isinstance(number, Instruction) and number.op == "sext" and number.operands[0].type == I1:
        return number.operands[0]
    return None


class _Rewriter:
    def __init__(self, module: Module, function: Function, most_lanes: int) -> None:
        self.builder, self.function = Builder(module, function), function
        self.owners = function.owners()
        # The masks that exist only as bytes, and those that also do, for other blocks.
        self.replaced: dict[Value, Value] = {}
        self.exported: dict[Value, Value] = {}
        self.travelling = {
            value
            for block in function.blocks
            for user in block.instructions
            for value in ((user, *user.operands) if user.op == "phi" else user.operands)
            if _lanes(value) > most_lanes and value in self.owners
            # The back end repeats a comparison in each block that uses it.
            if user.op == "phi" or (self.owners[value] is not block and not _is_comparison(value))
        }

    def run(self) -> None:
        phis: list[tuple[Instruction, Instruction]] = []
        for block in reverse_postorder(self.function.entry):
            for phi in filter(self.travelling.__contains__, block.phis):
                phis.append((phi, Instruction("phi", shaped_like(phi.type, I8))))
                self.replaced[phi] = phis[-1][1]
            self._block(block)
        for old, new in phis:
            new.set_incoming([(self._bytes(value), source) for value, source in old.incoming()])
        for block in self.function.blocks:
            for phi in block.phis:
                self._restore_incoming(phi)

    def _block(self, block: Block) -> None:
        builder, count, originals = self.builder, len(block.phis), block.instructions
        builder.block, masks = block, dict[Value, Value]()
        block.instructions = [_instruction(self.replaced.get(e, e)) for e in originals[:count]]
        for each in originals[count:]:
            if _lanes(each) and (made := self._from_scalars(each)):
                self.replaced[each] = made
                continue
            for index, value in enumerate(each.operands):
                is_foreign = value in self.exported and self.owners[value] is not block
                if value in self.replaced or is_foreign:
                    if value not in masks:
                        masks[value] = builder.compare("slt", self._bytes(value), 0)
                    each.operands[index] = masks[value]
            block.instructions.append(each)
            if each in self.travelling:
                self.exported[each] = builder.cast("sext", each, shaped_like(each.type, I8))

    def _from_scalars(self, each: Instruction) -> Value | None:
        builder, operands = self.builder, each.operands
        if each.op == "bitcast" and (bit := _repeated_bit(operands[0])):
            return builder.splat(builder.cast("sext", bit, I8), _lanes(each))
        if each.op == "insertelement":
            byte = builder.cast("sext", operands[1], I8)
            return builder.insert(self._bytes(operands[0]), byte, operands[2])
        if each.op == "shufflevector" and not self.replaced.keys().isdisjoint(operands):
            copy = each.copy([*map(self._bytes, operands[:2]), operands[2]])
            copy.type = shaped_like(each.type, I8)
            return builder.emit(copy)
        return None

    def _bytes(self, mask: Value) -> Value:
        if isinstance(mask, Aggregate | Literal):
            return _constant_bytes(mask)
        known = self.replaced.get(mask) or self.exported.get(mask)
        return known or self.builder.cast("sext", mask, shaped_like(mask.type, I8))

    def _restore_incoming(self, phi: Instruction) -> None:
        """A narrow mask's phi stays, and may take one that is now bytes."""
        restored: dict[Block, Value] = {}
        for index, (value, source) in enumerate(phi.incoming()):
            if value in self.replaced:
                if source not in restored:
                    with inserting(self.builder.module, self.function, source, -1) as builder:
                        restored[source] = builder.compare("slt", self.replaced[value], 0)
                phi.operands[index] = restored[source]


def _is_comparison(value: Value) -> bool:
    return isinstance(value, Instruction) and value.op in ("icmp", "fcmp")


def _instruction(value: Value) -> Instruction:
    assert isinstance(value, Instruction)
    return value


@dataclass(frozen=True)
class MasksAsBytes(Pass):
    """Follows the last optimisation, which would undo it."""

    name = "byte-masks"
    register_bytes: int = 32

    def is_needed(self, text: str) -> bool:
        widths = map(int, set(re.findall(r"<(\d+) x i1>", text)))
        return bool(_FROM_SCALARS.search(text)) or max(widths, default=0) > self.register_bytes

    def apply(self, module: Module) -> None:
        for function in module.definitions():
            remove_unreachable_blocks(function)
            _Rewriter(module, function, self.register_bytes).run()
            remove_dead_code(module, function)
