"""Turns the primitives into Vortex's instructions, in two steps around the divergence analysis."""

from __future__ import annotations

from dataclasses import dataclass, replace

from anywarp.errors import AnywarpError
from anywarp.ir.builder import Builder, rewrite
from anywarp.ir.debug_info import strip_metadata
from anywarp.ir.module import Function, Module
from anywarp.ir.types import I32, I64, VOID, Struct
from anywarp.ir.values import TRUE, Block, Instruction, Integer, Value
from anywarp.passes.base import Pass, record_fact, the_kernel
from anywarp.passes.primitives import (
    ACTIVE_MASK,
    BALLOT,
    COLUMN,
    FENCES,
    LAUNCH_WORD,
    PREFIX,
    READ_LANE,
    SYNC_WARP,
    UNIFORM_VALUE,
    WARP_SIZE,
)
from anywarp.passes.split_join import JOIN, KEEP_LANES, RUNNING_LANES, SPLIT
from anywarp.passes.utilities import remove_dead_code
from anywarp.targets.vortex.image import IMAGE_START, PREFIX_BYTES, TRIPLE
from anywarp.targets.vortex.instructions import (
    CUSTOM,
    INSTRUCTIONS,
    OWN,
    REGISTER,
    UNIFORM_REGISTERS,
    Register,
    assembly,
    on_registers,
    read_register,
)

_LAYOUT = "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128"
_LOCAL_MEMORY_SPAN = 1 << 24
_SCRATCH, _SCRATCH_BYTES = 8, 16
# RISC-V computes the second of each pair in one instruction, and the first by negating that.
_OPPOSITES = {
    "icmp": {"sge": "slt", "sle": "sgt", "uge": "ult", "ule": "ugt"},
    "fcmp": {"une": "oeq", "ugt": "ole", "uge": "olt", "ult": "oge", "ule": "ogt"},
}


def _constant(call: Instruction) -> int:
    if not isinstance(number := call.operands[0], Integer):
        raise AnywarpError(f"the first argument of {call.callee_name} must be a constant")
    return number.unsigned


def _lies_in(builder: Builder, pointer: Value, start: Value, size: Value | int) -> Value:
    offset = builder.binary("sub", builder.cast("ptrtoint", pointer, I64), start)
    return builder.compare("ult", offset, size)


def _test_space(builder: Builder, call: Instruction) -> Value | None:
    if call.callee_name not in (PREFIX + "is_shared", PREFIX + "is_private"):
        return None
    (pointer,), (launch,) = call.operands, builder.function.arguments
    local = read_register(builder, Register.LOCAL_MEMORY)
    if call.callee_name == PREFIX + "is_shared":
        return builder.resize(_lies_in(builder, pointer, local, _LOCAL_MEMORY_SPAN), call.type)
    # A private array is on the stack, in the upper half of what lies between the image and local
    # memory, or else in a frame.
    lowest = builder.binary("lshr", builder.add(local, IMAGE_START), 1)
    on_stack = _lies_in(builder, pointer, lowest, builder.binary("sub", local, lowest))
    start, each_core = (
        builder.load(I64, builder.offset(launch, at)) for at in (_SCRATCH, _SCRATCH_BYTES)
    )
    size = builder.mul(each_core, read_register(builder, Register.CORES))
    in_frame = _lies_in(builder, pointer, start, size)
    return builder.resize(builder.binary("or", on_stack, in_frame), call.type)


def _mark_uniformity(builder: Builder, call: Instruction) -> Value | None:
    name = call.callee_name
    if name == REGISTER and _constant(call) == Register.LANE:
        return builder.call(COLUMN, I64)
    listed = INSTRUCTIONS.get(name.removeprefix(OWN)) if name.startswith(OWN) else None
    if (listed and listed.is_uniform) or (
        name == REGISTER and _constant(call) in UNIFORM_REGISTERS
    ):
        result = builder.resize(builder.emit(call.copy()), I64)
        return builder.resize(builder.call(UNIFORM_VALUE, I64, result), call.type)
    return None


@dataclass(frozen=True)
class DescribeHardware(Pass):
    """Says which control registers and instructions give all lanes the same."""

    name = "vortex-uniformity"

    def apply(self, module: Module) -> None:
        for rule in (_test_space, _mark_uniformity):
            rewrite(module, the_kernel(module), rule)


def _read(builder: Builder, register: int) -> Value:
    return assembly(builder, f"csrr $0, {register:#x}", I64, "=r")


