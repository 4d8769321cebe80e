"""Checks that a module is well formed, and shows the guilty instruction when it is not."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from anywarp.errors import InternalError
from anywarp.ir.cfg import Dominators
from anywarp.ir.module import Function, Module, symbols_in
from anywarp.ir.printer import FunctionPrinter
from anywarp.ir.types import I1, Pointer
from anywarp.ir.values import BINARY_OPS, TERMINATOR_OPS, Argument, Block, Instruction, Value

Problem = tuple[Instruction | None, str]


class InvalidIRError(InternalError):
    pass


def verify(module: Module, after: str = "") -> None:
    for function in module.definitions():
        checks = (_structure(function), _dominance(function), _types(module, function))
        for culprit, problem in (problem for check in checks for problem in check):
            stage = f" after the pass '{after}'" if after else ""
            shown = _show(function, culprit) if culprit else ""
            raise InvalidIRError(f"invalid IR{stage} in @{function.name}: {problem}{shown}")


def _show(function: Function, culprit: Instruction) -> str:
    try:
        return "\n  " + FunctionPrinter(function).instruction(culprit)
    except InternalError:
        return f"\n  {culprit!r}"


def _structure(function: Function) -> Iterator[Problem]:
    edges: dict[Block, Counter[Block]] = {block: Counter() for block in function.blocks}
    for block in function.blocks:
        if not block.instructions or block.terminator.op not in TERMINATOR_OPS:
            yield None, f"the block %{block.name} has no terminator"
        for target in block.terminator.blocks:
            if target not in edges or target is function.entry:
                yield block.terminator, "a branch goes to the entry block or out of the function"
            edges[target][block] += 1
    for block in function.blocks:
        phis = block.phis
        for phi in phis:
            if Counter(phi.blocks) != edges[block]:
                yield phi, "a phi does not list exactly its block's predecessors"
        for instruction in block.instructions[len(phis) : -1]:
            if instruction.op == "phi" or instruction.op in TERMINATOR_OPS:
                yield instruction, f"a {instruction.op} stands in the middle of a block"


def _dominance(function: Function) -> Iterator[Problem]:
    dominators, owners = Dominators(function.entry), function.owners()

    def available(value: Value, block: Block) -> bool:
        home = owners.get(value)
        return home is not None and home in dominators.parent and dominators.dominates(home, block)

    for block in dominators.order:
        passed: set[Value] = set()
        for inst in block.instructions:
            for index, operand in enumerate(inst.operands):
                if isinstance(operand, Argument) and operand not in function.arguments:
                    yield inst, "an operand is another function's argument"
                if not isinstance(operand, Instruction) or inst.op == "#dbg":
                    continue
                if inst.op == "phi":
                    source = inst.blocks[index]
                    valid = source not in dominators.parent or available(operand, source)
                else:
                    is_local = owners.get(operand) is block
                    valid = operand in passed if is_local else available(operand, block)
                if not valid:
                    yield inst, "an operand's definition does not dominate this use"
            passed.add(inst)


def _types(module: Module, function: Function) -> Iterator[Problem]:
    for inst in function.instructions():
        types = [operand.type for operand in inst.operands]
        same = types[1:] if inst.op == "select" else types
        if (inst.op in BINARY_OPS or inst.op in ("phi", "select")) and set(same) != {inst.type}:
            yield inst, "the operands' types differ from the result's"
        if inst.op in ("icmp", "fcmp") and types[0] != types[1]:
            yield inst, "a comparison's operands differ in type"
        if inst.op == "br" and types not in ([], [I1]):
            yield inst, "a branch's condition is not i1"
        if inst.op in ("load", "store") and not isinstance(inst.address.type, Pointer):
            yield inst, "an address is not a pointer"
        if inst.op == "ret" and types and types != [function.result]:
            yield inst, "the value returned has the wrong type"
        for symbol in (s for value in (*inst.operands, inst.callee) for s in symbols_in(value)):
            if symbol.name not in module.functions and symbol.name not in module.variables:
                yield inst, f"@{symbol.name} is not declared"
