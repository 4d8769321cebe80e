"""`anywarp emit`, with one more target. Its "code" counts the operations of each kernel.

python examples/extending/target.py --target census FILE
"""

import sys
from collections import Counter

from anywarp.cli import emit
from anywarp.ir.module import Module
from anywarp.passes.base import Runner, facts_of, the_kernel
from anywarp.passes.flat_memory import FlattenMemory
from anywarp.passes.scalarize import Scalarize
from anywarp.targets import TARGETS
from anywarp.targets.base import Compiled, Specialization, Target, common_passes


class CensusTarget(Target):
    def __init__(self, processor: str = "") -> None:
        self.processor = processor

    def compile(self, module: Module, variant: Specialization, runner: Runner) -> Compiled:
        runner.run(module, common_passes(variant, self.capabilities))
        runner.run(module, [FlattenMemory(), Scalarize()])
        kernel = the_kernel(module)
        counts = Counter(each.callee_name or each.op for each in kernel.instructions())
        lines = [kernel.name, *(f"  {count} {name}" for name, count in sorted(counts.items()))]
        return Compiled("\n".join([*lines, ""]).encode(), facts_of(kernel))

    def listing(self, module: Module, variant: Specialization, runner: Runner) -> bytes:
        return self.compile(module, variant, runner).code


TARGETS["census"] = "__main__:CensusTarget"

sys.exit(emit.main(sys.argv[1:]))
