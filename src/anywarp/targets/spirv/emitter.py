"""Writes a kernel that the passes have made simple enough. A flavour adds memory and built-ins."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import ClassVar

from anywarp.errors import ELSEWHERE, UnsupportedError
from anywarp.ir.data import image_of
from anywarp.ir.debug_info import source_location
from anywarp.ir.module import SHARED_SPACE, Module
from anywarp.ir.types import F32, F64, I1, I32, I64, Int, Pointer, Type, Vector, bit_width
from anywarp.ir.values import FALSE, Block, Constant, Instruction, Integer, Value, is_undefined
from anywarp.passes.base import the_kernel
from anywarp.passes.intrinsics import stem_of
from anywarp.passes.primitives import (
    ACTIVE_MASK,
    BALLOT,
    BARRIER,
    BLOCK,
    FENCES,
    IN_STEP,
    LAUNCH_WORD,
    PREFIX,
    READ_LANE,
    SYNC_WARP,
    THREAD,
    WARP_SIZE,
)
from anywarp.passes.reciprocal_roots import approximated_root
from anywarp.passes.specialize import BlockShape
from anywarp.targets.spirv.binary import Binary
from anywarp.targets.spirv.features import Features
from anywarp.targets.spirv.numbers import BuiltIn, Scope, Storage


def _pairs(text: str) -> dict[str, str]:
    return dict(zip(text.split()[::2], text.split()[1::2], strict=True))


_OPERATIONS = _pairs("""
    add IAdd sub ISub mul IMul udiv UDiv sdiv SDiv urem UMod shl ShiftLeftLogical
    lshr ShiftRightLogical ashr ShiftRightArithmetic and BitwiseAnd or BitwiseOr xor BitwiseXor
    fadd FAdd fsub FSub fmul FMul fdiv FDiv fneg FNegate trunc UConvert zext UConvert sext SConvert
    fptrunc FConvert fpext FConvert fptoui ConvertFToU fptosi ConvertFToS uitofp ConvertUToF
    sitofp ConvertSToF bitcast Bitcast select Select
""")
_LOGICAL = _pairs("and LogicalAnd or LogicalOr xor LogicalNotEqual")
_ORDERS = _pairs(
    "eq Equal ne NotEqual gt GreaterThan ge GreaterThanEqual lt LessThan le LessThanEqual"
)
_UPDATES = _pairs("""
    xchg Exchange add IAdd sub ISub and And or Or xor Xor min SMin max SMax umin UMin umax UMax
    fadd FAddEXT
