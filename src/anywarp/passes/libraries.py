"""Links the device libraries that the wheel carries."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache

from anywarp import installation
from anywarp.ir import llvm


@cache
def _bitcode(name: str) -> bytes:
    return (installation.DEVICE_LIBRARIES / f"{name}.bc").read_bytes()


def link_libraries(native: llvm.NativeModule, names: Iterable[str]) -> None:
    """Adds the definitions that the module needs and lacks."""
    for name in names:
        library = llvm.from_bitcode(_bitcode(name), beside=native)
        library.triple, library.data_layout = native.triple, native.data_layout
        native.link_in(library)
