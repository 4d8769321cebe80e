"""C++ symbol names as people write them."""

from __future__ import annotations

import ctypes
import re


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


def shorten_sycl_kernel(name: str) -> str:
    """The name that the program gave a SYCL kernel, or else that of its function object."""
    if not name.startswith("void sycl::detail::"):
        return name
    name, count = name.replace("(anonymous namespace)::", "").replace("::operator()", ""), 1
    while count:
        name, count = re.subn(r"\([^()]*\)( const)?", "", name)
    entry, _, inner = name.replace("sycl::detail::", "").removeprefix("void ").partition("<")
    arguments, depth = [""], 0
    for letter in inner[:-1]:
        depth += (letter == "<") - (letter == ">")
        if letter == "," and not depth:
            arguments.append("")
        else:
            arguments[-1] += letter
    chosen = arguments[-1 if arguments[0] == "Unnamed" else 0].strip()
    return f"finish {chosen}" if entry == "finish_reduction" else chosen
