"""OpenCL's flavour: real pointers in every address space, and control flow of any shape."""

from __future__ import annotations

from typing import ClassVar

from anywarp.ir.cfg import reverse_postorder
from anywarp.ir.data import address_terms
from anywarp.ir.module import GLOBAL_SPACE, SHARED_SPACE, Function
from anywarp.ir.types import F64, I8, I32, I64, VOID, Int, Pointer, Type
from anywarp.ir.values import ATOMIC_OPS, Block, Instruction, Value, zero
from anywarp.passes.address_spaces import SHARED
from anywarp.passes.primitives import BARRIER, IN_STEP, WARP_OPERATIONS, WARP_SIZE
from anywarp.passes.utilities import alignment_at
from anywarp.targets.spirv.emitter import Emitter
from anywarp.targets.spirv.numbers import ALIGNED, VOLATILE, Storage

_STORAGE = {GLOBAL_SPACE: Storage.CROSS_WORKGROUP, SHARED_SPACE: Storage.WORKGROUP}
_PHYSICAL_64, _OPENCL, _KERNEL, _CLZ = 2, 2, 6, 151
# Left to itself, Intel's CPU runtime takes one AVX2 register a value, which hides no latency.
_WIDE_GROUP = 16
_WRAP_FLAGS = {"nsw": "NoSignedWrap", "nuw": "NoUnsignedWrap"}


def _lasting_values(kernel: Function) -> set[Instruction]:
    """Those that something in another block, or beyond a barrier, is computed from.

    PoCL 7.1 repeats such a load where it is used, though the memory may have changed by then.
    """
    stretches: dict[Value, tuple[Block, int]] = {}
    for block in kernel.blocks:
        passed = 0
        for each in block.instructions:
            passed += each.callee_name in (BARRIER, IN_STEP, *WARP_OPERATIONS)
            stretches[each] = block, passed
    pending = [
        operand
        for user in kernel.instructions()
        for index, operand in enumerate(user.operands)
        if isinstance(operand, Instruction)
        and stretches[operand]
        != stretches[user.blocks[index].terminator if user.op == "phi" else user]
    ]
    lasting = set[Instruction]()
    while pending:
        if (each := pending.pop()) not in lasting:
            lasting.add(each)
            pending += [v for v in each.operands if isinstance(v, Instruction) and each.op != "phi"]
    return lasting


