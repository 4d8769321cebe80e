"""Links a kernel into a shared object that needs nothing but the C library and libm."""

from __future__ import annotations

import platform
import shutil

from anywarp import installation
from anywarp.errors import AnywarpError, UnsupportedError
from anywarp.frontend import elf
from anywarp.ir import llvm
from anywarp.targets.cpu.processor import Processor
from anywarp.targets.linker import link_shared


def _linker(processor: Processor) -> list[str]:
    if processor.architecture != platform.machine():
        return [str(installation.zig()), "ld.lld"]
    if (linker := shutil.which("ld")) is None:
        raise AnywarpError("the linker `ld` is missing; install binutils")
    return [linker]


def _support_code(needed: set[str], processor: Processor) -> bytes:
    library = llvm.from_bitcode((installation.DEVICE_LIBRARIES / "cpu_support.bc").read_bytes())
    library.triple, library.data_layout = processor.triple, str(processor.machine.target_data)
    if missing := needed - {function.name for function in library.functions}:
        raise UnsupportedError(f"an operation that needs {min(missing)} on {processor.name}")
    llvm.keep_only(library, processor.machine, needed)
    for name in needed:
        library.get_function(name).visibility = "hidden"
    return bytes(processor.machine.emit_object(library))


def shared_object(native: llvm.NativeModule, processor: Processor) -> bytes:
    # These have LLVM spell out 128-bit division and conversions, instead of calling a library.
    llvm.set_option("-expand-div-rem-bits=64")
    llvm.set_option("-expand-fp-convert-bits=64")
    objects = [processor.machine.emit_object(native)]
    if needed := {name for name in elf.undefined_symbols(objects[0]) if name.startswith("__")}:
        objects.append(_support_code(needed, processor))
    return link_shared([*_linker(processor), "-z", "noexecstack", "--eh-frame-hdr"], objects)