def _lower(builder: Builder, call: Instruction) -> Value | None:
    name, operands = call.callee_name, call.operands
    fixed = {COLUMN: Register.LANE} | dict.fromkeys(
        (RUNNING_LANES, ACTIVE_MASK), Register.RUNNING_LANES
    )
    if name in fixed or name == REGISTER:
        return builder.resize(_read(builder, fixed.get(name) or _constant(call)), call.type)
    if name == UNIFORM_VALUE:
        return operands[0]
    if name == JOIN:
        return on_registers(builder, "vx_join", VOID, *operands)
    if name in FENCES or name == SYNC_WARP:
        return assembly(builder, "" if name == SYNC_WARP else "fence", VOID, "")
    if name == BALLOT:
        votes = on_registers(builder, "vx_vote_ballot", I32, builder.compare("ne", operands[1], 0))
        return builder.binary("and", votes, operands[0])
    if name == READ_LANE:
        # The lane to read, and above it the last lane that may be read.
        lane = builder.binary("and", operands[2], WARP_SIZE - 1)
        control = builder.binary("or", lane, WARP_SIZE - 1 << 6)
        return on_registers(builder, "vx_shfl_index", I32, operands[1], control)
    if name == CUSTOM:
        word = _constant(call)
        start = f".insn r {word & 0x7F:#x}, {word >> 12 & 7}, {word >> 25},"
        return on_registers(builder, start, I64, *operands[1:])
    if name.startswith(OWN):
        return on_registers(builder, "vx_" + name.removeprefix(OWN), call.type, *operands)
    return None


def _cheapest_form(builder: Builder, condition: Value) -> tuple[Value, bool]:
    """The condition or its negation, and whether it is the latter."""
    if not isinstance(condition, Instruction):
        return condition, False
    if condition.op == "xor" and condition.operands[1] == TRUE:
        plain, is_negated = _cheapest_form(builder, condition.operands[0])
        return plain, not is_negated
    if opposite := _OPPOSITES.get(condition.op, {}).get(condition.predicate):
        left, right = condition.operands
        return builder.compare(opposite, left, right, condition.op), True
    return condition, False


def _lower_parting(builder: Builder, block: Block, results: dict[Value, Value]) -> None:
    """The branch tests the very register that the instruction did, so they cannot disagree."""
    *block.instructions, call, branch = block.instructions
    builder.block = block
    condition, is_negated = _cheapest_form(builder, call.operands[0])
    tested = builder.resize(condition, I64)
    if call.callee_name == SPLIT:
        pair = assembly(builder, "vx_split $0, $1", Struct((I64, I64)), "=&r,=r,1", tested)
        results[call], tested = builder.extract(pair, 0), builder.extract(pair, 1)
    else:
        text = f"vx_pred{'_n' * is_negated} $0, $2"
        tested = assembly(builder, text, I64, "=r,0,r", tested, call.operands[1])
    builder.branch(builder.compare("eq" if is_negated else "ne", tested, 0), *branch.blocks)


def _read_launch_words(module: Module, kernel: Function) -> None:
    words = sorted(set(map(_constant, kernel.calls(LAUNCH_WORD))))
    record_fact(kernel, "words", " ".join(map(str, words)))

    def rule(builder: Builder, call: Instruction) -> Value | None:
        if call.callee_name != LAUNCH_WORD:
            return None
        return builder.load(
            I64, builder.offset(kernel.arguments[0], PREFIX_BYTES + _constant(call))
        )

    rewrite(module, kernel, rule)


@dataclass(frozen=True)
class RetargetForVortex(Pass):
    name = "retarget-vortex"

    def apply(self, module: Module) -> None:
        kernel = the_kernel(module)
        remove_dead_code(module, kernel)
        _read_launch_words(module, kernel)
        builder, tokens = Builder(module, kernel), dict[Value, Value]()
        for block in kernel.blocks:
            if any(each.callee_name in (SPLIT, KEEP_LANES) for each in block.instructions):
                _lower_parting(builder, block, tokens)
        kernel.replace_uses(tokens)
        rewrite(module, kernel, _lower)
        for block in [each for each in kernel.blocks if not each.successors]:
            builder.block = block
            block.instructions.pop()
            assembly(builder, "vx_tmc zero", VOID, "")
            builder.unreachable()
        strip_metadata(module)
        for each in kernel.instructions():
            if each.callee_name:
                each.site = replace(each.site, suffix="")
        module.attribute_groups.clear()
        # What is left of NVIDIA's attributes on a mere declaration would abort the back end.
        needed = {kernel.name, *kernel.symbols()}
        module.functions = {name: each for name, each in module.functions.items() if name in needed}
        module.triple, module.layout = TRIPLE, _LAYOUT
        kept = [each for each in kernel.attributes if each.startswith('"anywarp-')]
        kernel.attributes = [*kept, "noreturn", "nounwind", "null_pointer_is_valid"]
