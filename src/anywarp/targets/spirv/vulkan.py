"""Vulkan's flavour: structured control flow, and no pointers.

A global pointer is a buffer device address. Shared and private memory are arrays, and a pointer
into one is an offset.

native/runtime/devices/vulkan/pipelines.cpp sets the specialisation constants.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, reduce
from typing import ClassVar

from anywarp.ir.cfg import Dominators, Loops, predecessors
from anywarp.ir.data import address_terms
from anywarp.ir.module import GLOBAL_SPACE, SHARED_SPACE
from anywarp.ir.types import F32, F64, I32, I64, VOID, Int, Pointer, Type, Vector, bit_width
from anywarp.ir.values import Instruction, Symbol, Value
from anywarp.passes.address_spaces import is_private
from anywarp.passes.local_barriers import local_barriers
from anywarp.passes.primitives import (
    BARRIER,
    FENCES,
    IN_STEP,
    SYNC_WARP,
    WARP_OPERATIONS,
    WARP_SIZE,
)
from anywarp.targets.spirv.emitter import Emitter, is_float_arithmetic
from anywarp.targets.spirv.numbers import ALIGNED, NON_PRIVATE, BuiltIn, Storage

_GLOBAL = Pointer(GLOBAL_SPACE)
_PHYSICAL_64, _VULKAN, _COMPUTE, _FIND_HIGHEST_BIT = 5348, 3, 5, 75
# After the block's three sizes come this, and shared memory's length in 1, 2, 4 and 8 bytes.
_ADDRESS_SHIFT, _SHARED_LENGTH = 3, 4
_BUFFERS = 0x40


@dataclass(frozen=True)
class _Offset:
    """Kept as a sum, so that an array's index needs no division."""

    constant: int = 0
    terms: tuple[tuple[int, int], ...] = ()


