"""The host's C and C++ libraries, in a device's terms."""

from __future__ import annotations

import re

from anywarp.frontend.single_pass.listing import NAME, FunctionText, split_list

PRIMITIVE = "__anywarp_"
# What ANYWARP_DEVICE_LIBRARY puts before a name.
_LIBRARY = PRIMITIVE + "library_"
_MATHEMATICS = """sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh sincos exp exp2
    exp10 expm1 log log2 log10 log1p pow cbrt hypot erf erfc lgamma tgamma j0 j1 jn y0 y1 yn fmod
    remainder remquo fdim frexp modf logb ilogb nextafter ldexp scalbn scalbln sinpi cospi rsqrt"""
ANSWERED_BY_NAME = frozenset(
    [name + suffix for name in _MATHEMATICS.split() for suffix in ("", "f")]
    + "malloc free strlen memcmp __cxa_pure_virtual __cxa_deleted_virtual".split()
)
_RENAMED = {
    "abort": PRIMITIVE + "trap",
    "__assert_fail": PRIMITIVE + "assert_failed",
    "clock": PRIMITIVE + "clock",
    "bcmp": "memcmp",
    **dict.fromkeys(("_Znwm", "_Znam"), "malloc"),
    **dict.fromkeys(("_ZdlPv", "_ZdaPv"), "free"),
}
_APPROXIMATED = {
    spelling: f"__{name}f"
    for name in "sin cos tan exp exp10 log log2 log10 pow".split()
    for spelling in (f"{name}f", f"llvm.{name}.f32")
} | {"sincosf": "__sincosf"}
_INTRINSICS = {
    **{name: name for name in "sqrt fabs floor ceil trunc round rint copysign fma".split()},
    **{name: name for name in ("lrint", "lround", "llrint", "llround")},
    **{"nearbyint": "rint", "fmin": "minnum", "fmax": "maxnum"},
}
_CLASSES = {"isnan": 3, "isinf": 516, "finite": 504}
_COMPLEX = re.compile(r"__(mul|div)[sd]c3")
_PRINTF = re.compile(r"call ([\w ]*)i32 \(ptr, \.\.\.\) @printf\(")
_TYPE = re.compile(rf"(?:(?:noundef|nonnull|noalias|signext|zeroext) )*([<\[{{].*[>\]}}]|%?{NAME})")
# Functions that the bodies below call.
_DECLARATIONS = {
    "free": "declare void @free(ptr) #0",
    "vprintf": "declare i32 @vprintf(ptr, ptr) #0",
}


def _type_of(declaration: str) -> str:
    found = _TYPE.match(declaration)
    assert found
    return found[1]


def _real_body(stem: str, type_: str, result: str, arguments: str) -> list[str] | None:
    if stem in _INTRINSICS:
        return [f"%r = call {result} @llvm.{_INTRINSICS[stem]}({arguments})", f"ret {result} %r"]
    if classes := _CLASSES.get(stem.removeprefix("__")):
        test = f"%is = call i1 @llvm.is.fpclass({arguments}, i32 {classes})"
        return [test, "%r = zext i1 %is to i32", "ret i32 %r"]
    if stem == "__signbit":
        word = "i32" if type_ == "float" else "i64"
        steps = [f"%bits = bitcast {arguments} to {word}", f"%is = icmp slt {word} %bits, 0"]
        return [*steps, "%r = zext i1 %is to i32", "ret i32 %r"]
    return [f"ret {result} 0x7FF8000000000000"] if stem == "nan" else None


