"""Function pointers and vtable slots travel between kernels, variants and engines, each of which
is compiled apart. So a function's address is a program-wide number, and an indirect call is a
switch over the functions whose address is taken."""

from __future__ import annotations

import hashlib
import re
from dataclasses import dataclass
from functools import partial

from anywarp.ir.builder import DELETED, Builder, rewrite
from anywarp.ir.module import Function, Module, substitute_symbols, symbols_in
from anywarp.ir.types import I64, PTR, VOID, Signature
from anywarp.ir.values import Block, Constant, Expression, Instruction, Value, integer, undefined
from anywarp.passes.base import Pass
from anywarp.passes.primitives import BAD_CALL

_NOT_CALLED = re.compile(r'@("[^"]*"|[-\w.$]+)(?![-\w.$(])')
_INDIRECT_CALL = re.compile(r'call [^@\n]*%("[^"]*"|[-\w.$]+)\(')


def function_id(name: str) -> int:
    """Even, because an odd member-function pointer means a virtual one."""
    digest = hashlib.blake2b(name.encode(), digest_size=5).digest()
    return (int.from_bytes(digest) << 4) | 1 << 44


def _addresses_in(function: Function) -> set[str]:
    if function.body_text is not None:
        return {name.strip('"') for name in _NOT_CALLED.findall(function.body_text)}
    operands = (operand for each in function.instructions() for operand in each.operands)
    return {symbol.name for operand in operands for symbol in symbols_in(operand)}


def _dispatch(candidates: list[Function], builder: Builder, call: Instruction) -> Value | None:
    if call.callee is None or isinstance(call.callee, Constant):
        return None
    signature = Signature(call.type, tuple(operand.type for operand in call.operands))
    arms = {each: Block("callee") for each in candidates if each.signature == signature}
    unknown, after, results = Block("no.callee"), Block("called"), []
    cases = {function_id(each.name): arm for each, arm in arms.items()}
    builder.switch(builder.cast("ptrtoint", call.callee, I64), unknown, cases)
    for candidate, arm in arms.items():
        builder.place(arm)
        direct = builder.emit(call.copy())
        direct.callee = candidate.symbol
        results.append((direct, arm))
        builder.jump(after)
    builder.place(unknown)
    builder.call(BAD_CALL, VOID)
    builder.jump(after)
    builder.place(after)
    if call.type is VOID:
        return DELETED
    return builder.phi(call.type, [*results, (undefined(call.type), unknown)])


@dataclass(frozen=True)
class NumberFunctions(Pass):
    name = "function-ids"

    def apply(self, module: Module) -> None:
        variables = [each for each in module.variables.values() if each.section != "llvm.metadata"]
        named = {function: _addresses_in(function) for function in module.definitions()}
        in_data = {symbol.name for each in variables for symbol in symbols_in(each.initializer)}
        taken = sorted(in_data.union(*named.values()) & module.functions.keys())
        ids = {
            name: Expression("inttoptr", PTR, (integer(I64, function_id(name)),)) for name in taken
        }
        for variable in variables if ids else []:
            if variable.initializer:
                variable.initializer = substitute_symbols(variable.initializer, ids)
        candidates = [module.functions[n] for n in taken if not module.functions[n].is_kernel]
        for function, names in named.items():
            for each in function.instructions() if names & ids.keys() else []:
                each.operands = [substitute_symbols(operand, ids) for operand in each.operands]
            if function.matches(_INDIRECT_CALL):
                rewrite(module, function, partial(_dispatch, candidates))
