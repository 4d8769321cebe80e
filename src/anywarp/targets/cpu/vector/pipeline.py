"""From the code of a thread to the code of a block."""

from __future__ import annotations

from anywarp.ir.module import Module
from anywarp.passes import obstacles
from anywarp.passes.base import Runner, the_kernel
from anywarp.passes.block_moves import ExpandBlockMoves
from anywarp.passes.divergence import Control
from anywarp.passes.divergent_barriers import UniteBarriers, has_divergent_barrier
from anywarp.passes.inductions import RebaseInductions
from anywarp.passes.look_back import PauseInLookBack
from anywarp.passes.normal_control import NormalizeControl
from anywarp.passes.reducible import MakeReducible
from anywarp.passes.scalarize import Scalarize
from anywarp.passes.shapes import Shapes
from anywarp.passes.specialize import BlockShape
from anywarp.targets.cpu.processor import Processor
from anywarp.targets.cpu.vector.gangs import LoopOverGangs
from anywarp.targets.cpu.vector.layout import Layout, PlaceThreads
from anywarp.targets.cpu.vector.merging import MergeAccesses
from anywarp.targets.cpu.vector.planning import choose_layout, gains_by_sweeping
from anywarp.targets.cpu.vector.private_memory import PlacePrivateMemory
from anywarp.targets.cpu.vector.widen import Widen

# LLVM's time grows with the square of the size, and here it nears a minute.
_MOST_INSTRUCTIONS = 50_000


def vectorize(
    module: Module, block: BlockShape | None, processor: Processor, runner: Runner
) -> Layout:
    """Raises NeedsThreads, leaving the module in pieces, if that would not be faithful."""
    obstacles.refuse_any(module, obstacles.in_structure(module))
    runner.run(module, [PauseInLookBack()])
    runner.run(module, [Scalarize(), ExpandBlockMoves(), NormalizeControl(), RebaseInductions()])
    layout = choose_layout(module, block, processor)
    options, sweeps = layout.as_options(), gains_by_sweeping(module, layout)
    runner.run(module, [PlaceThreads(*options)])
    kernel = the_kernel(module)
    control = Control(kernel)
    Shapes(module, kernel, control, layout.rows, layout.columns)
    obstacles.refuse_any(module, obstacles.in_meetings(control))
    if has_divergent_barrier(module, control):
        obstacles.refuse_any(module, obstacles.in_united_barriers(kernel, control))
        runner.run(module, [UniteBarriers(), MakeReducible(), NormalizeControl()])
    runner.run(module, [PlacePrivateMemory(*options), MergeAccesses(*options)])
    runner.run(module, [Widen(*options, processor), LoopOverGangs(*options, sweeps)])
    if sum(len(block.instructions) for block in the_kernel(module).blocks) > _MOST_INSTRUCTIONS:
        raise obstacles.NeedsThreads(f"its vector code has over {_MOST_INSTRUCTIONS} instructions")
    return layout