def _body(name: str, result: str, types: list[str]) -> list[str] | None:
    arguments = ", ".join(f"{each} %a{index}" for index, each in enumerate(types))
    if name in ("memcpy", "memmove"):
        return [f"call void @llvm.{name}({arguments}, i1 false)", "ret ptr %a0"]
    if name == "memset":
        fill = "call void @llvm.memset(ptr %a0, i8 %byte, i64 %a2, i1 false)"
        return ["%byte = trunc i32 %a1 to i8", fill, "ret ptr %a0"]
    if name in ("abs", "labs", "llabs"):
        return [f"%r = call {result} @llvm.abs({arguments}, i1 false)", f"ret {result} %r"]
    if name in ("_ZdlPvm", "_ZdaPvm"):
        return ["call void @free(ptr %a0)", "ret void"]
    if name.startswith(PRIMITIVE + "wrapping_"):
        update = f"atomicrmw u{name[-3:]}_wrap {arguments} seq_cst, align 4"
        return [f"%r = {update}", "ret i32 %r"]
    if _COMPLEX.fullmatch(name):
        # The host returns the pair in another way than the library does.
        pair = f"{{ {types[0]}, {types[0]} }}"
        call = f"%pair = call {pair} @{name}({arguments})"
        moves = [
            f"store {pair} %pair, ptr %both, align 8",
            f"%r = load {result}, ptr %both, align 8",
        ]
        return [f"%both = alloca {pair}, align 8", call, *moves, f"ret {result} %r"]
    is_single = "float" in (result, *types)
    if is_single or "double" in (result, *types):
        stem = name.removesuffix("f") if is_single else name
        return _real_body(stem, "float" if is_single else "double", result, arguments)
    return None


class Library:
    """Collects the declarations and the small definitions that a device module needs."""

    def __init__(self, fast_math: bool) -> None:
        self.renamed = _RENAMED | (_APPROXIMATED if fast_math else {})
        self.symbols: dict[str, str] = {}

    def _define(self, name: str, result: str, types: list[str], body: list[str]) -> str:
        parameters = ", ".join(f"{each} %a{index}" for index, each in enumerate(types))
        lines = "\n  ".join(body)
        self.symbols[name] = f"define internal {result} @{name}({parameters}) #1 {{\n  {lines}\n}}"
        self.symbols |= {key: text for key, text in _DECLARATIONS.items() if f"@{key}(" in lines}
        return name

    def _declare(self, name: str, result: str, types: list[str]) -> str:
        self.symbols[name] = f"declare {result} @{name}({', '.join(types)}) #0"
        return name

    def answer(self, function: FunctionText, is_devices: bool) -> str | None:
        """The name that a device knows a host's function by, if it has the function at all."""
        name, types = function.name, [_type_of(each) for each in function.parameters]
        result = _type_of(re.sub(r"^(\w+(\(.*?\))? |align \d+ )+(?=ptr$)", "", function.result))
        if function.body and name.startswith(PRIMITIVE):
            return None
        if body := _body(name, result, types):
            if _COMPLEX.fullmatch(name):
                self._declare(name, f"{{ {types[0]}, {types[0]} }}", types)
            return self._define(f"anywarp.{name}", result, types, body)
        if name in self.renamed:
            return self._declare(self.renamed[name], result, types)
        if name in ANSWERED_BY_NAME or name.startswith(PRIMITIVE):
            return self._declare(name.removeprefix(_LIBRARY), result, types)
        is_plain = is_devices and not name.startswith("_Z") and "..." not in types
        return self._declare(name, result, types) if is_plain else None

    def pack_printf(self, function: str) -> str:
        """A device takes the values after the format in one struct."""
        first, *pieces = _PRINTF.split(function)
        for rest in pieces[1::2]:
            types = [each.split()[0] for each in split_list(rest)[0]]
            if not set(types) <= {"ptr", "i32", "i64", "double"}:
                return function
            layout = f"{{ {', '.join(types[1:])} }}"
            body = [f"%all = alloca {layout}, align 8"] * (len(types) > 1)
            for index, type_ in enumerate(types[1:]):
                body.append(f"%at{index} = getelementptr {layout}, ptr %all, i32 0, i32 {index}")
                body.append(f"store {type_} %a{index + 1}, ptr %at{index}")
            values = "%all" if body else "null"
            body += [f"%r = call i32 @vprintf(ptr %a0, ptr {values})", "ret i32 %r"]
            name = self._define("anywarp.printf." + ".".join(types), "i32", types, body)
            first += f"call i32 @{name}({rest}"
        return first
