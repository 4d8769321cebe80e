"""The order of the CPU's passes, for each engine."""

from __future__ import annotations

from anywarp.ir import llvm
from anywarp.ir.debug_info import is_users
from anywarp.ir.module import Module
from anywarp.ir.parser import parse
from anywarp.ir.printer import to_text
from anywarp.passes.base import Pass, Runner, facts_of, the_kernel
from anywarp.passes.flat_memory import FlattenMemory
from anywarp.passes.narrow_floats import WidenNarrowFloats
from anywarp.passes.obstacles import NeedsThreads
from anywarp.passes.optimize import Inline
from anywarp.passes.reciprocal_roots import EstimateReciprocalRoots, NameReciprocalRoots
from anywarp.passes.reducible import MakeReducible
from anywarp.passes.signed_zeros import OrderZeros
from anywarp.passes.suspension import InsertSuspensions
from anywarp.targets.base import Compiled, Specialization, Target, common_passes
from anywarp.targets.cpu.debugging import ReleaseVariables, ShowVariables
from anywarp.targets.cpu.entry import BuildEntry
from anywarp.targets.cpu.machine_code import Retarget, optimized, shared_object
from anywarp.targets.cpu.processor import choose_processor
from anywarp.targets.cpu.vector.pipeline import vectorize

# Without optimisation, any value may get a place on the stack.
_SPILL_BYTES = 16


class ThreadTarget(Target):
    """cpu-threads: the code of one thread, which the runtime runs on fibers."""

    # Whether a kernel that was built with -G is left as a debugger needs it.
    serves_debugger = True

    def __init__(self, processor: str = "") -> None:
        self.processor = choose_processor(processor)

    def compile(self, module: Module, variant: Specialization, runner: Runner) -> Compiled:
        native, facts = self._finish(module, variant, runner)
        return Compiled(shared_object(native, self.processor), facts)

    def listing(self, module: Module, variant: Specialization, runner: Runner) -> bytes:
        native, facts = self._finish(module, variant, runner)
        assembly: str = self.processor.machine.emit_assembly(native)
        return f"/* {facts['entry']} {facts['summary']} */\n{assembly}".encode()

    def _finish(
        self, module: Module, variant: Specialization, runner: Runner
    ) -> tuple[llvm.NativeModule, dict[str, str]]:
        if self.serves_debugger and is_users(module, the_kernel(module)):
            return self._finish_for_debugger(module, runner)
        facts = self._translate(module, variant, runner)
        kernel = the_kernel(module)
        runner.run(module, [BuildEntry("per_thread" not in facts), Retarget(self.processor)])
        return optimized(module, self.processor, kernel.name, 2), facts_of(kernel) | facts

    def _finish_for_debugger(
        self, module: Module, runner: Runner
    ) -> tuple[llvm.NativeModule, dict[str, str]]:
        runner.run(module, [ShowVariables(), *common_passes(Specialization(), simplify=[Inline()])])
        runner.run(
            module,
            [ReleaseVariables(), *self._scalar_arithmetic(), FlattenMemory(), MakeReducible()],
        )
        runner.run(module, [InsertSuspensions(True), BuildEntry()])
        kernel = the_kernel(module)
        spills = _SPILL_BYTES * sum(1 for each in module.definitions() for _ in each.instructions())
        runner.run(module, [Retarget(self.processor, for_debugger=True)])
        facts = facts_of(kernel) | {"per_thread": "1"}
        facts["frame_bytes"] = str(int(facts["frame_bytes"]) + spills)
        facts["summary"] = "runs on cpu-threads because it was built with -G"
        return optimized(module, self.processor, kernel.name, 0), facts

    def _scalar_arithmetic(self) -> list[Pass]:
        """Makes code that will not be vectorised round as all other code does."""
        roots = NameReciprocalRoots(self.processor.has("avx512vl"))
        return [WidenNarrowFloats(), OrderZeros(), roots, EstimateReciprocalRoots()]

    def _translate(self, module: Module, variant: Specialization, runner: Runner) -> dict[str, str]:
        runner.run(module, [*common_passes(variant), WidenNarrowFloats(), OrderZeros()])
        runner.run(module, [FlattenMemory(), MakeReducible()])
        runner.run(module, [NameReciprocalRoots(self.processor.has("avx512vl"))])
        facts = self._lower(module, variant, runner)
        runner.run(module, [EstimateReciprocalRoots()])
        return facts

    def _lower(self, module: Module, variant: Specialization, runner: Runner) -> dict[str, str]:
        runner.run(module, [InsertSuspensions()])
        return {"per_thread": "1", "summary": "runs on cpu-threads"}


class VectorTarget(ThreadTarget):
    """cpu: the code of one block, with a SIMD lane for each thread."""

    def _lower(self, module: Module, variant: Specialization, runner: Runner) -> dict[str, str]:
        one_thread = to_text(module)
        try:
            layout = vectorize(module, variant.block, self.processor, runner)
        except NeedsThreads as reason:
            module.become(parse(one_thread))
            facts = super()._lower(module, variant, runner)
            return facts | {"summary": f"{facts['summary']} because {reason}"}
        rows = f" in {layout.rows} rows" if layout.rows > 1 else ""
        return {"summary": f"runs on vectors of {layout.width} lanes{rows}"}