class OpenClEmitter(Emitter):
    library, index_type = "OpenCL.std", I64
    models = _PHYSICAL_64, _OPENCL
    functions: ClassVar = {
        **{"ceil": 12, "fabs": 23, "floor": 25, "fma": 26, "maxnum": 27},
        **{"minnum": 28, "rint": 53, "rsqrt": 56, "sqrt": 61, "trunc": 66},
    }
    # Sequentially consistent, for local and global memory.
    barrier_semantics = 0x10 | 0x100 | 0x200

    def emit(self, name: str) -> None:
        out, kernel = self.out, self.kernel
        out.require("Addresses", "Kernel", "Int64")
        out.mode("ContractionOff")
        if self.block:
            out.mode("LocalSize", *self.block)
        lanes = WARP_SIZE * self.module.uses(*WARP_OPERATIONS, IN_STEP)
        if not lanes and self.features.wide_groups and self._suits_wide_groups():
            lanes = _WIDE_GROUP
        if lanes:
            out.require("SubgroupDispatch")
            out.mode("SubgroupSize", lanes)
        # A frozen value may come from arithmetic that breaks its promise, and SPIR-V has no freeze.
        is_frozen = any(each.op == "freeze" for each in kernel.instructions())
        self._promises = self.features.wrap_flags and not is_frozen
        self._pinned = set() if self.features.keeps_loads else _lasting_values(kernel)
        self._start_function()
        for block in reverse_postorder(kernel.entry):
            out.do("Label", self.labels[block])
            if block is kernel.entry:
                self._declare_private_memory()
            self.write_phis(block)
            self.write_body(block)
            self.hand_over(block, self.labels[block])
            self.write_branch(block)
        self.fill_phis()
        version = (1, 4) if self.features.wrap_flags else (1, 3) if lanes else (1, 0)
        out.end_kernel(_KERNEL, name, version)

    def _suits_wide_groups(self) -> bool:
        """Made to vectorise, that runtime has got atomics, private arrays and tails wrong."""
        is_plain = all(
            each.op not in ATOMIC_OPS and each.type != F64 for each in self.kernel.instructions()
        )
        has_arrays = any(each.space != SHARED_SPACE for each in self.module.variables.values())
        return is_plain and not has_arrays and bool(self.block and self.block[0] % _WIDE_GROUP == 0)

    def _start_function(self) -> None:
        """Its parameters are the launch's words, and then shared memory if it has any."""
        out, has_shared = self.out, SHARED.name in self.module.variables
        types = [out.type(I64)] * len(self.words) + [self.type(SHARED.symbol.type)] * has_shared
        signature = out.shared("TypeFunction", out.type(VOID), *types)
        out.do("Function", out.type(VOID), out.entry, 0, signature)
        self._parameters = [out.compute("FunctionParameter", each) for each in types]
        self._starts = {SHARED_SPACE: self._parameters[-1]} if has_shared else {}

    def _declare_private_memory(self) -> None:
        out, arrays = self.out, {}
        for each in self.module.variables.values():
            if each.space != SHARED_SPACE:
                content = out.shared("TypeArray", out.type(I32), self.word(each.content.size // 4))
                type_ = out.pointer(Storage.FUNCTION, content)
                arrays[each] = out.compute("Variable", type_, Storage.FUNCTION)
                out.decorate(arrays[each], "Alignment", 8)
        for each, array in arrays.items():
            self._starts[each.space] = out.compute("Bitcast", self.type(each.symbol.type), array)
        self.ids |= {
            each.symbol: self._starts[each.space] for each in self.module.variables.values()
        }

    def _pointer_to(self, pointer: Type, pointee: Type) -> int:
        assert isinstance(pointer, Pointer)
        return self.out.pointer(
            _STORAGE.get(pointer.space, Storage.FUNCTION), self.out.type(pointee)
        )

    def pointer_type(self, pointer: Pointer) -> int:
        return self._pointer_to(pointer, I8)

    def _step(self, pointer: int, type_: Type, count: int, unit: int, op: str) -> int:
        if unit == 1:
            return self.out.compute(op, self.type(type_), pointer, count)
        typed = self._pointer_to(type_, Int(8 * unit))
        moved = self.out.compute(op, typed, self.out.compute("Bitcast", typed, pointer), count)
        return self.out.compute("Bitcast", self.type(type_), moved)

    def address(self, each: Instruction) -> int:
        out, first = self.out, self.id(each.operands[0])
        pointer = each.operands[0].type if each.op == "ptrtoint" else each.type
        assert isinstance(pointer, Pointer)
        start = self._starts.get(pointer.space)
        if each.op == "ptrtoint":
            number = out.compute("ConvertPtrToU", I64, first)
            return (
                out.compute("ISub", I64, number, out.compute("ConvertPtrToU", I64, start))
                if start
                else number
            )
        if each.op == "inttoptr" and start:
            return self._step(start, pointer, first, 1, "PtrAccessChain")
        if each.op == "inttoptr":
            return out.compute("ConvertUToPtr", self.type(pointer), first)
        assert each.element is not None
        constant, terms = address_terms(each.element, each.operands[1:])
        is_inside = "inbounds" in each.flags and len(terms) + bool(constant) == 1
        op = "InBoundsPtrAccessChain" if is_inside else "PtrAccessChain"
        for index, scale in terms:
            unit, count = alignment_at(8, scale), self.resized(index, I64)
            if scale != unit:
                count = out.compute("IMul", I64, count, out.constant(I64, scale // unit))
            first = self._step(first, pointer, count, unit, op)
        return self._step(first, pointer, out.constant(I64, constant), 1, op) if constant else first

    def reach(self, pointer: Value, type_: Type, exactly: bool = False) -> tuple[int, Type]:
        if type_ == I8:
            return self.id(pointer), type_
        return self.out.compute(
            "Bitcast", self._pointer_to(pointer.type, type_), self.id(pointer)
        ), type_

    def access_options(self, access: Instruction) -> tuple[int, ...]:
        return ALIGNED | VOLATILE * (access in self._pinned), access.accessed_type.size

    def update(self, each: Instruction, type_: Type, place: tuple[int, ...], given: int) -> int:
        """Intel's CPU runtime drops the lock in shared memory, but only for OpenCL 1's names."""
        is_shared = each.address.type == Pointer(SHARED_SPACE)
        if not (self.features.named_atomics and is_shared and type_ == I32):
            return super().update(each, type_, place, given)
        name, word = "atomic_" + each.predicate.removeprefix("u"), self.out.type(I32)
        types = "ii" if each.predicate in ("min", "max") else "jj"
        pointer = self._pointer_to(each.address.type, I32)
        function = self.out.imported(f"_Z{len(name)}{name}PU3AS3V{types}", word, pointer, word)
        return self.out.compute("FunctionCall", I32, function, place[0], given)

    def launch_word(self, index: int) -> int:
        return self._parameters[index]

    def leading_zeros(self, value: int) -> int:
        return self.call_library(_CLZ, I32, value)

    def nothing(self, type_: Type) -> int:
        # PoCL 7.1 miscompiles a phi with an undefined operand that lives across a barrier.
        return self.id(zero(type_))

    def annotate(self, each: Instruction, result: int) -> None:
        if self._promises and each.op in ("add", "sub", "mul", "shl"):
            for flag in filter(_WRAP_FLAGS.__contains__, each.flags):
                self.out.decorate(result, _WRAP_FLAGS[flag])
