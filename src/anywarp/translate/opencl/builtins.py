"""CUDA's device functions, as OpenCL's built-ins or as small functions in the .cl file."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass

from anywarp.translate.opencl.nodes import Refusal
from anywarp.translate.opencl.typenames import GLOBAL, LOCAL

BARRIER = "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)"
INDICES = {
    "threadIdx": "get_local_id",
    "blockIdx": "get_group_id",
    "blockDim": "get_local_size",
    "gridDim": "get_num_groups",
}


@dataclass(frozen=True)
class Call:
    name: str
    result: str
    # For each argument: its type or the one that it points to, and the space that it points into.
    types: list[str]
    spaces: list[str]


@dataclass(frozen=True)
class Recipe:
    """`text` has {0} for the first argument. `helper` defines the function that it calls."""

    text: str
    helper: str = ""
    # Whether numbers must first be converted to the result's type, to choose among overloads.
    is_generic: bool = False


_SAME_NAME = (
    "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh cospi erf erfc exp exp10 "
    "exp2 expm1 fabs fdim floor fma fmax fmin fmod hypot lgamma log log10 log1p log2 logb "
    "nextafter pow remainder rint round rsqrt sin sinh sinpi sqrt tan tanh tgamma trunc"
).split()
# Without their suffix f. The fast forms become the exact ones, which are within their bounds.
_REAL = {name: name for name in _SAME_NAME} | {
    "nearbyint": "rint",
    "frsqrt_rn": "rsqrt",
    "fsqrt_rn": "sqrt",
    "dsqrt_rn": "sqrt",
    "fmaf_rn": "fma",
    "fma_rn": "fma",
}
_EXPRESSIONS = {
    "ldexp": "ldexp({0}, {1})", "scalbn": "ldexp({0}, {1})", "ilogb": "ilogb({0})",
    "frexp": "frexp({0}, {1})", "modf": "modf({0}, {1})", "remquo": "remquo({0}, {1}, {2})",
    "isnan": "isnan({0})", "isinf": "isinf({0})", "isfinite": "isfinite({0})",
    "isnormal": "isnormal({0})", "signbit": "signbit({0})", "finite": "isfinite({0})",
    "sincos": "(void)(*({1}) = sincos({0}, {2}))",
    "lrint": "convert_long_sat_rte({0})", "llrint": "convert_long_sat_rte({0})",
    "lround": "convert_long_sat(round({0}))", "llround": "convert_long_sat(round({0}))",
    "normcdf": "(erfc(-({0}) / sqrt((__typeof__({0}))2)) / 2)",
    "rcbrt": "(1 / cbrt({0}))", "rhypot": "(1 / hypot({0}, {1}))",
    "norm3d": "hypot(hypot({0}, {1}), {2})", "rnorm3d": "(1 / hypot(hypot({0}, {1}), {2}))",
    "norm4d": "hypot(hypot({0}, {1}), hypot({2}, {3}))",
    "rnorm4d": "(1 / hypot(hypot({0}, {1}), hypot({2}, {3})))",
    "fdivide": "(({0}) / ({1}))", "fdiv_rn": "(({0}) / ({1}))", "ddiv_rn": "(({0}) / ({1}))",
    "frcp_rn": "(1 / ({0}))", "drcp_rn": "(1 / ({0}))", "saturate": "fmin(fmax({0}, 0.0f), 1.0f)",
    "float_as_int": "as_int({0})", "float_as_uint": "as_uint({0})",
    "int_as_float": "as_float({0})", "uint_as_float": "as_float({0})",
    "double_as_longlong": "as_long({0})", "longlong_as_double": "as_double({0})",
    "popc": "(int)popcount({0})", "popcll": "(int)popcount({0})",
    "popcount": "(int)popcount({0})", "popcountll": "(int)popcount({0})",
    "clz": "(int)clz({0})", "clzll": "(int)clz({0})",
    "mulhi": "mul_hi({0}, {1})", "umulhi": "mul_hi({0}, {1})",
    "mul64hi": "mul_hi({0}, {1})", "umul64hi": "mul_hi({0}, {1})",
    "ldg": "(*({0}))", "ldca": "(*({0}))", "ldcs": "(*({0}))", "ldlu": "(*({0}))",
    "stwb": "(void)(*({0}) = {1})", "stcs": "(void)(*({0}) = {1})",
    "expect": "({0})", "assume": "(void)0", "nanosleep": "(void)({0})",
    "inf": "INFINITY", "huge_val": "INFINITY", "nan": "NAN",
    "syncthreads": BARRIER, "syncwarp": BARRIER,
    "threadfence_block": "mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)",
}  # fmt: skip
# The bodies of functions whose parameters are a, b and c, and whose result has the type T.
_BODIES = {
    "ffs": "return a ? 32 - clz((uint)a & -(uint)a) : 0;",
    "ffsll": "return a ? 64 - clz((ulong)a & -(ulong)a) : 0;",
    "brev": "T r = 0;\n  for (int i = 0; i < 32; i++) r = r << 1 | (a >> i & 1);\n  return r;",
    "brevll": "T r = 0;\n  for (int i = 0; i < 64; i++) r = r << 1 | (a >> i & 1);\n  return r;",
    "funnelshift_l": "return upsample(b, a) << (c & 31) >> 32;",
    "funnelshift_r": "return upsample(b, a) >> (c & 31);",
    "cuConj": "return (T)(a.x, -a.y);",
    "cuCreal": "return a.x;",
    "cuCimag": "return a.y;",
    "cuCabs": "return hypot(a.x, a.y);",
    "cuCadd": "return a + b;",
    "cuCsub": "return a - b;",
    "cuCmul": "return (T)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);",
    "cuCfma": "return (T)(a.x * b.x + c.x - a.y * b.y, a.x * b.y + c.y + a.y * b.x);",
    "cuCdiv": "T shrink = 1 / (fabs(b.x) + fabs(b.y));\n  a *= shrink, b *= shrink;\n"
    "  return (T)(a.x * b.x + a.y * b.y, a.y * b.x - a.x * b.y) / (b.x * b.x + b.y * b.y);",
    "std_min": "return b < a ? b : a;",
    "std_max": "return a < b ? b : a;",
    "std_clamp": "return a < b ? b : c < a ? c : a;",
} | {
    f"{precision}{name}_rn": f"#pragma OPENCL FP_CONTRACT OFF\n  return a {sign} b;"
    for precision in "fd"
    for name, sign in (("add", "+"), ("sub", "-"), ("mul", "*"))
}
_WHY_NOT = {
    "threadfence|threadfence_system": "OpenCL C 1.2 orders memory only within a block",
    "clock|clock64": "OpenCL has no clock",
    "malloc|free|operator (new|delete).*": "OpenCL kernels have no heap",
    r"activemask|match_\w+|reduce_\w+": "OpenCL C 1.2 has no warps",
}
_ROUNDINGS = {"n": "rte", "z": "rtz", "u": "rtp", "d": "rtn"}
_UPDATES = {"Add": "add", "Sub": "sub", "Exch": "xchg", "CAS": "cmpxchg"}
_BY_EXCHANGE = {
    "Add": "old + b",
    "Inc": "old >= b ? 0 : old + 1",
    "Dec": "old == 0 || old > b ? b : old - 1",
}
_THREAD = (
    "uint thread = get_local_id(0) +\n"
    "      get_local_size(0) * (get_local_id(1) + get_local_size(1) * get_local_id(2));\n"
    "  uint count = get_local_size(0) * get_local_size(1) * get_local_size(2);"
)
_SOURCE_LANES = {
    "": "first + (b & (width - 1))",
    "_up": "thread % width >= (b & 31) ? thread - (b & 31) : thread",
    "_down": "thread % width + (b & 31) < width ? thread + (b & 31) : thread",
    "_xor": "(thread ^ (b & 31)) < first + width ? thread ^ (b & 31) : thread",
}
# The block's threads pass values through this, between two barriers.
EXCHANGE = "{exchange}"


def _helper(name: str, result: str, parameters: list[str], body: str, given: str = "") -> Recipe:
    name = re.sub(r"_+", "_", f"ocl_{name}")
    arguments = given or ", ".join(f"{{{index}}}" for index in range(len(parameters)))
    body = re.sub(r"\bT\b", result, body)
    return Recipe(
        f"{name}({arguments})", f"{result} {name}({', '.join(parameters)}) {{\n  {body}\n}}"
    )


def shift(operator: str, kind: str) -> Recipe:
    """OpenCL wraps a count at the width, where a GPU under CUDA shifts everything out."""
    width, name = 64 if "long" in kind else 32, "left" if operator == "<<" else "right"
    body = f"return b < {width} ? a {operator} b : 0;"
    if operator == ">>" and not kind.startswith("u"):
        body = f"return a >> min(b, {width - 1}u);"
    return _helper(f"shift_{name}_{kind}", kind, [f"{kind} a", "uint b"], body)


def _atomic(call: Call, found: re.Match[str]) -> Recipe:
    update, kind, space = found[1], call.result, call.spaces[0]
    if space not in (GLOBAL, LOCAL) or "short" in kind:
        raise Refusal(f"{call.name} on {'16 bits' if 'short' in kind else 'a private variable'}")
    family = "atom" if kind in ("long", "ulong", "double") else "atomic"
    if update in ("Inc", "Dec") or (update == "Add" and kind in ("float", "double")):
        bits = "ulong" if kind == "double" else "uint"
        body = (
            f"volatile {space} {bits} *word = (volatile {space} {bits} *)a;\n"
            f"  for ({bits} seen = *word;;) {{\n    T old = as_{kind}(seen);\n"
            f"    {bits} found = {family}_cmpxchg(word, seen, as_{bits}({_BY_EXCHANGE[update]}));\n"
            "    if (found == seen) return old;\n    seen = found;\n  }"
        )
        parameters = [f"volatile {space} {kind} *a", f"{kind} b"]
        return _helper(f"atomic_{update.lower()}_{space}_{kind}", kind, parameters, body)
    arguments = ", ".join(f"{{{index}}}" for index in range(len(call.types)))
    return Recipe(f"{family}_{_UPDATES.get(update, update.lower())}({arguments})")


def _meeting(name: str, result: str, parameters: list[str], work: str, given: str) -> Recipe:
    kind = parameters[0].rpartition(" ")[0]
    body = (
        f"{_THREAD}\n  __local {kind} *all = (__local {kind} *)exchange;\n  all[thread] = a;\n"
        f"  {BARRIER};\n  {work}\n  {BARRIER};\n  return result;"
    )
    return _helper(
        name, result, [*parameters, "__local ulong *exchange"], body, f"{given}, {EXCHANGE}"
    )


def _shuffle(call: Call, found: re.Match[str]) -> Recipe:
    first, kind = int(bool(found[2])), call.result
    work = (
        f"uint first = thread & -width, from = {_SOURCE_LANES[found[1] or '']};\n"
        "  T result = all[from < count ? from : thread];"
    )
    given = ", ".join(f"{{{first + index}}}" for index in range(3))
    parameters = [f"{kind} a", "uint b", "uint width"]
    return _meeting(f"shuffle{found[1] or ''}_{kind}", kind, parameters, work, given)


def _vote(call: Call, found: re.Match[str]) -> Recipe:
    work = (
        "uint result = 0;\n  for (uint i = thread & -32; i < min(count, (thread | 31) + 1); i++)\n"
        "    result |= (uint)(all[i] != 0) << i % 32;"
    )
    mask, vote = ("({0})", "{1}") if found[2] else ("~0u", "{0}")
    ballot = _meeting(
        "ballot", "uint", ["int a"], work, f"!({vote})" if found[1] == "all" else vote
    )
    test = {"ballot": "", "any": " != 0", "all": " == 0"}[found[1]]
    return Recipe(f"(({ballot.text} & {mask}){test})", ballot.helper)


def _count(call: Call, found: re.Match[str]) -> Recipe:
    work = "int result = 0;\n  for (uint i = 0; i < count; i++) result += all[i] != 0;"
    count = _meeting("count", "int", ["int a"], work, "!({0})" if found[1] == "and" else "{0}")
    test = {"count": "", "or": " != 0", "and": " == 0"}[found[1]]
    return Recipe(f"({count.text}{test})", count.helper)


ANYONE = _helper(
    "anyone",
    "bool",
    ["bool a", "__local ulong *exchange"],
    f"\n  {BARRIER};\n  ".join(
        (
            "if (get_local_id(0) + get_local_id(1) + get_local_id(2) == 0) *exchange = 0;",
            "if (a) *exchange = 1;",
            "bool result = *exchange;",
            "return result;",
        )
    ),
    f"{{0}}, {EXCHANGE}",
)


def _bytes(call: Call, found: re.Match[str]) -> Recipe:
    to, is_copy = call.spaces[0], found[0] == "memcpy"
    source = f"{call.spaces[1]} const void *b".lstrip() if is_copy else "int b"
    byte = f"(({call.spaces[1]} const char *)b)[i]" if is_copy else "b"
    body = f"for (size_t i = 0; i < c; i++) (({to} char *)a)[i] = {byte};\n  return a;"
    name = "_".join([found[0], *(space or "private" for space in call.spaces[: 1 + is_copy])])
    body = body.replace("(( ", "((")
    return _helper(
        name, f"{to} void *".lstrip(), [f"{to} void *a".lstrip(), source, "size_t c"], body
    )


def _conversion(call: Call, found: re.Match[str]) -> Recipe:
    saturation = "" if call.result in ("float", "double") else "_sat"
    return Recipe(f"convert_{call.result}{saturation}_{_ROUNDINGS[found[1]]}({{0}})")


def _extreme(call: Call, found: re.Match[str]) -> Recipe:
    prefix = "f" if call.result in ("float", "double") else ""
    return Recipe(f"{prefix}{found[1]}({{0}}, {{1}})", is_generic=True)


def _absolute(call: Call, found: re.Match[str]) -> Recipe:
    is_real = call.result in ("float", "double")
    return Recipe("fabs({0})" if is_real else f"({call.result})abs({{0}})", is_generic=True)


_FAMILIES: dict[str, Callable[[Call, re.Match[str]], Recipe]] = {
    r"atomic(Add|Sub|Exch|CAS|Min|Max|And|Or|Xor|Inc|Dec)(?:_block)?": _atomic,
    r"shfl(_up|_down|_xor)?(_sync)?": _shuffle,
    r"(ballot|any|all)(_sync)?": _vote,
    r"syncthreads_(count|and|or)": _count,
    r"memcpy|memset": _bytes,
    r"(?:float|double|u?int|u?ll)2(?:float|double|u?int|u?ll)_r([nzud])": _conversion,
    r"u?(?:ll)?(min|max)": _extreme,
    r"l{0,2}abs": _absolute,
}


def recipe_for(call: Call) -> Recipe | None:
    name = call.name.removeprefix("__builtin_").lstrip("_")
    for pattern, reason in _WHY_NOT.items():
        if re.fullmatch(pattern, name):
            raise Refusal(f"{call.name}: {reason}")
    for pattern, family in _FAMILIES.items():
        if found := re.fullmatch(pattern, name):
            return family(call, found)
    name = name.removesuffix("f") if name.startswith("cuC") else name
    if name in _BODIES:
        parameters = [f"{kind} {letter}" for kind, letter in zip(call.types, "abc", strict=False)]
        return _helper(
            f"{name.removeprefix('cu')}_{call.types[0]}", call.result, parameters, _BODIES[name]
        )
    for stem in (name, name.removesuffix("f")):
        if stem in _REAL:
            arguments = ", ".join(f"{{{index}}}" for index in range(len(call.types)))
            return Recipe(f"{_REAL[stem]}({arguments})", is_generic=True)
        if stem in _EXPRESSIONS:
            return Recipe(_EXPRESSIONS[stem])
    return None


def printf_format(text: str) -> tuple[str, list[str]]:
    """The format in OpenCL's dialect, and the letter of each of its conversions."""
    letters: list[str] = []

    def convert(found: re.Match[str]) -> str:
        flags, size, letter = found.groups()
        if "*" in flags or letter == "n":
            raise Refusal(f"{found[0]} in printf, which OpenCL lacks")
        letters.extend(letter.strip("%"))
        size = "" if letter in "aAeEfFgG" else "l" if size in ("ll", "z", "t", "j") else size
        return f"%{flags}{size}{letter}"

    return re.sub(r"%([-+ #\d.*]*)(hh|ll|[hlztj]|)([a-zA-Z%])", convert, text), letters
