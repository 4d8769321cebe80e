"""Votes, shuffles and barriers for a gang. One with warp operations is exactly a warp."""

from __future__ import annotations

from anywarp.ir.builder import Builder
from anywarp.ir.module import Function, Module
from anywarp.ir.types import I32, VOID, Type
from anywarp.ir.values import Argument, Block, Instruction, Value, integer
from anywarp.passes.primitives import (
    ACTIVE_MASK,
    BALLOT,
    BARRIER,
    BARRIER_COUNT,
    READ_LANE,
    WARP_SIZE,
)
from anywarp.targets.cpu.vector.lanes import Lanes

_PERMUTE = "anywarp.permute"


def _define_permute(module: Module, type_: Type) -> None:
    """Written out by element, so that LLVM makes one shuffle of it when the sources are known."""
    values, sources = Argument(type_), Argument(type_)
    function = Function(_PERMUTE, type_, [values, sources], "internal")
    function.attributes, function.blocks = ["alwaysinline", '"anywarp-helper"="1"'], [Block()]
    builder = Builder(module, module.add(function), function.entry)
    picked = [builder.extract(values, builder.extract(sources, i)) for i in range(WARP_SIZE)]
    builder.ret(builder.assemble(type_, picked))


def _read_lane(lanes: Lanes, call: Instruction) -> Value:
    builder, (_, value, source) = lanes.builder, call.operands
    values = lanes.or_else(lanes.vector(value), integer(I32, 0))
    if lanes.shapes[call].is_uniform:
        return builder.extract(values, builder.binary("and", lanes.scalar(source), WARP_SIZE - 1))
    if _PERMUTE not in builder.module.functions:
        _define_permute(builder.module, values.type)
    sources = builder.binary("and", builder.unary("freeze", lanes.vector(source)), WARP_SIZE - 1)
    return builder.call(_PERMUTE, values.type, values, sources)


def _votes(lanes: Lanes, predicate: Value) -> Value:
    return lanes.bits(lanes.where(lanes.builder.compare("ne", lanes.vector(predicate), 0)))


def emit_collective(lanes: Lanes, call: Instruction) -> Value | None:
    """The result is a scalar if its shape is uniform. A gang's `barrier_count` takes a count."""
    builder, name = lanes.builder, call.callee_name
    if name == ACTIVE_MASK:
        return lanes.bits(lanes.active)
    if name == READ_LANE:
        return _read_lane(lanes, call)
    if name == BALLOT:
        members, votes = call.operands[0], _votes(lanes, call.operands[1])
        if lanes.shapes[call].is_uniform:
            return builder.binary("and", votes, lanes.scalar(members))
        return builder.binary("and", builder.splat(votes, lanes.width), lanes.vector(members))
    result = None
    if name == BARRIER_COUNT:
        count = builder.resize(builder.intrinsic("ctpop", _votes(lanes, call.operands[0])), I32)
        result = builder.call(BARRIER_COUNT, I32, count)
    elif name == BARRIER:
        builder.call(BARRIER, VOID)
    lanes.forget_recent()
    return result
