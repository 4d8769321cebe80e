"""Accesses of 16 bytes a lane. Each lane's bytes fill one part of a register, and shuffles that
stay within such parts turn them into one vector for each member."""

from __future__ import annotations

from anywarp.ir.builder import DELETED, Builder
from anywarp.ir.types import I8, Array
from anywarp.ir.values import FALSE, TRUE, Instruction, Value
from anywarp.targets.cpu.vector.lanes import Lanes
from anywarp.targets.cpu.vector.values import Members

_BYTES = 16
# Lanes further apart than this go through a buffer of their own layout.
_LONGEST_STRIDE = 256


def _transposed(builder: Builder, vectors: list[Value]) -> list[Value]:
    count, length = len(vectors), len(vectors[0].type.members)

    def mixed(first: Value, second: Value, half: int, unit: int) -> Value:
        picks = [
            part + half * count // 2 + pair + within + length * side
            for part in range(0, length, count)
            for pair in range(0, count // 2, unit)
            for side in (0, 1)
            for within in range(unit)
        ]
        return builder.shuffle(first, picks, second)

    low = [mixed(vectors[0], vectors[1], half, 1) for half in (0, 1)]
    if count == 2:
        return low
    high = [mixed(vectors[2], vectors[3], half, 1) for half in (0, 1)]
    return [mixed(low[pair], high[pair], half, 2) for pair in (0, 1) for half in (0, 1)]


def access_members(lanes: Lanes, access: Instruction, register_bytes: int) -> Value:
    """Where a lane is idle or the addresses have no stride, a loop copies through a buffer."""
    builder, type_ = lanes.builder, access.accessed_type
    count, stride = len(type_.members), lanes.shapes[access.address].stride
    is_direct: Value = FALSE
    if stride is not None and stride >= _BYTES and (stride <= _LONGEST_STRIDE or not lanes.mask):
        is_direct = builder.both(lanes.check(access.address), lanes.all(lanes.mask))
    if stride is None or is_direct == FALSE or (is_direct != TRUE and stride > _LONGEST_STRIDE):
        is_direct, stride = FALSE, _BYTES
    bases = lanes.rows(access.address) if is_direct != FALSE else []
    if is_direct != TRUE:
        buffer = lanes.spare(Array(lanes.width * stride, I8))
        spare = [builder.offset(buffer, at * stride) for at in range(0, lanes.width, lanes.columns)]
        bases = [
            builder.select(is_direct, *pair) for pair in zip(bases or spare, spare, strict=True)
        ]

    def copy_by_lane() -> None:
        if is_direct == TRUE:
            return
        with (
            builder.when(TRUE if is_direct == FALSE else builder.negation(is_direct)),
            lanes.each_running([access.address]) as (lane, (address,)),
        ):
            pair = [address, builder.offset(buffer, builder.mul(lane, stride))]
            source, target = pair if access.op == "load" else pair[::-1]
            builder.store(builder.load(type_, source, 1), target, 1)
        lanes.forget_recent()

    def address_of(lane: int) -> Value:
        return builder.offset(bases[lane // lanes.columns], lane % lanes.columns * stride)

    step = min(register_bytes // type_.members[0].size, lanes.width)
    starts = range(0, lanes.width, step)
    if access.op == "load":
        copy_by_lane()
        registers = [
            _transposed(
                builder,
                [
                    lanes.join([builder.load(type_, address_of(lane), 1) for lane in own])
                    for own in (range(start + i, start + step, count) for i in range(count))
                ],
            )
            for start in starts
        ]
        return Members(type_, [lanes.join(list(member)) for member in zip(*registers, strict=True)])
    stored = lanes.vector(access.operands[0])
    assert isinstance(stored, Members)
    for start in starts:
        members = [builder.shuffle(part, range(start, start + step)) for part in stored.parts]
        vectors = _transposed(builder, members)
        for lane in range(step):
            part = lane - lane % count
            own = builder.shuffle(vectors[lane % count], range(part, part + count))
            builder.store(own, address_of(start + lane), 1)
    copy_by_lane()
    return DELETED
