"""The inexact functions keep CUDA's bounds, on the device and, for CUDA's own, on the host."""

from functools import cache
from pathlib import Path

import mpmath as mp
import numpy as np
import pytest

from numerics.evaluate import Case, assert_identical, evaluate
from numerics.formats import every_combination, special_values
from numerics.functions import FUNCTIONS, REALS, Function
from support import TESTS, anywarp, succeeded

pytestmark = pytest.mark.slow

POINTS = 192
CUDA_ONLY = "rsqrt rcbrt sinpi cospi erfcx erfinv erfcinv normcdf normcdfinv".split()
NOT_ON_HOST = ("rhypot", "norm3d", "norm4d", "rnorm3d", "rnorm4d", "cyl_bessel")


def fast(name, exact, low, high, steps=0, absolute=None):
    return Function(name, (steps,), exact, ((low, high),), absolute=absolute and (absolute,))


FAST = {
    each.name: each
    for each in (
        fast("__exp", mp.exp, -8, 8, steps=2 + 9),
        fast("__exp10", lambda x: 10**x, -3, 3, steps=2 + 8),
        fast("__log", mp.log, 0, np.inf, steps=3),
        fast("__log2", lambda x: mp.log(x, 2), 0, np.inf, steps=2),
        fast("__log10", mp.log10, 0, np.inf, steps=3),
        fast("__sin", mp.sin, -100, 100, absolute=2**-21.41),
        fast("__cos", mp.cos, -100, 100, absolute=2**-21.19),
        fast("__tanh", mp.tanh, -100, 100, absolute=2**-11),
    )
}
SAMPLED = {
    (name, real): each.case(real, POINTS) for name, each in FUNCTIONS.items() for real in REALS
}
SAMPLED |= {(name, np.float32): each.case(np.float32, POINTS) for name, each in FAST.items()}
SPECIAL = {
    ("special", name, real): Case(
        case.expression, every_combination(special_values(real), len(case.arguments)), real
    )
    for (name, real), case in SAMPLED.items()
    if name in FUNCTIONS and not (name.startswith(NOT_ON_HOST) or "from" in name or "below" in name)
}


@cache
def results(device):
    on_host = {key: case for key, case in SAMPLED.items() if key[0] in CUDA_ONLY}
    return evaluate((on_host if device == "host" else SAMPLED) | SPECIAL, device)


@cache
def exact_values(name, real):
    return (FUNCTIONS | FAST)[name].exact_values(SAMPLED[name, real])


def assert_within_bound(name, real, device):
    case, got = SAMPLED[name, real], results(device)[name, real]
    errors, within = (FUNCTIONS | FAST)[name].errors(case, got, exact_values(name, real))
    worst = [each[errors.argmax()] for each in case.arguments]
    assert within.all(), f"{case.expression} is off by {errors.max()} at {worst}"


# One test for each device, since they share a program that parallel tests would each rebuild.
def test_errors_are_within_cudas_bounds(engine):
    for name, real in SAMPLED:
        assert_within_bound(name, real, engine)
    for key, case in SPECIAL.items():
        got, expected = results(engine)[key], results("host")[key]
        is_ordinary = np.isfinite(expected) & (got != 0) & np.isfinite(got)
        with np.errstate(invalid="ignore"):
            slack = np.maximum(abs(expected) * 1e-5, 2 * np.finfo(case.result).smallest_subnormal)
            is_close = is_ordinary & (abs(got - expected) <= slack)
        assert_identical(case, np.where(is_close, expected, got), expected)


def test_whole_results_are_exact(engine):
    """Programs truncate these to integers."""
    cases, expected = {}, {}
    for real, limit in ((np.float32, 2**24), (np.float64, 2**53)):
        powers = [(x, y, x**y) for x in range(2, 400) for y in range(53) if x**y < limit]
        x, y, power = np.array(powers, real).T.copy()
        for text, arguments, values in (
            ("pow(x, y)", [x, y], power),
            ("log10(x)", [power[x == 10]], y[x == 10]),
            ("exp10(x)", [y[x == 10]], power[x == 10]),
            ("log2(x)", [power[x == 2]], y[x == 2]),
            ("exp2(x)", [y[x == 2]], power[x == 2]),
            ("cbrt(x)", [power[y == 3]], x[y == 3]),
            ("rsqrt(x)", [power[x == 4]], 2 ** -y[x == 4]),
            ("hypot(3 * x, 4 * x)", [x], 5 * x),
        ):
            cases[text, real], expected[text, real] = Case(text, arguments, real), values
    for key, got in evaluate(cases, engine).items():
        assert_identical(cases[key], got, expected[key])


def test_fast_math_replaces_the_functions_that_nvcc_does():
    x = np.linspace(-9, 9, 256, dtype=np.float32)
    pairs = {f"{name}(x)": f"__{name}f(x)" for name in "sin cos tan exp log log10".split()}
    pairs |= {"expf(x)": "__expf(x)", "std::exp(x)": "__expf(x)", "powf(x, 3)": "__powf(x, 3)"}
    cases = {text: Case(text, [x], np.float32) for text in (*pairs, *pairs.values())}
    got = evaluate(cases, "cpu", "--use_fast_math")
    for usual, intrinsic in pairs.items():
        assert_identical(cases[usual], got[usual], got[intrinsic])
    assert np.isnan(got["powf(x, 3)"][x < 0]).all()


def test_a_sweep_of_the_floats_agrees_with_the_doubles():
    output = succeeded(anywarp("run", Path(__file__).with_name("sweep.cu"), "--", 4099))
    steps = {name: int(count) for name, _, count, _ in map(str.split, output.splitlines())}
    assert "exp" in steps
    assert not {name: n for name, n in steps.items() if n > FUNCTIONS[name].bounds[0]}


def test_rsqrt_without_avx512():
    level = "x86-64-v3" if "avx2" in Path("/proc/cpuinfo").read_text() else "baseline"
    source = TESTS / "language" / "reciprocal_roots.cu"
    assert succeeded(anywarp("run", source, env={"ANYWARP_CPU": level})) == "done\n"


def test_the_host_has_cudas_own_functions():
    for name in CUDA_ONLY:
        for real in REALS:
            assert_within_bound(name, real, "host")
