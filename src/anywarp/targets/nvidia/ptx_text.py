"""Corrections to the PTX that LLVM writes, where no IR could express them."""

from __future__ import annotations

import re

# What inline PTX for sm_80 may name that came later, oldest first.
_LATER_SYNTAX = {".satfinite": "8.1", ".mmio": "8.2", ".b128": "8.3", "::ordered_metadata": "8.5"}
_UNSCOPED_ATOMIC = re.compile(
    r"^\tatom(?=(\.global)?\.(add|and|or|xor|min|max|inc|dec|exch)(\.noftz)?\.\w+ \t)", re.M
)
_STORE = re.compile(r"^\t(st\.\S*?[bus](8|16|32)\s+\[[^]]*\], )([^;]*);$", re.M)
_SPLIT = re.compile(r"^\tmov\.b64 \t\{(_|%r\d+), (%r\d+)\}, (%rd\d+);$", re.M)
_REGISTER = re.compile(r"%(rs|r|rd)\d+")
_REGISTER_BITS = {"rs": 16, "r": 32, "rd": 64}


def _masking(store: re.Match[str]) -> str:
    """Given a wider register that a floating-point instruction wrote, NVIDIA's assembler (as of
    13.0) stores the number converted to an integer, and not its low bits."""
    bits, steps = int(store[2]), list[str]()

    def low_bits(register: re.Match[str]) -> str:
        width, name = _REGISTER_BITS[register[1]], f"low{len(steps)}"
        if width <= bits:
            return register[0]
        steps.append(f".reg .b{width} {name}; and.b{width} {name}, {register[0]}, {2**bits - 1};")
        return name

    values = _REGISTER.sub(low_bits, store[3])
    return f"\t{{ {' '.join(steps)} {store[1]}{values}; }}" if steps else store[0]


def _shifting(split: re.Match[str]) -> str:
    """The same assembler takes the high half of a product, if `mov` gave it, for a product too:
    in a loop it makes `high(x * a) * b` into `x * high(a * b)`."""
    low, high, whole = split.groups()
    first = "" if low == "_" else f"cvt.u32.u64 {low}, {whole}; "
    return f"\t{{ .reg .b64 high; {first}shr.u64 high, {whole}, 32; cvt.u32.u64 {high}, high; }}"


def corrected(ptx: str) -> str:
    ptx = _SPLIT.sub(_shifting, ptx)
    ptx = _STORE.sub(_masking, ptx)
    # LLVM leaves out the scope, which makes an update atomic only within one GPU.
    ptx = _UNSCOPED_ATOMIC.sub("\tatom.sys", ptx)
    needed = ["8.0", *(version for word, version in _LATER_SYNTAX.items() if word in ptx)]
    return ptx.replace(".version 8.0", f".version {needed[-1]}", 1)
