"""Operations with one right answer: rounding modes, remainders, and taking numbers apart."""

import math
import operator
from fractions import Fraction

import numpy as np
import pytest

from numerics.evaluate import Case, assert_identical, evaluate
from numerics.formats import (
    FORMATS,
    MODES,
    TO_WHOLE,
    every_combination,
    random_bits,
    special_values,
)

pytestmark = pytest.mark.slow

COUNT = 256
INTEGERS = {"int": np.int32, "uint": np.uint32, "ll": np.int64, "ull": np.uint64}


def operands(real, arity):
    """Special values, numbers of every size, and numbers of like size whose sums cancel."""
    random = np.random.default_rng(arity)
    special = every_combination(special_values(real)[:: 2 if arity == 3 else 1], arity)
    near = [random.uniform(-2, 2, COUNT).astype(real) for _ in range(arity)]
    near[-1][::4] = -np.prod(near[:-1], axis=0)[::4] if arity > 1 else near[-1][::4] * 2**31
    tiny = [each * np.sqrt(np.finfo(real).tiny) for each in near]
    wild = [random_bits(random, real, COUNT) for _ in range(arity)]
    return [np.concatenate(parts) for parts in zip(special, near, tiny, wild, strict=True)]


def square_root(x):
    """Close enough to round as the true root does."""
    scaled = int(x * 4**1200)
    root = math.isqrt(scaled)
    return Fraction(2 * root + (root * root != scaled), 2**1201)


ARITHMETIC = {
    "add": (2, operator.add, operator.add),
    "sub": (2, operator.sub, operator.sub),
    "mul": (2, operator.mul, operator.mul),
    "div": (2, operator.truediv, operator.truediv),
    "rcp": (1, lambda x: 1 / x, lambda x: 1 / x),
    "sqrt": (1, square_root, np.sqrt),
    "fma": (3, lambda x, y, z: x * y + z, None),
}


def rounded(name, row, mode):
    _, exact, native = ARITHMETIC[name]
    form = FORMATS[type(row[0])]
    try:
        value = exact(*(Fraction(float(x)) for x in row))
    except (ValueError, OverflowError, ZeroDivisionError):
        if name == "fma":
            return row[2] if np.isfinite(row[:2]).all() else row[0] * row[1] + row[2]
        return native(*row)
    if value:
        return form.round(value, mode)
    if name not in ("add", "sub", "fma"):
        return native(*row)
    terms = (row[0] * row[1] if name == "fma" else row[0], -row[1] if name == "sub" else row[-1])
    return -0.0 if (any if mode == "rd" else all)(np.signbit(terms)) else 0.0


def arithmetic_cases(real, mode):
    for name, (arity, *_) in ARITHMETIC.items():
        stems = (f"__f{name}", f"__d{name}") if name != "fma" else ("__fmaf", "__fma")
        call = f"{stems[real is np.float64]}_{mode}({', '.join('xyz'[:arity])})"
        arguments = operands(real, arity)
        rows = zip(*arguments, strict=True)
        yield Case(call, arguments, real), [rounded(name, row, mode) for row in rows]


def to_integer(x, integer, mode):
    info = np.iinfo(integer)
    if np.isnan(x):
        is_zero = x.itemsize == 4 and info.bits == 32
        return 0 if is_zero else info.min or 1 << info.bits - 1
    return max(info.min, min(info.max, TO_WHOLE[mode](float(x)) if np.isfinite(x) else float(x)))


def conversion_cases(real, mode):
    name, form = {np.float32: "float", np.float64: "double"}[real], FORMATS[real]
    (reals,), random = operands(real, 1), np.random.default_rng(0)
    for word, integer in INTEGERS.items():
        expected = [to_integer(x, integer, mode) for x in reals]
        yield Case(f"__{name}2{word}_{mode}(x)", [reals], integer), expected
        info = np.iinfo(integer)
        if real is np.float32 or info.bits == 64:
            whole = random_bits(random, integer, COUNT) >> np.arange(COUNT, dtype=integer) % 16
            whole[:3] = info.min, info.max, 0
            expected = [form.round(int(x), mode) for x in whole]
            yield Case(f"__{word}2{name}_{mode}(x)", [whole], real), expected
    if real is np.float32:
        (wide,) = operands(np.float64, 1)
        wide = np.concatenate([wide, reals * np.float64(1.1)])
        expected = [form.round(float(x), mode) for x in wide]
        yield Case(f"__double2float_{mode}(x)", [wide], real), expected


def test_rounding_modes(engine):
    with np.errstate(all="ignore"):
        pairs = [
            pair
            for real in FORMATS
            for mode in MODES
            for pair in (*arithmetic_cases(real, mode), *conversion_cases(real, mode))
        ]
    results = evaluate({index: case for index, (case, _) in enumerate(pairs)}, engine)
    for index, (case, expected) in enumerate(pairs):
        assert_identical(case, results[index], expected)


UNARY = [
    *(f"{name}(x)" for name in "floor ceil trunc round rint nearbyint fabs sqrt logb".split()),
    *("frexp(x, &n)", "(frexp(x, &n), n)", "modf(x, &t)", "(modf(x, &t), t)"),
    "x == x ? ilogb(x) : 0",
    "fabs(x) < 1e18 ? lround(x) + llrint(x) : 0",
    "isnan(x) + 2 * isinf(x) + 4 * isfinite(x) + 8 * signbit(x)",
]
BINARY = [
    *(f"{name}(x, y)" for name in "fmod remainder fdim nextafter copysign".split()),
    "isnan(remquo(x, y, &n)) ? 0 : n % 8",
    "isnan(x + y) || x == y ? 0 : fmax(x, y) - fmin(x, y)",
    "ldexp(x, int(bitsOf(y) % 4400) - 2200 >> (bitsOf(x) & 7))",
    "scalbln(x, (long)bitsOf(y))",
]


def test_exact_functions_agree_with_the_c_library(engine):
    cases = {
        (real, text): Case(
            f"[=] {{ int n; T t; return T({text}); }}()", operands(real, arity), real
        )
        for real in FORMATS
        for arity, texts in enumerate((UNARY, BINARY), 1)
        for text in texts
    }
    results, expected = evaluate(cases, engine), evaluate(cases, "host")
    for key, case in cases.items():
        assert_identical(case, results[key], expected[key])
