"""A core may have 16 threads where a block has 1,024, so software runs the block in waves.

The kernel becomes a step (passes/resumable.py), and the cheapest of the schedulers in
native/devicelib/vortex that can run it faithfully becomes the kernel.
"""

from __future__ import annotations

from dataclasses import dataclass
from itertools import chain

from anywarp.ir import llvm
from anywarp.ir.builder import DELETED, Builder, rewrite
from anywarp.ir.module import Function, Module
from anywarp.ir.types import I32, PTR, VOID
from anywarp.ir.values import Argument, Block, Instruction, Value, integer
from anywarp.passes.base import Pass, Runner, facts_of, record_fact, the_kernel
from anywarp.passes.divergent_barriers import has_divergent_barrier
from anywarp.passes.geometry import block_threads, read_sizes
from anywarp.passes.libraries import link_libraries
from anywarp.passes.normal_control import NormalizeControl
from anywarp.passes.obstacles import in_meetings, in_structure, in_united_barriers
from anywarp.passes.primitives import (
    BARRIERS,
    BLOCK,
    BLOCK_SIZE,
    GRID_SIZE,
    PREFIX,
    SHARED_MEMORY,
    THREAD,
    UNIFORM_VALUE,
    WARP_SIZE,
    DeclarePrimitives,
)
from anywarp.passes.reducible import MakeReducible
from anywarp.passes.resumable import FRAME, LEAVE, STATE, VOTES, Wait
from anywarp.passes.specialize import BlockShape
from anywarp.passes.suspension import InsertSuspensions
from anywarp.passes.uniformity import block_control
from anywarp.passes.waves import warp_control
from anywarp.targets.vortex.instructions import INSTRUCTIONS, OWN, REGISTER

# Regions that share code each get a copy of it.
_MOST_REGIONS = 48
_STEP = PREFIX + "step"
_STEP_TAKES = (STATE, THREAD[0], *BLOCK, SHARED_MEMORY, FRAME, VOTES)
_AT_BARRIERS = 1 << Wait.BARRIER | 1 << Wait.COUNT
_TOUCHES_NO_MEMORY = ["nounwind", "willreturn", "convergent", "memory(inaccessiblemem: readwrite)"]


def _forget_annotation(_: Builder, call: Instruction) -> Value | None:
    return call.operands[0] if call.callee_name == UNIFORM_VALUE else None


@dataclass(frozen=True)
class ChooseWarps(Pass):
    """Decides whether hardware warps can be CUDA's, or threads must wait for each other."""

    name = "vortex-warps"
    block: BlockShape | None = None
    may_use_hardware: bool = False

    def apply(self, module: Module) -> None:
        is_annotated, in_step, keeps_iterations = module.uses(UNIFORM_VALUE), False, False
        if len(module.definitions()) == 1 and (self.may_use_hardware or is_annotated):
            control = warp_control(module, self.block)
            resumed = in_united_barriers(the_kernel(module), control)
            in_step = not any(chain(in_structure(module), in_meetings(control), resumed))
            keeps_iterations = in_step and not has_divergent_barrier(module, control)
        record_fact(the_kernel(module), "has_warps", has_warps := in_step and self.may_use_hardware)
        if not has_warps:
            Runner().run(module, [InsertSuspensions()])
        # An annotation speaks of threads that come to it together, and those that were set aside
        # may be resumed together from different iterations.
        for function in module.definitions() if is_annotated and not keeps_iterations else ():
            rewrite(module, function, _forget_annotation)


@dataclass(frozen=True)
class FindRegions(Pass):
    """Notes whether all the threads of a block come to each barrier together."""

    name = "vortex-regions"

    def apply(self, module: Module) -> None:
        if not 0 < len(the_kernel(module).calls(*BARRIERS)) <= _MOST_REGIONS:
            return
        Runner().run(module, [MakeReducible(), NormalizeControl()])
        control = block_control(module, the_kernel(module))
        parted = [loop.blocks for loop in control.divergent_loops]
        parted += (each.level.blocks_of(node) for each in control.splits() for node in each.apart)
        is_whole = all(blocks.isdisjoint(control.barriers) for blocks in parted)
        record_fact(the_kernel(module), "has_regions", is_whole)


