"""The order of the passes that make a Vortex image."""

from __future__ import annotations

from anywarp.ir.module import Module
from anywarp.passes.base import Pass, Runner, facts_of, the_kernel
from anywarp.passes.block_moves import ExpandBlockMoves
from anywarp.passes.constant_image import GatherConstants
from anywarp.passes.duplication import DuplicateSmallBlocks
from anywarp.passes.flat_memory import FlattenMemory
from anywarp.passes.geometry import ReadGeometry
from anywarp.passes.half_conversions import ExpandHalfConversions
from anywarp.passes.integer_widths import LegalizeIntegers
from anywarp.passes.launch_words import PackArguments
from anywarp.passes.mailbox import UseMailbox
from anywarp.passes.narrow_floats import WidenNarrowFloats
from anywarp.passes.normal_control import NormalizeControl
from anywarp.passes.optimize import Optimize
from anywarp.passes.plain_intrinsics import ExpandIntrinsics
from anywarp.passes.primitives import WARP_SIZE
from anywarp.passes.recursion import FlattenRecursion
from anywarp.passes.reducible import MakeReducible
from anywarp.passes.resumable import MakeResumable
from anywarp.passes.scalarize import Scalarize
from anywarp.passes.split_join import BranchOnSelects, InsertSplitsAndJoins
from anywarp.passes.structurize import Structurize
from anywarp.passes.watchdog import LimitWaiting
from anywarp.symbols import demangle
from anywarp.targets.base import Capabilities, Compiled, Specialization, Target, common_passes
from anywarp.targets.vortex.atomics import ChooseSolo, LowerAtomics
from anywarp.targets.vortex.branch_free import ExpandBranchingIntrinsics, SelectIntegers
from anywarp.targets.vortex.image import assembly_of, image_of, whole_listing
from anywarp.targets.vortex.machine import Machine
from anywarp.targets.vortex.retarget import DescribeHardware, RetargetForVortex
from anywarp.targets.vortex.scheduling import ChooseWarps, FindRegions, LinkScheduler, scheduler_of
from anywarp.targets.vortex.services import SettleServices

_MOST_WORDS, _MOST_ROUNDS = 512, 1 << 20
# What a host program that starts the image itself must know.
_LISTED_FACTS = (
    "words",
    "frame_bytes",
    "stack_bytes",
    "shared_bytes",
    "constants",
    "relocations",
    "addresses",
)


class VortexTarget(Target):
    capabilities = Capabilities(family="vortex")

    def __init__(self, processor: str = "") -> None:
        self.machine, self._listed = Machine.parse(processor), 0

    def compile(self, module: Module, variant: Specialization, runner: Runner) -> Compiled:
        code, facts = self._assembly(module, variant, runner, 0)
        return Compiled(image_of(whole_listing([code])), facts)

    def listing(self, module: Module, variant: Specialization, runner: Runner) -> bytes:
        code, facts = self._assembly(module, variant, runner, self._listed)
        notes = [f"{demangle(facts['entry'])} {facts['summary']}"]
        notes += [f"{key}: {facts[key]}" for key in _LISTED_FACTS if facts[key]]
        self._listed += 1
        return ("".join(f"# {' '.join(note.split())}\n" for note in notes) + code).encode()

    def readable(self, listings: list[bytes]) -> bytes:
        return whole_listing([each.decode() for each in listings]).encode()

    def combine(self, listings: list[bytes]) -> bytes:
        return image_of(self.readable(listings).decode())

    def _assembly(
        self, module: Module, variant: Specialization, runner: Runner, number: int
    ) -> tuple[str, dict[str, str]]:
        machine, block = self.machine, variant.block
        runner.run(
            module,
            [
                *common_passes(variant, self.capabilities),
                SettleServices(),
                ChooseWarps(block, machine.lanes == WARP_SIZE and machine.uses("warps")),
                FlattenRecursion(machine.stack // 2, "; raise ANYWARP_VORTEX_STACK_BYTES"),
                LimitWaiting(_MOST_ROUNDS, "one of a later block or of the host"),
                UseMailbox(),
                ChooseSolo(machine.atomics),
                FlattenMemory(shared_alignment=1),
                Scalarize(),
                PackArguments(_MOST_WORDS),
                GatherConstants(),
                ReadGeometry(block, as_row=True),
                *[FindRegions()] * machine.uses("regions"),
            ],
        )
        runner.run(
            module,
            [
                MakeResumable(facts_of(the_kernel(module))["has_warps"] == "1"),
                LinkScheduler(block, machine.lanes),
                Optimize(),
                *self._plain_operations(),
                *self._managed_divergence(),
                RetargetForVortex(),
            ],
        )
        code, facts = assembly_of(module, machine, number)
        return code, facts | {"summary": _summary(facts, machine)}

    def _plain_operations(self) -> list[Pass]:
        return [
            LowerAtomics(self.machine.atomics, self.machine.lanes),
            WidenNarrowFloats(),
            ExpandBlockMoves(always=True),
            Scalarize(),
            ExpandHalfConversions(),
            ExpandIntrinsics(orders_zeros=True),
            ExpandBranchingIntrinsics(),
            MakeReducible(),
            NormalizeControl(),
            LegalizeIntegers(),
            Scalarize(),
            DescribeHardware(),
        ]

    def _managed_divergence(self) -> list[Pass]:
        uses = self.machine.uses
        return [
            *[DuplicateSmallBlocks()] * uses("duplication"),
            *[BranchOnSelects()] * (not uses("selects")),
            Structurize(joins_warps=False),
            NormalizeControl(),
            SelectIntegers(),
            InsertSplitsAndJoins(self.machine.lanes, uses("uniformity"), uses("lane-strides")),
        ]


def _summary(facts: dict[str, str], machine: Machine) -> str:
    manner = {
        "freely": "never sets a thread aside",
        "in_regions": "loops over its threads from barrier to barrier",
        "in_rounds": "sets threads aside at barriers that not all may reach",
        "in_turns": "sets threads aside wherever they may wait for others",
    }[scheduler_of(facts)]
    solo = ", on one hardware warp to keep its accesses atomic" * (facts["is_solo"] == "1")
    return (
        f"runs in waves of {machine.lanes} lanes{solo}, and {manner}; "
        f"{facts['divergent_branches']} of its {facts['branches']} branches may diverge"
    )
