"""C++ symbol names as people write them."""

from __future__ import annotations

import ctypes


def demangle(symbol: str) -> str:
    if not symbol.startswith("_Z"):
        return symbol
    try:
        library = ctypes.CDLL("libstdc++.so.6")
    except OSError:
        return symbol
    function = library["__cxa_demangle"]
    function.restype = ctypes.POINTER(ctypes.c_char)
    plain = function(symbol.encode(), None, None, None)
    text = ctypes.string_at(plain).decode() if plain else symbol
    library.free(plain)
    return text
