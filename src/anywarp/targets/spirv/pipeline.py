"""The order of the passes that make SPIR-V."""

from __future__ import annotations

from math import prod
from typing import ClassVar

from anywarp.ir.module import Module
from anywarp.ir.types import F32
from anywarp.passes.address_spaces import SHARED, PlacePointers
from anywarp.passes.base import Pass, Runner, facts_of, the_kernel
from anywarp.passes.block_moves import ExpandBlockMoves
from anywarp.passes.constant_image import GatherConstants
from anywarp.passes.exact_floats import KeepSubnormals, RoundCorrectly
from anywarp.passes.flat_memory import FlattenMemory
from anywarp.passes.geometry import ReadGeometry
from anywarp.passes.half_conversions import ExpandHalfConversions
from anywarp.passes.high_products import DisguiseShifts
from anywarp.passes.integer_widths import LegalizeIntegers
from anywarp.passes.launch_words import PackArguments
from anywarp.passes.mailbox import UseMailbox
from anywarp.passes.narrow_floats import WidenNarrowFloats
from anywarp.passes.plain_accesses import ExpandAtomics, SimplifyAccesses
from anywarp.passes.plain_intrinsics import ExpandIntrinsics
from anywarp.passes.primitives import IN_STEP, WARP_OPERATIONS, WARP_SIZE
from anywarp.passes.scalarize import Scalarize
from anywarp.passes.shared_collectives import EmulateCollectives
from anywarp.passes.specialize import BlockShape
from anywarp.passes.structurize import Structurize, warps_may_part
from anywarp.passes.watchdog import LimitWaiting
from anywarp.passes.waves import MarkLockStep, RefuseMeetings
from anywarp.passes.wide_indices import WidenIndices
from anywarp.targets.base import Capabilities, Compiled, Specialization, Target, common_passes
from anywarp.targets.spirv.binary import Binary
from anywarp.targets.spirv.emitter import Emitter
from anywarp.targets.spirv.features import Features
from anywarp.targets.spirv.guarded_loads import ShieldGuardedLoads
from anywarp.targets.spirv.inner_loops import DisguiseInnerLoops
from anywarp.targets.spirv.loop_limit import NoticeLoopLimit
from anywarp.targets.spirv.opencl import OpenClEmitter
from anywarp.targets.spirv.services import SettleServices
from anywarp.targets.spirv.vulkan import VulkanEmitter

_ENTRY = "anywarp_kernel"


class SpirvTarget(Target):
    emitter: ClassVar[type[Emitter]]
    # Whether it has Vulkan's limits: no pointers, structured control flow and narrow grids.
    is_logical: ClassVar[bool]
    # How many words of a launch every driver can pass, and those with `many-words`.
    most_words: ClassVar[tuple[int, int]]

    def __init__(self, processor: str = "") -> None:
        self.features = Features.parse(processor)
        self._listed = Binary()

    def compile(self, module: Module, variant: Specialization, runner: Runner) -> Compiled:
        facts = self._add(out := Binary(), _ENTRY, module, variant, runner)
        return Compiled(out.finish(self.emitter.library, self.emitter.models), facts)

    def listing(self, module: Module, variant: Specialization, runner: Runner) -> bytes:
        self._add(self._listed, the_kernel(module).name, module, variant, runner)
        return b""

    def combine(self, listings: list[bytes]) -> bytes:
        """One module, with an entry point for each kernel."""
        return self._listed.finish(self.emitter.library, self.emitter.models)

    def _add(
        self, out: Binary, entry: str, module: Module, variant: Specialization, runner: Runner
    ) -> dict[str, str]:
        runner.run(module, [*common_passes(variant, self.capabilities), *self._lowering(variant)])
        block, threads = variant.block, prod(variant.block or [1])
        is_native = self.features.warps and threads % WARP_SIZE == 0
        as_row = is_native and module.uses(*WARP_OPERATIONS, IN_STEP)
        runner.run(
            module,
            [
                Structurize(
                    not (as_row and self._warps_need_no_help(module, block)), self.is_logical
                ),
                *[DisguiseInnerLoops(block)]
                * (not self.is_logical and not self.features.nested_loops),
                EmulateCollectives(block, is_native),
                *[NoticeLoopLimit()] * (self.is_logical and not self.features.endless_loops),
                *[ShieldGuardedLoads()] * (self.is_logical and not self.features.skips_loads),
                ReadGeometry(block, as_row, splits_grids=self.is_logical),
                *[WidenIndices()] * (self.features.software and not self.is_logical),
            ],
        )
        emitter = self.emitter(module, self.features, (threads, 1, 1) if as_row else block, out)
        emitter.emit(entry)
        facts = facts_of(the_kernel(module))
        facts |= {f"needs_{need}": where for need, where in emitter.needs.items()}
        facts |= {"entry": entry, "words": " ".join(map(str, emitter.words))}
        facts["has_floats"] = str(
            int(any(each.type == F32 for each in the_kernel(module).instructions()))
        )
        keeps_subnormals = self.features.subnormals or self.features.soft_subnormals
        facts["ignores_subnormals"] = str(int(self.is_logical and not keeps_subnormals))
        facts["has_shared"] = str(int(SHARED.name in module.variables))
        facts["summary"] = "is SPIR-V" + (", with sub-groups as warps" if as_row else "")
        if facts.get("masked") == "1":
            facts["summary"] += ", and its threads stay in step where they would part"
        return facts

    def _warps_need_no_help(self, module: Module, block: BlockShape | None) -> bool:
        features = self.features
        return features.reconvergence or (
            features.whole_warps and not warps_may_part(module, block)
        )

    def _lowering(self, variant: Specialization) -> list[Pass]:
        features, family = self.features, self.capabilities.family
        shared_is_words = self.is_logical and not features.shared_layout
        return [
            SettleServices(family, features.clock),
            # The system may pause a software driver's thread while others wait for it.
            LimitWaiting(1 << (26 if features.software else 20)),
            UseMailbox(),
            RefuseMeetings(variant.block, family),
            MarkLockStep(),
            ExpandAtomics(
                features.float_atomics and not shared_is_words,
                features.double_atomics and not shared_is_words,
            ),
            WidenNarrowFloats(),
            FlattenMemory(shared_alignment=1),
            ExpandBlockMoves(always=True),
            Scalarize(),
            PackArguments(self.most_words[features.many_words]),
            GatherConstants(),
            ExpandHalfConversions(),
            *self._rounding(),
            ExpandIntrinsics(features.ordered_zeros),
            *[DisguiseShifts()] * features.software,
            LegalizeIntegers(),
            PlacePointers(),
            SimplifyAccesses(shared_is_words, private_is_words=self.is_logical),
            Scalarize(),
        ]

    def _rounding(self) -> list[Pass]:
        features = self.features
        steps = (
            (RoundCorrectly(through_doubles=features.quick_doubles), not features.exact_division),
            (KeepSubnormals(), features.soft_subnormals),
            (RoundCorrectly(fuses=True), self.is_logical and not features.fused_multiply_add),
        )
        return [step for step, is_needed in steps if is_needed]


class OpenClTarget(SpirvTarget):
    capabilities = Capabilities(family="opencl")
    emitter, is_logical, most_words = OpenClEmitter, False, (120, 120)


class VulkanTarget(SpirvTarget):
    capabilities = Capabilities(family="vulkan")
    emitter, is_logical, most_words = VulkanEmitter, True, (16, 32)
