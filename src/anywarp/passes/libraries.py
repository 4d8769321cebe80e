"""Links the device libraries that the wheel carries."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache

from anywarp import installation
from anywarp.ir import llvm

# The functions of each library that has been read, so that a kernel that needs none is spared it.
_DEFINED: dict[str, set[str]] = {}


@cache
def _bitcode(name: str) -> bytes:
    return (installation.DEVICE_LIBRARIES / f"{name}.bc").read_bytes()


def link_libraries(native: llvm.NativeModule, names: Iterable[str]) -> None:
    """Adds the definitions that the module needs and lacks."""
    for name in names:
        lacking = (each.name for each in native.functions if each.is_declaration)
        if name in _DEFINED and _DEFINED[name].isdisjoint(lacking):
            continue
        library = llvm.from_bitcode(_bitcode(name), beside=native)
        _DEFINED[name] = {each.name for each in library.functions if not each.is_declaration}
        library.triple, library.data_layout = native.triple, native.data_layout
        native.link_in(library)