class VulkanEmitter(Emitter):
    library, index_type = "GLSL.std.450", I32
    models = _PHYSICAL_64, _VULKAN
    functions: ClassVar = {
        **{"rint": 2, "trunc": 3, "fabs": 4, "floor": 8, "ceil": 9},
        **{"sqrt": 31, "rsqrt": 32, "fma": 50, "minnum": 79, "maxnum": 80},
    }
    # Acquire and release, for buffers and shared memory, making writes available and visible.
    barrier_semantics = 0x8 | _BUFFERS | 0x100 | 0x2000 | 0x4000

    def emit(self, name: str) -> None:
        out = self.out
        out.require("Shader", "Int64", "PhysicalStorageBufferAddresses")
        out.require("VulkanMemoryModel", "VulkanMemoryModelDeviceScope")
        self._has_warps = self.module.uses(*WARP_OPERATIONS, IN_STEP)
        self._synchronizes = self.module.uses(BARRIER, SYNC_WARP, IN_STEP, *FENCES)
        self._local_barriers = local_barriers(self.kernel)
        self._offsets: dict[Value, _Offset] = {}
        self._arrays: dict[int, int] = {}
        self._views: dict[Type, int] = {}
        sizes = [self.out.specialized(axis, I32, 1) for axis in range(3)]
        if not out.entry_points:
            shape = out.declare("SpecConstantComposite", out.type(Vector(3, I32)), *sizes)
            out.decorate(shape, "BuiltIn", BuiltIn.WORKGROUP_SIZE)
        out.do("Function", out.type(VOID), out.entry, 0, out.shared("TypeFunction", out.type(VOID)))
        self._write_blocks()
        self.fill_phis()
        self._set_modes()
        out.end_kernel(_COMPUTE, name, (1, 5))

    def _set_modes(self) -> None:
        out = self.out
        modes = ["SignedZeroInfNanPreserve", "RoundingModeRTE"]
        modes += ["DenormPreserve"] * self.features.subnormals
        out.require(*modes)
        for mode in modes:
            for bits in (32, 64) if "Float64" in out.capabilities else (32,):
                out.mode(mode, bits)
        if self._has_warps and self.features.reconvergence:
            out.require(extension="SPV_KHR_maximal_reconvergence")
            out.mode("MaximallyReconvergesKHR")

    def _write_blocks(self) -> None:
        out, kernel, loops = self.out, self.kernel, Loops(self.kernel)
        (end,) = (block for block in kernel.blocks if not block.successors)
        merges = Dominators(end, predecessors(kernel).__getitem__).parent
        continues = {loop.latches[0]: out.fresh() for loop in loops.all}
        for block in loops.order:
            out.do("Label", label := self.labels[block])
            if block is kernel.entry:
                self._declare_private_memory()
            self.write_phis(block)
            if loop := loops.headed_by(block):
                ((latch, after),) = loops.exits(loop)
                out.do("LoopMerge", self.labels[after], continues[latch], 0)
                label = self._start_block(out.fresh())
            self.write_body(block)
            if block in continues:
                label = self._start_block(continues[block])
            self.hand_over(block, label)
            if len(block.successors) > 1 and block not in continues:
                out.do("SelectionMerge", self.labels[merges[block]], 0)
            self.write_branch(block)

    def _start_block(self, label: int) -> int:
        self.out.do("Branch", label)
        self.out.do("Label", label)
        return label

    def _declare_private_memory(self) -> None:
        out = self.out
        for each in self.module.variables.values():
            if each.space != SHARED_SPACE:
                content = out.shared("TypeArray", out.type(I32), self.word(each.content.size // 4))
                type_ = out.pointer(Storage.FUNCTION, content)
                self._arrays[each.space] = out.compute("Variable", type_, Storage.FUNCTION)

    def _shared_view(self, type_: Type) -> int:
        """Shared memory as an array of this type. With an explicit layout, all such overlap."""
        if type_ in self._views:
            return self._views[type_]
        out, size = self.out, type_.size
        length = out.specialized(_SHARED_LENGTH + size.bit_length() - 1, I32, 8 // size)
        content = out.declare("TypeArray", out.type(type_), length)
        if self.features.shared_layout:
            small = [f"WorkgroupMemoryExplicitLayout{8 * size}BitAccessKHR"] * (size < 4)
            extension = "SPV_KHR_workgroup_memory_explicit_layout"
            out.require("WorkgroupMemoryExplicitLayoutKHR", *small, extension=extension)
            out.decorate(content, "ArrayStride", size)
            content = self._block_of([content])
        self._views[type_] = out.variable(Storage.WORKGROUP, content)
        if self.features.shared_layout:
            out.decorate(self._views[type_], "Aliased")
        return self._views[type_]

    def _block_of(self, members: list[int]) -> int:
        block = self.out.declare("TypeStruct", *members)
        self.out.decorate(block, "Block")
        for index in range(len(members)):
            self.out.decorate(block, "Offset", 8 * index, member=index)
        return block

    @cached_property
    def _pushed(self) -> int:
        words = self._block_of([self.out.type(I64)] * len(self.words))
        return self.out.variable(Storage.PUSH_CONSTANT, words)

    def launch_word(self, index: int) -> int:
        out, type_ = self.out, self.out.pointer(Storage.PUSH_CONSTANT, self.out.type(I64))
        return out.compute(
            "Load", I64, out.compute("AccessChain", type_, self._pushed, self.word(index))
        )

    def index(self, which: BuiltIn, axis: int) -> int:
        if which != BuiltIn.LOCAL_ID or not self._has_warps:
            return super().index(which, axis)
        # Threads are numbered by sub-group, however the driver has formed those.
        self.out.require("GroupNonUniform")
        first = self.out.compute(
            "IMul", I32, self.built_in(BuiltIn.SUBGROUP_ID, I32), self.word(WARP_SIZE)
        )
        return self.out.compute("IAdd", I32, first, self.built_in(BuiltIn.SUBGROUP_LOCAL_ID, I32))

    def pointer_type(self, pointer: Pointer) -> int:
        return self.out.type(I64 if pointer == _GLOBAL else I32)

    def id(self, value: Value) -> int:
        if value in self._offsets or isinstance(value, Symbol):
            return self._sum(self._offset(value), I32)
        return super().id(value)

    def _offset(self, pointer: Value) -> _Offset:
        if isinstance(pointer, Symbol):
            return _Offset()
        return self._offsets.get(pointer) or _Offset(0, ((super().id(pointer), 1),))

    def _sum(self, offset: _Offset, type_: Type, unit: int = 1) -> int:
        out = self.out
        if any(
            number % unit for number in (offset.constant, *(scale for _, scale in offset.terms))
        ):
            shift = out.constant(type_, unit.bit_length() - 1)
            return out.compute("ShiftRightLogical", type_, self._sum(offset, type_), shift)
        parts = [
            term
            if scale == unit
            else out.compute("IMul", type_, term, out.constant(type_, scale // unit))
            for term, scale in offset.terms
        ]
        if offset.constant or not parts:
            parts.append(out.constant(type_, offset.constant // unit))
        return reduce(lambda left, right: out.compute("IAdd", type_, left, right), parts)

    @cached_property
    def _address_shift(self) -> int:
        """What a program's pointer is beyond the device's address."""
        return self.out.specialized(_ADDRESS_SHIFT, I64, 0)

    def address(self, each: Instruction) -> int | None:
        out, first = self.out, each.operands[0]
        is_global = _GLOBAL in (first.type, each.type)
        if each.op != "getelementptr" and is_global:
            op = "IAdd" if each.op == "ptrtoint" else "ISub"
            return out.compute(op, I64, self.id(first), self._address_shift)
        if each.op != "getelementptr":
            return out.compute("SConvert", self.type(each.type), self.id(first))
        assert each.element is not None
        constant, terms = address_terms(each.element, each.operands[1:])
        base, type_ = self._offset(first), I64 if is_global else I32
        added = tuple((self.resized(index, type_), scale) for index, scale in terms)
        offset = _Offset(base.constant + constant, base.terms + added)
        if is_global:
            return self._sum(offset, I64)
        self._offsets[each] = offset
        return None

    def reach(self, pointer: Value, type_: Type, exactly: bool = False) -> tuple[int, Type]:
        out = self.out
        if pointer.type == _GLOBAL:
            out.require(*[f"StorageBuffer{8 * type_.size}BitAccess"] * (type_.size < 4))
            typed = out.pointer(Storage.PHYSICAL, out.type(type_))
            return out.compute("ConvertUToPtr", typed, self.id(pointer)), type_
        held = type_ if exactly and type_ in (F32, F64) else Int(bit_width(type_))
        path = [self._sum(self._offset(pointer), I32, held.size)]
        if is_private(pointer):
            assert isinstance(pointer.type, Pointer)
            storage, array = Storage.FUNCTION, self._arrays[pointer.type.space]
        else:
            storage, array = Storage.WORKGROUP, self._shared_view(held)
            path[:0] = [self.word(0)] * self.features.shared_layout
        return out.compute("AccessChain", out.pointer(storage, out.type(held)), array, *path), held

    def access_options(self, access: Instruction) -> tuple[int, ...]:
        if is_private(access.address):
            return ()
        seen_by_others = NON_PRIVATE * self._synchronizes
        if access.address.type == _GLOBAL:
            return ALIGNED | seen_by_others, access.accessed_type.size
        return (seen_by_others,)

    def ordered_by(self, barrier: Instruction) -> int:
        return self.barrier_semantics & ~(_BUFFERS * (barrier in self._local_barriers))

    def leading_zeros(self, value: int) -> int:
        highest = self.call_library(_FIND_HIGHEST_BIT, I32, value)
        return self.out.compute("ISub", I32, self.word(31), highest)

    def nothing(self, type_: Type) -> int:
        return self.out.shared("Undef", self.type(type_))

    def annotate(self, each: Instruction, result: int) -> None:
        if is_float_arithmetic(each):
            self.out.decorate(result, "NoContraction")
