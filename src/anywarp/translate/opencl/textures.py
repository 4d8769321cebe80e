"""Texture and surface objects, read in software so that every device filters as CUDA does.

A handle is the address of an `ocl_texture`, which the support file lays out in the same way.
"""

from __future__ import annotations

import re
from pathlib import Path

from anywarp.translate.opencl.builtins import Recipe
from anywarp.translate.opencl.nodes import Refusal

FUNCTIONS = re.compile(r"tex1Dfetch|tex[123]D|surf[123]D(read|write)")

_SAMPLER = (Path(__file__).parent.with_name("templates") / "sampler.cl").read_text().rstrip()


def recipe_for(name: str, texel: str, count: int) -> Recipe:
    """`texel` is the type that is read or written, and `count` the number of arguments."""
    parts = re.fullmatch(r"(u?(?:char|short|int)|float)([24]?)", texel)
    axes, is_write = int(name[4 if name.startswith("surf") else 3]), name.endswith("write")
    if parts is None or count != 1 + axes + is_write:
        raise Refusal(f"this form of {name}")
    places = [f"{{{1 + is_write + axis}}}" if axis < axes else "0" for axis in range(3)]
    if name.startswith("surf"):
        place = f"*(__global {texel} *)ocl_texel_address({{{int(is_write)}}}, {', '.join(places)})"
        return Recipe(f"(void)({place} = {{0}})" if is_write else f"({place})", _SAMPLER)
    read = "ocl_texel({0}" if name == "tex1Dfetch" else f"ocl_sample({{0}}, {axes}"
    bits = f"{read}, {', '.join(places)}){ {'': '.x', '2': '.xy', '4': ''}[parts[2]] }"
    return Recipe(f"{'as' if parts[1] == 'float' else 'convert'}_{texel}({bits})", _SAMPLER)
