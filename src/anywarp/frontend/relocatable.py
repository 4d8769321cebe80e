"""Separate compilation. The runtime links a program's device code when it is first used, so the
host's linker only has to bring every object that holds some of it."""

from __future__ import annotations

import re
from typing import Any

from anywarp import installation
from anywarp.frontend.symbol_table import SymbolTable

SECTION = "__nv_relfatbin"
_REGISTER = "__cudaRegisterLinkedBinary"
_MARKER = "anywarp.device."
# Stage 2 supplies these, and the device library's functions.
_BUILT_IN = re.compile(r"llvm\.|__|cuda[A-Z]|(threadIdx|blockIdx|blockDim|gridDim|vprintf)$")
_UNIQUE_NAME = re.compile(r"^(@\w+?)(__static__[0-9a-f]+) =", re.M)
_KEPT_FOR_THE_HOST = re.compile(r"^(@__clang_gpu_used_external = .*? x ptr\]) .*", re.M)


def mend(bitcode: bytes) -> bytes:
    """Clang renames a static variable once host code uses it, and leaves earlier uses in device
    code with a declaration of the old name. It also lists symbols for a device linker to keep."""
    from anywarp.ir import llvm  # Loading LLVM would slow down every other compilation.

    module = llvm.from_bitcode(bitcode)
    if not any(re.search("__static__|__clang_gpu", each.name) for each in module.global_variables):
        return bitcode
    text = _KEPT_FOR_THE_HOST.sub(r"\1 zeroinitializer", str(module))
    for name, suffix in _UNIQUE_NAME.findall(text):
        text = re.sub(rf"^{name} = external .*\n", "", text, flags=re.M)
        text = re.sub(rf"{name}(?![\w.$])", name + suffix, text)
    return bytes(llvm.from_text(text).as_bitcode())


def prepare_for_linking(symbols: SymbolTable, bitcode: bytes) -> None:
    from anywarp.ir import llvm

    # Clang expects a device linker to generate one such function for each file.
    for name in symbols.starting_with(_REGISTER):
        symbols.rename(name, _REGISTER)
    # Clang names these after the source file, which may be compiled more than once.
    for name in symbols.starting_with("__fatbinwrap"):
        symbols.weaken(name)

    def symbols_of(code: bytes) -> list[Any]:
        module = llvm.from_bitcode(code)
        return [*module.functions, *module.global_variables]

    own = [each for each in symbols_of(bitcode) if not _BUILT_IN.match(each.name)]
    needed = {each.name for each in own if each.is_declaration}
    for library in installation.DEVICE_LIBRARIES.glob("*.bc") if needed else ():
        needed -= {each.name for each in symbols_of(library.read_bytes())}
    for each in own:
        if each.name in needed:
            symbols.request(_MARKER + each.name)
        elif not each.is_declaration and each.linkage.name in ("external", "weak_odr", "weak_any"):
            symbols.offer(_MARKER + each.name)
    symbols.save()
