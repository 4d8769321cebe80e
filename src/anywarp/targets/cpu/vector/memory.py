"""Loads and stores for a gang: whole rows at once where the address's shape allows."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce

from anywarp.ir.builder import DELETED, integers
from anywarp.ir.types import I1, I64, PTR, VOID, Type, Vector, bit_width, intrinsic_suffix
from anywarp.ir.values import FALSE, CallSite, Instruction, Value, integer, zero
from anywarp.passes.primitives import SCRATCH
from anywarp.passes.utilities import is_shared_origin, origins
from anywarp.targets.cpu.processor import Processor
from anywarp.targets.cpu.vector.lanes import Lanes
from anywarp.targets.cpu.vector.remarks import Remarks
from anywarp.targets.cpu.vector.transposing import access_members

# Elements further apart than this are cheaper to fetch one by one than to pick out of vectors.
MOST_SPREAD = 4
_GROUP = 8
# As in native/runtime/devices/cpu/kernel_abi.h.
MARGIN = 64 << 10
_NO_PATTERN = "addresses follow no pattern"


@dataclass
class Memory:
    lanes: Lanes
    processor: Processor
    remarks: Remarks

    def emit(self, access: Instruction) -> None:
        lanes, shape = self.lanes, self.lanes.shapes[access.address]
        if isinstance(access.accessed_type, Vector):
            if shape.stride is None:
                self.remarks.add(access, f"{access.op}s lane by lane, because {_NO_PATTERN}")
            lanes.vectors[access] = access_members(lanes, access, self.processor.vector_bytes)
        elif all(lanes.shapes[operand].is_uniform for operand in access.operands):
            result = lanes.again(access, [lanes.scalar(operand) for operand in access.operands])
            lanes.bases[access] = [result] * lanes.layout.rows
        elif access.op == "load" and lanes.shapes[access].is_exact:
            lanes.bases[access] = self._load_per_row(access)
        else:
            lanes.vectors[access] = self._for_all_lanes(access, shape.stride)

    def _for_all_lanes(self, access: Instruction, stride: int | None) -> Value:
        lanes, type_ = self.lanes, access.accessed_type
        is_signal = access.ordering or (
            access.flags and not all(map(is_shared_origin, origins(access.address)))
        )
        if is_signal or bit_width(type_) not in (8, 16, 32, 64):
            return self._by_lane(
                access, "it is volatile or ordered" if is_signal else "of its size"
            )
        check = lanes.check(access.address)
        if stride == 0 and access.op == "load":
            return self._if_right(access, check, lambda: self._broadcast(access))
        if not stride or stride % type_.size or abs(stride) > MOST_SPREAD * type_.size:
            return self._scattered(access, stride)
        step = stride // type_.size
        if self._may_ignore_mask(access, stride) and not self.processor.masks_stores_freely:
            return self._if_right(access, check, lambda: self._rows(access, step, None))
        if self.processor.masks_accesses(type_.size):
            return self._if_right(access, check, lambda: self._masked_rows(access, step))
        if access.op == "store" and abs(step) > 1:
            return self._by_lane(access, f"lanes lie {abs(stride)} bytes apart")
        check = lanes.builder.both(check, lanes.all(lanes.mask))
        return self._if_right(access, check, lambda: self._rows(access, step, None))

    def _by_lane(self, access: Instruction, reason: str) -> Value:
        self.remarks.add(access, f"{access.op}s lane by lane, because {reason}")
        return self.lanes.repeated(access)

    def _if_right(self, access: Instruction, check: Value, fast: Callable[[], Value]) -> Value:
        return self.lanes.guarded(check, fast, lambda: self.lanes.repeated(access))

    def _masked_rows(self, access: Instruction, step: int) -> Value:
        lanes = self.lanes
        if access.op == "load" or abs(step) > 1 or self.processor.masks_stores_freely:
            return self._rows(access, step, lanes.mask)
        return lanes.guarded(
            lanes.all(lanes.mask),
            lambda: self._rows(access, step, None),
            lambda: self._rows(access, step, lanes.mask),
        )

    def _row_masks(self, access: Instruction, mask: Value | None) -> dict[Value, Value | None]:
        """Each distinct row's address, with the lanes of all the rows that start there."""
        lanes, bases = self.lanes, self.lanes.rows(access.address)
        if mask is None:
            return dict.fromkeys(bases)
        return {
            base: reduce(
                lambda first, second: lanes.builder.binary("or", first, second),
                (lanes.row_of(mask, row) for row, each in enumerate(bases) if each == base),
            )
            for base in dict.fromkeys(bases)
        }

    def _load_per_row(self, load: Instruction) -> list[Value]:
        lanes, builder, values = self.lanes, self.lanes.builder, {}
        masks = self._row_masks(load, lanes.mask)
        for base, mask in masks.items():
            address = base
            if mask and len(masks) > 1:
                # An idle row's address may be wild; scratch memory is always there to be read.
                address = builder.select(lanes.any(mask), base, builder.call(SCRATCH, PTR))
            values[base] = builder.load(load.type, address, 1)
        return [values[base] for base in lanes.rows(load.address)]

    def _broadcast(self, load: Instruction) -> Value:
        lanes = self.lanes
        return lanes.join([lanes.builder.splat(v, lanes.columns) for v in self._load_per_row(load)])

    def _rows(self, access: Instruction, step: int, mask: Value | None) -> Value:
        """Accesses each row as one stretch of memory, in which lanes lie `step` elements apart."""
        lanes, builder, type_ = self.lanes, self.lanes.builder, access.accessed_type
        columns, bases = lanes.columns, lanes.rows(access.address)
        lowest = min(0, step * (columns - 1))
        places = [step * column - lowest for column in range(columns)]
        is_masked = mask is not None or (
            abs(step) > 1 and self.processor.masks_accesses(type_.size)
        )
        length = abs(step) * columns if is_masked else max(places) + 1
        owners = [places.index(at) if at in places else columns for at in range(length)]

        def spread(row: Value | None) -> Value | None:
            if row is None:
                return integers(I1, [each < columns for each in owners]) if is_masked else None
            return builder.shuffle(row, owners, builder.splat(FALSE, columns))

        def start(base: Value) -> Value:
            return builder.offset(base, lowest * type_.size)

        if access.op == "load":
            loaded = {
                base: builder.shuffle(
                    self._load(Vector(length, type_), start(base), spread(row)), places
                )
                for base, row in self._row_masks(access, mask).items()
            }
            return lanes.join([loaded[base] for base in bases])
        values = lanes.vector(access.operands[0])
        for row, base in enumerate(bases):
            stretch = builder.shuffle(lanes.row_of(values, row), owners)
            self._store(stretch, start(base), spread(mask and lanes.row_of(mask, row)))
        return DELETED

    def _load(self, type_: Type, address: Value, mask: Value | None) -> Value:
        if mask is None:
            return self.lanes.builder.load(type_, address, 1)
        return self._masked("load", type_, address, mask, zero(type_))

    def _store(self, value: Value, address: Value, mask: Value | None) -> None:
        if mask is None:
            self.lanes.builder.store(value, address, 1)
        else:
            self._masked("store", VOID, value, address, mask)

    def _masked(self, kind: str, result: Type, *operands: Value) -> Value:
        at = int(result is VOID)
        data, pointer = (operands[0].type if at else result), operands[at].type
        name = f"llvm.masked.{kind}.{intrinsic_suffix(data)}.{intrinsic_suffix(pointer)}"
        call = self.lanes.builder.call(name, result, *operands)
        call.site = CallSite(argument_attributes=(*[""] * at, f"align {data.members[0].size}"))
        return call

    def _scattered(self, access: Instruction, stride: int | None) -> Value:
        lanes, type_ = self.lanes, access.accessed_type
        if stride == 0:
            return self._by_lane(access, "lanes share one address")
        reason = f"lanes lie {abs(stride)} bytes apart" if stride else _NO_PATTERN
        has_instruction = self.processor.gathers if access.op == "load" else self.processor.scatters
        if stride and not self.processor.scatters(type_.size) and lanes.columns >= _GROUP:
            self.remarks.add(access, f"{access.op}s lane by lane, because {reason}")
            check = lanes.check(access.address)
            if not self._may_ignore_mask(access, stride):
                check = lanes.builder.both(check, lanes.all(lanes.mask))
            return self._if_right(access, check, lambda: self._in_groups(access, stride))
        if not has_instruction(type_.size):
            return self._by_lane(access, reason)
        self.remarks.add(
            access, f"{'gathers' if access.op == 'load' else 'scatters'}, because {reason}"
        )
        addresses = lanes.vector(access.address)
        if access.op == "load":
            wide = lanes.wide(type_)
            return self._masked("gather", wide, addresses, lanes.active, zero(wide))
        self._masked("scatter", VOID, lanes.vector(access.operands[0]), addresses, lanes.active)
        return DELETED

    def _may_ignore_mask(self, access: Instruction, stride: int) -> bool:
        """Shared memory has readable margins, which a row with any running lane cannot leave."""
        is_shared = all(map(is_shared_origin, origins(access.address)))
        is_short = self.lanes.layout.rows == 1 and abs(stride) * self.lanes.columns <= MARGIN
        return access.op == "load" and is_shared and is_short

    def _in_groups(self, access: Instruction, stride: int) -> Value:
        """All lanes in turn, with one trip of a loop for several."""
        lanes, builder, type_ = self.lanes, self.lanes.builder, access.accessed_type
        values, group_type = lanes.spare(lanes.wide(type_)), Vector(_GROUP, type_)
        if access.op == "store":
            builder.store(lanes.vector(access.operands[0]), values, 8)
        read_address = lanes.read_strided(access.address)
        with builder.counting(integer(I64, lanes.width // _GROUP)) as group:
            first = read_address(lane := builder.mul(group, _GROUP))
            own = builder.offset(values, builder.mul(lane, type_.size))
            places = [builder.offset(first, index * stride) for index in range(_GROUP)]
            if access.op == "load":
                loaded = [builder.load(type_, place, 1) for place in places]
                builder.store(builder.assemble(group_type, loaded), own, 8)
            for index, place in enumerate(places if access.op == "store" else ()):
                value = builder.load(type_, builder.offset(own, index * type_.size), 1)
                builder.store(value, place, 1)
        return builder.load(lanes.wide(type_), values, 8) if access.op == "load" else DELETED
