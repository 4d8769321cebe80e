"""Names in a .cl file, which has no namespaces, overloads or templates."""

from __future__ import annotations

import re
from collections.abc import Hashable

KEYWORDS = re.compile(
    r"(__)?(global|local|constant|private|generic|kernel|read_only|write_only|read_write)"
    r"|restrict|uniform|pipe|half|quad|complex|imaginary|vec_step|typeof|self|u(char|short|int|long)"
    r"|(u?(char|short|int|long)|float|double|half|bool)(2|3|4|8|16)|image\w*_t"
    r"|(size|ptrdiff|u?intptr|sampler|event|queue|ndrange)_t|CLK?_[A-Z_]+|M_[A-Z\d_]+|MAXFLOAT"
    r"|NAN|INFINITY|NULL|dynamic_shared"
)
_BUILT_INS = re.compile(
    r"a?(sin|cos|tan)(h|pi)?|atan2(pi)?|cbrt|ceil|copysign|erfc?|exp(2|10|m1)?|fabs|fdim|floor|fma"
    r"|fmax|fmin|fmod|fract|frexp|hypot|ilogb|ldexp|[lt]gamma(_r)?|log(2|10|1p|b)?|mad|m(ax|in)mag"
    r"|modf|nan|nextafter|pow[nr]?|remainder|remquo|rint|rootn|round|r?sqrt|sincos|trunc|abs(_diff)?"
    r"|(add|sub|mad)_sat|r?hadd|clamp|c[lt]z|m(ad|ul)(_hi|24)|max|min|rotate|upsample|popcount"
    r"|degrees|radians|mix|(smooth)?step|sign(bit)?|cross|dot|(fast_)?(distance|length|normalize)"
    r"|is(equal|notequal|greater|less|finite|inf|nan|normal|ordered|unordered)\w*|any|all|main"
    r"|(bit)?select|shuffle2?|barrier|(read_|write_)?mem_fence|prefetch|printf|v(load|store)\w*"
    r"|(native|half|atom|atomic|as|convert|work_group|sub_group|async_work_group|ocl)_\w+"
    r"|get_(global|local|group|num|work|image|sub|max|fence|enqueued)_?\w*|(read|write)_image\w*"
)
_OPERATORS = {
    "+": "add", "-": "subtract", "*": "multiply", "/": "divide", "%": "modulo", "()": "call",
    "[]": "at", "==": "equal", "!=": "unequal", "<": "less", ">": "greater", "<=": "at_most",
    ">=": "at_least", "=": "assign", "&": "and", "|": "or", "^": "xor", "~": "invert", "!": "not",
    "<<": "shift_left", ">>": "shift_right", "++": "increment", "--": "decrement", "->": "arrow",
}  # fmt: skip


def identifier(text: str) -> str:
    """`Pair<unsigned int, -2>` becomes `Pair_uint_minus2`."""
    text = re.sub(r"\((unnamed|anonymous|lambda)[^)]*\)", r"\1", text)
    text = re.sub(r"unsigned (?=\w)", "u", text.replace("long long", "long"))
    text = text.replace("*", " pointer").replace("-", " minus")
    return "_".join(re.findall(r"[A-Za-z0-9_]+", text)) or "unnamed"


def function_name(name: str) -> str:
    symbol = name.removeprefix("operator").strip()
    if symbol in _OPERATORS:
        return _OPERATORS[symbol]
    if symbol.endswith("=") and symbol[:-1] in _OPERATORS:
        return _OPERATORS[symbol[:-1]] + "_assign"
    return identifier(name.replace("operator ", "to ").lstrip("_"))


def member_name(name: str) -> str:
    return name + "_" if KEYWORDS.fullmatch(name) else name


class Names:
    """Gives each thing at file scope a name of its own, as near to the user's as it can."""

    def __init__(self) -> None:
        self._given: dict[Hashable, str] = {}
        self._taken: set[str] = set()

    def give(self, key: Hashable, *wishes: str) -> str:
        if key not in self._given:
            usable = [
                w + "_" if KEYWORDS.fullmatch(w) or _BUILT_INS.fullmatch(w) else w for w in wishes
            ]
            numbered = (f"{wishes[-1]}_{number}" for number in range(2, len(self._taken) + 3))
            self._given[key] = next(
                name for name in (*usable, *numbered) if name not in self._taken
            )
            self._taken.add(self._given[key])
        return self._given[key]