""")


class Emitter(ABC):
    library: ClassVar[str]
    # Of addressing and of memory.
    models: ClassVar[tuple[int, int]]
    functions: ClassVar[dict[str, int]]
    index_type: ClassVar[Type]
    # What a barrier and a fence order.
    barrier_semantics: ClassVar[int]

    def __init__(
        self, module: Module, features: Features, block: BlockShape | None, out: Binary
    ) -> None:
        """`block` is the shape in which the driver is to launch it, if that is known."""
        self.module, self.features, self.block = module, features, block
        self.kernel, self.out = the_kernel(module), out
        out.begin_kernel()
        offsets = (each.operands[0] for each in self.kernel.calls(LAUNCH_WORD))
        self.words = sorted({each.value for each in offsets if isinstance(each, Integer)})
        # The first line that needs each thing which a device may lack.
        self.needs: dict[str, str] = {}
        self.ids: dict[Value, int] = {}
        self.labels = {each: self.out.fresh() for each in self.kernel.blocks}
        self._built_ins: dict[BuiltIn, int] = {}
        self._wide_forms: dict[int, int] = {}
        self._swapped: dict[Value, tuple[int, int]] = {}
        # For each phi and predecessor, the place in the body of its operand and then the pair.
        self._phi_places: dict[tuple[Instruction, Block], int] = {}
        self._phi_pairs: dict[tuple[Instruction, Block], list[int]] = {}

    @abstractmethod
    def emit(self, name: str) -> None: ...

    @abstractmethod
    def pointer_type(self, pointer: Pointer) -> int: ...

    @abstractmethod
    def address(self, each: Instruction) -> int | None:
        """A getelementptr, or a cast to or from a pointer."""

    @abstractmethod
    def reach(self, pointer: Value, type_: Type, exactly: bool = False) -> tuple[int, Type]:
        """A pointer that can be accessed, and its pointee: `type_`, or else one of its size."""

    @abstractmethod
    def access_options(self, access: Instruction) -> tuple[int, ...]: ...

    @abstractmethod
    def launch_word(self, index: int) -> int: ...

    @abstractmethod
    def leading_zeros(self, value: int) -> int: ...

    @abstractmethod
    def nothing(self, type_: Type) -> int:
        """The operand of a phi on an edge where it does not matter."""

    def annotate(self, each: Instruction, result: int) -> None:  # noqa: B027
        """Decorates the result of some arithmetic."""

    def ordered_by(self, barrier: Instruction) -> int:
        return self.barrier_semantics

    def update(self, each: Instruction, type_: Type, place: tuple[int, ...], given: int) -> int:
        """`place` is a pointer, a scope and an ordering."""
        return self.out.compute("Atomic" + _UPDATES[each.predicate], type_, *place, given)

    def type(self, type_: Type) -> int:
        return self.pointer_type(type_) if isinstance(type_, Pointer) else self.out.type(type_)

    def word(self, number: int) -> int:
        return self.out.constant(I32, number)

    def id(self, value: Value) -> int:
        if value in self.ids:
            return self.ids[value]
        assert isinstance(value, Constant), value
        if isinstance(value.type, Pointer):
            return self.out.shared("ConstantNull", self.type(value.type))
        bits = (
            value.value
            if isinstance(value, Integer)
            else int.from_bytes(image_of(value).data, "little")
        )
        return self.out.constant(value.type, bits)

    def resized(self, value: Value, type_: Type) -> int:
        """An index, with its sign."""
        same = value.type == type_
        return self.id(value) if same else self.out.compute("SConvert", type_, self.id(value))

    def call_library(self, number: int, type_: Type, *operands: int) -> int:
        return self.out.compute("ExtInst", type_, self.out.library, number, *operands)

    def built_in(self, which: BuiltIn, type_: Type) -> int:
        if which not in self._built_ins:
            self._built_ins[which] = self.out.variable(Storage.INPUT, self.out.type(type_))
            self.out.decorate(self._built_ins[which], "BuiltIn", which)
        return self.out.compute("Load", type_, self._built_ins[which])

    def index(self, which: BuiltIn, axis: int) -> int:
        whole = self.built_in(which, Vector(3, self.index_type))
        part = self.out.compute("CompositeExtract", self.index_type, whole, axis)
        if self.index_type == I32:
            return part
        self._wide_forms[narrow := self.out.compute("UConvert", I32, part)] = part
        return narrow

    def write_phis(self, block: Block) -> None:
        for phi in block.phis:
            sources = list(dict.fromkeys(phi.blocks))
            self.ids[phi] = self.out.compute("Phi", self.type(phi.type), *[0, 0] * len(sources))
            for back, source in enumerate(reversed(sources), 1):
                self._phi_places[phi, source] = len(self.out.body) - 2 * back

    def write_body(self, block: Block) -> None:
        for each in block.instructions[len(block.phis) : -1]:
            if "doubles" not in self.needs and F64 in (each.type, *(v.type for v in each.operands)):
                self._note("doubles", each)
            if (result := self._instruction(each)) is not None:
                self.ids[each] = result

    def hand_over(self, block: Block, label: int) -> None:
        """Gives the successors' phis their values, as coming from `label`."""
        for phi in (phi for successor in block.successors for phi in successor.phis):
            value = phi.value_from(block)
            given = self.nothing(phi.type) if is_undefined(value) else self.id(value)
            self._phi_pairs[phi, block] = [given, label]

    def write_branch(self, block: Block) -> None:
        labels = [self.labels[each] for each in block.successors]
        if len(labels) == 2:
            self.out.do("BranchConditional", self.id(block.terminator.operands[0]), *labels)
        else:
            self.out.do("Branch" if labels else "Return", *labels)

    def fill_phis(self) -> None:
        for key, place in self._phi_places.items():
            self.out.body[place : place + 2] = self._phi_pairs[key]

    def _note(self, need: str, each: Instruction) -> None:
        self.needs.setdefault(need, source_location(self.module, each) or "?")

    def _refuse(self, construct: str, each: Instruction) -> UnsupportedError:
        location = source_location(self.module, each)
        return UnsupportedError(f"in SPIR-V, {construct}", location, ELSEWHERE)

    def _instruction(self, each: Instruction) -> int | None:
        op, out = each.op, self.out
        if op == "call":
            return self._call(each)
        if op in ("getelementptr", "inttoptr", "ptrtoint"):
            return self.address(each)
        if op in ("load", "store", "atomicrmw", "cmpxchg"):
            return self._access(each)
        if op == "extractvalue":
            return self._swapped[each.operands[0]][each.indices[0]]
        operands = [self.id(operand) for operand in each.operands]
        if op == "freeze" or (
            op == "bitcast" and self.type(each.type) == self.type(each.operands[0].type)
        ):
            return operands[0]
        if op in ("sext", "zext") and each.type == I64 and operands[0] in self._wide_forms:
            return self._wide_forms[operands[0]]
        if op in ("icmp", "fcmp"):
            return self._compare(each, *operands)
        if op == "select" and each.operands[2] == FALSE and _is_float_test(each.operands[1]):
            # Intel's vectoriser makes a branch of the select.
            return out.compute("LogicalAnd", I1, *operands[:2])
        if op == "fdiv" and (root := approximated_root(each)) and each.type == F32:
            return self.call_library(self.functions["rsqrt"], F32, self.id(root))
        if op == "srem":
            # Vulkan leaves the remainder of a negative number undefined.
            quotient = out.compute("SDiv", each.type, *operands)
            whole = out.compute("IMul", each.type, quotient, operands[1])
            return out.compute("ISub", each.type, operands[0], whole)
        if op not in _OPERATIONS:
            raise self._refuse(f"the operation '{op}'", each)
        op = "add" if "disjoint" in each.flags and each.type != I1 else op
        name = _LOGICAL[op] if each.type == I1 and op in _LOGICAL else _OPERATIONS[op]
        result = out.compute(name, self.type(each.type), *operands)
        self.annotate(each, result)
        return result

    def _compare(self, each: Instruction, left: int, right: int) -> int:
        test, out = each.predicate, self.out
        if test in ("true", "false"):
            return out.constant(I1, test == "true")
        if test in ("ord", "uno"):
            either = out.compute(
                "LogicalOr", I1, *(out.compute("IsNan", I1, v) for v in (left, right))
            )
            return either if test == "uno" else out.compute("LogicalNot", I1, either)
        kind = "I" if len(test) == 2 else test[0].upper()
        if each.op == "fcmp":
            kind = "FOrd" if test[0] == "o" else "FUnord"
        return out.compute(kind + _ORDERS[test[-2:]], I1, left, right)

    def _as(self, value: int, have: Type, want: Type) -> int:
        same = self.type(have) == self.type(want)
        return value if same else self.out.compute("Bitcast", want, value)

    def _access(self, each: Instruction) -> int | None:
        out, type_ = self.out, each.accessed_type
        if each.op in ("load", "store") and not each.flags:
            pointer, held = self.reach(each.address, type_)
            options = self.access_options(each)
            if each.op == "load":
                return self._as(out.compute("Load", held, pointer, *options), held, type_)
            out.do("Store", pointer, self._as(self.id(each.operands[0]), type_, held), *options)
            return None
        held = type_ if each.predicate == "fadd" else Int(bit_width(type_))
        if held == I64:
            out.require("Int64Atomics")
            self._note("wide_atomics", each)
        if held in (F32, F64):
            out.require(
                f"AtomicFloat{bit_width(held)}AddEXT", extension="SPV_EXT_shader_atomic_float_add"
            )
        scope = Scope.WORKGROUP if each.address.type == Pointer(SHARED_SPACE) else Scope.DEVICE
        relaxed = self.word(0)
        place = (self.reach(each.address, held, exactly=True)[0], self.word(scope), relaxed)
        given = [self._as(self.id(v), type_, held) for v in each.operands if v is not each.address]
        if each.op == "load":
            return self._as(out.compute("AtomicLoad", held, *place), held, type_)
        if each.op == "atomicrmw":
            return self.update(each, held, place, given[0])
        if each.op == "store":
            out.do("AtomicStore", *place, *given)
        else:
            found = out.compute("AtomicCompareExchange", held, *place, relaxed, *given[::-1])
            self._swapped[each] = found, out.compute("IEqual", I1, found, given[0])
        return None

    def _call(self, call: Instruction) -> int | None:
        name, stem, out = call.callee_name, stem_of(call.callee_name), self.out
        if name in THREAD:
            return self.index(BuiltIn.LOCAL_ID, THREAD.index(name))
        if name in BLOCK:
            return self.index(BuiltIn.WORKGROUP_ID, BLOCK.index(name))
        if name == LAUNCH_WORD and isinstance(call.operands[0], Integer):
            return self.launch_word(self.words.index(call.operands[0].value))
        if name in (BALLOT, ACTIVE_MASK, READ_LANE):
            return self._exchange(call)
        if stem in self.functions:
            result = self.call_library(
                self.functions[stem], call.type, *map(self.id, call.operands)
            )
            self.annotate(call, result)
            return result
        if stem == "ctpop":
            return out.compute("BitCount", I32, self.id(call.operands[0]))
        if stem == "ctlz":
            return self.leading_zeros(self.id(call.operands[0]))
        if name in (BARRIER, SYNC_WARP, IN_STEP):
            scope = self.word(Scope.WORKGROUP if name == BARRIER else Scope.SUBGROUP)
            out.do("ControlBarrier", scope, scope, self.word(self.ordered_by(call)))
        elif name in FENCES:
            scope = self.word(Scope.WORKGROUP if name == PREFIX + "fence_block" else Scope.DEVICE)
            out.do("MemoryBarrier", scope, self.word(self.barrier_semantics))
        elif name == PREFIX + "clock":
            out.require("ShaderClockKHR", extension="SPV_KHR_shader_clock")
            return out.compute("ReadClockKHR", I64, self.word(Scope.SUBGROUP))
        else:
            raise self._refuse(f"a call to {name}", call)
        return None

    def _exchange(self, call: Instruction) -> int:
        out, scope = self.out, self.word(Scope.SUBGROUP)
        operands = [self.id(each) for each in call.operands] or [self.word(-1), self.word(1)]
        if call.callee_name == READ_LANE:
            out.require("GroupNonUniform", "GroupNonUniformShuffle")
            lane = out.compute("BitwiseAnd", I32, operands[2], self.word(WARP_SIZE - 1))
            return out.compute("GroupNonUniformShuffle", I32, scope, operands[1], lane)
        out.require("GroupNonUniform", "GroupNonUniformBallot")
        vote = out.compute("INotEqual", I1, operands[1], self.word(0))
        votes = out.compute("GroupNonUniformBallot", Vector(4, I32), scope, vote)
        return out.compute(
            "BitwiseAnd", I32, out.compute("CompositeExtract", I32, votes, 0), operands[0]
        )


def _is_float_test(value: Value) -> bool:
    return isinstance(value, Instruction) and value.op == "fcmp"


def is_float_arithmetic(each: Instruction) -> bool:
    return each.op != "select" and each.op != "bitcast" and each.type in (F32, F64)
