"""Defines the overloads of OpenCL C's built-in functions that one file calls.

There are many thousands, and a file needs a dozen. Each becomes one line of C++, which calls a
template of native/include/anywarp/opencl.
"""

from __future__ import annotations

import re

from anywarp.frontend.single_pass.listing import FunctionText

_SCALARS = {
    **dict(
        zip(
            "bchstijlmfdv",
            "bool char uchar short ushort int uint long ulong float double void".split(),
            strict=True,
        )
    ),
    "Dh": "half",
}
_RESULTS = {"i1": "bool", "i8": "char", "i16": "short", "i32": "int", "i64": "long", "ptr": "void*"}
_PART = re.compile(
    r"Dh|[bchstijlmfdv]|P|Dv(\d+)_|S(\d?)_|U7_Atomic|(?=[UVKr])(?:U3AS\d)?r?V?K?|\d+"
)
_TAKING_WHOLE_VECTORS = re.compile(
    r"v(load|store)|async_|(fast_)?(length|distance|normalize)$|sub_group_ballot$"
    r"|(dot|cross|any|all|select|shuffle2?|prefetch)$"
)


class _Parameters:
    """Reads mangled types. Qualifiers and address spaces do not matter to the templates."""

    def __init__(self, text: str) -> None:
        self._rest, self._seen = text, list[str]()
        self.types = []
        while self._rest:
            self.types.append(self._next())

    def _next(self) -> str:
        found = _PART.match(self._rest)
        if not found or not found[0]:
            self._rest = ""
            return "unknown"
        part, self._rest = found[0], self._rest[found.end() :]
        if part in _SCALARS:
            return _SCALARS[part]
        if part[0] == "S":
            return self._seen[int(found[2] or -1) + 1]
        if part.isdecimal():
            name, self._rest = self._rest[: int(part)], self._rest[int(part) :]
            type_ = "int" if name.startswith("memory_") else "void*"
        else:
            # The generic address space has no spelling, yet counts as a qualifier.
            is_generic = part == "P" and not re.match("U3|[rVK]", self._rest)
            inner = self._next()
            self._seen += [inner] * is_generic
            type_ = f"Vector<{inner}, {found[1]}>" if found[1] else inner + "*" * (part == "P")
        self._seen.append(type_)
        return type_


def split_symbol(symbol: str) -> tuple[str, str]:
    """A function's name, and its mangled parameters."""
    found = re.match(r"_Z(\d+)(.*)", symbol)
    return (found[2][: int(found[1])], found[2][int(found[1]) :]) if found else (symbol, "")


def _template_for(name: str, parameters: str) -> str:
    """What the name of a built-in spells out, a template takes as arguments."""
    if found := re.fullmatch(r"convert_([a-z]+)\d*(_sat)?(?:_(rt.))?", name):
        return f"convert<{found[1]}, {int(bool(found[2]))}, {found[3] or 'usual'}>"
    if found := re.fullmatch(r"(vload|vstore)(a?)(_half)?(\d*)(?:_(rt.))?", name):
        count = found[4] or "1"
        mode = f", {found[5] or 'rte'}" if found[1] == "vstore" and found[3] else ""
        stride = 4 if found[2] and count == "3" else count
        return f"{found[1]}{found[3] or ''}<{count}, {stride}{mode}>"
    if found := re.fullmatch(r"(\w+_group_(?:reduce|scan_..clusive))_(add|min|max)", name):
        return f"{found[1]}<{found[2].title()}>"
    if name == "async_work_group_strided_copy":
        return f"{name}<{int(parameters.startswith('PU3AS3'))}>"
    name = re.sub("^(native|half)_", "approximate_", name)
    return re.sub("^atom_", "atomic_", name).removesuffix("_explicit")


def _result(declared: str) -> str:
    if found := re.search(r"<(\d+) x (\w+)>$", declared):
        return f"Vector<{_result(found[2])}, {found[1]}>"
    return _RESULTS.get(last := declared.split()[-1], last)


def definition(function: FunctionText) -> str:
    name, mangled = split_symbol(function.name)
    types = [each for each in _Parameters(mangled).types if each != "void"]
    arguments = "".join(f", a{index}" for index in range(len(types)))
    parameters = ", ".join(f"{each} a{index}" for index, each in enumerate(types))
    result, way = _result(function.result), "forEachElement"
    if _TAKING_WHOLE_VECTORS.match(name):
        way = "forWhole"
    call = f"[](auto... each) {{ return opencl::{_template_for(name, mangled)}(each...); }}"
    head = f"{result} for{function.name}({parameters})"
    body = f"{{ return {way}<{result}>({call}{arguments}); }}"
    return f'{head} __asm__("{function.name}"); {head} {body}'
