"""The order of the passes that make an AMD code object."""

from __future__ import annotations

from dataclasses import dataclass

from anywarp import installation
from anywarp.errors import AnywarpError
from anywarp.ir import llvm
from anywarp.ir.module import Module
from anywarp.passes.base import Pass, Runner, facts_of, the_kernel
from anywarp.passes.libraries import link_libraries
from anywarp.passes.module_variables import BindVariables, PassGridCounter
from anywarp.passes.narrow_floats import WidenNarrowFloats
from anywarp.passes.refuse import refuse_calls
from anywarp.passes.waves import KeepWavesFaithful
from anywarp.targets.amd.retarget import TRIPLE, RetargetForAmd
from anywarp.targets.base import Capabilities, Compiled, Specialization, Target, common_passes
from anywarp.targets.gpu import finish
from anywarp.targets.linker import link_shared

PROCESSORS = ("gfx90a", "gfx942", "gfx1100")
_DEFAULT_PROCESSOR = "gfx942"


@dataclass(frozen=True)
class AddServices(Pass):
    """Links printf and its kin, and refuses the services that this target lacks."""

    name = "amd-services"

    def apply(self, module: Module) -> None:
        refuse_calls(module, "amd")
        native = llvm.lower(module)
        link_libraries(native, ("amd_services",))
        llvm.keep_only(native, llvm.generic_machine(), {the_kernel(module).name})
        module.become(llvm.lift(native))


class AmdTarget(Target):
    capabilities = Capabilities(family="amd")

    def __init__(self, processor: str = "") -> None:
        self.processor = processor or _DEFAULT_PROCESSOR
        if self.processor not in PROCESSORS:
            raise AnywarpError(f"unknown processor '{processor}'; amd has {', '.join(PROCESSORS)}")
        self.machine = llvm.machine(TRIPLE, self.processor)

    def compile(self, module: Module, variant: Specialization, runner: Runner) -> Compiled:
        native, facts = self._finish(module, variant, runner)
        linker = [str(installation.zig()), "ld.lld", "--no-undefined"]
        return Compiled(link_shared(linker, [self.machine.emit_object(native)]), facts)

    def listing(self, module: Module, variant: Specialization, runner: Runner) -> bytes:
        return str(self.machine.emit_assembly(self._finish(module, variant, runner)[0])).encode()

    def _finish(
        self, module: Module, variant: Specialization, runner: Runner
    ) -> tuple[llvm.NativeModule, dict[str, str]]:
        passes = [
            *common_passes(variant, self.capabilities),
            WidenNarrowFloats(),
            KeepWavesFaithful(variant.block),
            AddServices(),
            PassGridCounter(),
            BindVariables(mirrors=False),
        ]
        runner.run(module, passes)
        kernel = the_kernel(module)
        runner.run(module, [RetargetForAmd(variant.block)])
        module.triple, module.layout = TRIPLE, str(self.machine.target_data)
        summary = f"is code for {self.processor}, which has never run on hardware"
        facts = facts_of(kernel) | {"entry": kernel.name, "summary": summary}
        if "waits_at" in facts:
            facts["warning"] = (
                f"{bytes.fromhex(facts['waits_at']).decode()}: on amd this loop never ends if it "
                "waits for a thread of its own wave; cpu and nvidia have no such limit"
            )
        return finish(module, kernel.name, self.machine, "amd"), facts
