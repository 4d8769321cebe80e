"""cpu-threads, with a probe at each access."""

from __future__ import annotations

from anywarp.ir.module import Module
from anywarp.passes.base import Runner
from anywarp.passes.builtin_variables import ReadBuiltinVariables
from anywarp.passes.flat_memory import FlattenMemory
from anywarp.passes.optimize import Inline
from anywarp.passes.reducible import MakeReducible
from anywarp.passes.suspension import InsertSuspensions
from anywarp.targets.base import Capabilities, Specialization, common_passes
from anywarp.targets.cpu.check.marks import MarkAccesses, PromoteSafeVariables
from anywarp.targets.cpu.check.probes import InsertProbes
from anywarp.targets.cpu.pipeline import ThreadTarget


class CheckTarget(ThreadTarget):
    capabilities = Capabilities(keeps_variables=True)
    serves_debugger = False

    def _translate(self, module: Module, variant: Specialization, runner: Runner) -> dict[str, str]:
        runner.run(module, [ReadBuiltinVariables(), MarkAccesses()])
        runner.run(module, common_passes(variant, simplify=[Inline(), PromoteSafeVariables()]))
        runner.run(module, [*self._scalar_arithmetic(), MakeReducible()])
        runner.run(module, [InsertSuspensions(True), InsertProbes(), FlattenMemory()])
        return {"per_thread": "1", "summary": "is checked on cpu-threads"}
