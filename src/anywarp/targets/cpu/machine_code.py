"""From finished IR to a shared object."""

from __future__ import annotations

import shutil
import subprocess
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from anywarp.errors import AnywarpError, InternalError
from anywarp.ir import llvm
from anywarp.ir.debug_info import strip_metadata
from anywarp.ir.module import Module
from anywarp.passes.base import Pass, record_fact, the_kernel
from anywarp.passes.libraries import link_libraries
from anywarp.targets.cpu.processor import Processor, choose_processor

# Above this, an access would be an aligned vector move, which faults where a GPU's would not.
_TRUSTED_ALIGNMENT = 8


@dataclass(frozen=True)
class Retarget(Pass):
    """Removes all that is NVIDIA's, which would abort another back end."""

    name = "retarget"
    processor: Processor | None = None

    def apply(self, module: Module) -> None:
        processor = self.processor or choose_processor()
        kernel = the_kernel(module)
        record_fact(kernel, "entry", kernel.name)
        strip_metadata(module)
        module.triple, module.layout = processor.triple, str(processor.machine.target_data)
        module.attribute_groups.clear()
        bits = 8 * processor.vector_bytes
        for function in module.definitions():
            function.is_kernel = False
            function.attributes += ["nounwind", '"probe-stack"="inline-asm"']
            function.attributes += [
                f'"prefer-vector-width"="{bits}"',
                f'"min-legal-vector-width"="{bits}"',
            ]
            for each in function.instructions():
                each.site = replace(each.site, suffix="")
                each.ordering = each.ordering.rpartition(") ")[2]
                if each.op in ("load", "store") and not each.ordering:
                    each.align = min(each.align or each.accessed_type.alignment, _TRUSTED_ALIGNMENT)


def optimized(module: Module, processor: Processor, entry: str, level: int) -> llvm.NativeModule:
    native = llvm.lower(module)
    link_libraries(native, ("cpu",))
    llvm.keep_only(native, processor.machine, {entry})
    llvm.optimize(native, processor.machine, level, unroll=False)
    return native


def shared_object(native: llvm.NativeModule, processor: Processor) -> bytes:
    linker = shutil.which("ld")
    if linker is None:
        raise AnywarpError("the linker `ld` is missing; install binutils")
    with tempfile.TemporaryDirectory(prefix="anywarp-") as folder:
        code, library = Path(folder, "kernel.o"), Path(folder, "kernel.so")
        code.write_bytes(processor.machine.emit_object(native))
        command = [
            linker,
            "-shared",
            "-z",
            "noexecstack",
            "--eh-frame-hdr",
            f"-o{library}",
            str(code),
        ]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        if result.returncode:
            raise InternalError(f"the linker failed: {result.stderr.strip()}")
        return library.read_bytes()