def scheduler_of(facts: dict[str, str]) -> str:
    if not (waits := int(facts["waits"])):
        return "freely"
    if waits & ~_AT_BARRIERS:
        return "in_turns"
    return "in_regions" if facts.get("has_regions") == "1" else "in_rounds"


def _become_step(module: Module, kernel: Function) -> None:
    given = {name: Argument(PTR if name in (SHARED_MEMORY, FRAME) else I32) for name in _STEP_TAKES}

    def rule(builder: Builder, each: Instruction) -> Value | None:
        # `geometry` has made the block one row.
        if each.callee_name in THREAD[1:]:
            return integer(I32, 0)
        if each.callee_name == LEAVE:
            builder.ret(each.operands[0])
        return (
            DELETED
            if each.callee_name == LEAVE or each.op == "ret"
            else given.get(each.callee_name)
        )

    rewrite(module, kernel, rule)
    del module.functions[kernel.name]
    kernel.name, kernel.result, kernel.arguments = _STEP, I32, list(given.values())
    kernel.is_kernel, kernel.attributes = False, ["convergent", "null_pointer_is_valid"]
    module.add(kernel)


def _define(module: Module, function: Function) -> Builder:
    module.add(function).blocks = [Block("start")]
    return Builder(module, function, function.entry)


def _define_choice_of_region(module: Module, states: list[int]) -> None:
    state, *rest = Argument(I32), Argument(PTR), Argument(PTR)
    function = Function(PREFIX + "plan_region", I32, [state, *rest], attributes=["convergent"])
    builder, regions = _define(module, function), {each: Block("region") for each in states}
    builder.switch(state, regions[states[0]], regions)
    for each, block in regions.items():
        builder.place(block)
        builder.ret(builder.call(PREFIX + "run_region", I32, integer(I32, each), *rest))


@dataclass(frozen=True)
class LinkScheduler(Pass):
    """Needs `resumable` first."""

    name = "vortex-scheduler"
    block: BlockShape | None = None
    lanes: int = WARP_SIZE

    def apply(self, module: Module) -> None:
        step = the_kernel(module)
        facts, has_shared = facts_of(step), module.uses(SHARED_MEMORY)
        launch = Argument(PTR, "launch", ("noalias", "readonly"))
        kernel = Function(step.name, VOID, [launch], is_kernel=True)
        kernel.attributes = [each for each in step.attributes if each.startswith('"anywarp-')]
        kernel.attributes += ["convergent", "null_pointer_is_valid"]
        _become_step(module, step)
        builder = _define(module, kernel)
        builder.call(f"{PREFIX}run_{scheduler_of(facts)}", VOID, launch)
        builder.ret()
        known = {key: int(facts[key]) for key in ("frame_bytes", "waits", "is_solo")}
        for key, value in (known | {"lanes": self.lanes, "has_shared": int(has_shared)}).items():
            _define(module, Function(f"{PREFIX}plan_{key}", I32)).ret(integer(I32, value))
        builder = _define(module, Function(f"{PREFIX}plan_threads", I32))
        builder.ret(block_threads(builder, self.block))
        if scheduler_of(facts) == "in_regions":
            _define_choice_of_region(module, [int(Wait.START), *map(int, facts["states"].split())])

        native = llvm.lower(module)
        link_libraries(native, ("vortex",))
        llvm.keep_only(native, llvm.generic_machine(), {kernel.name})
        module.become(llvm.lift(native))
        for function in module.definitions(*BLOCK_SIZE, *GRID_SIZE):
            rewrite(module, function, read_sizes)
        DeclarePrimitives().apply(module)
        for name in (REGISTER, *(OWN + n for n, each in INSTRUCTIONS.items() if each.is_uniform)):
            if name in module.functions:
                module.functions[name].attributes = list(_TOUCHES_NO_MEMORY)
