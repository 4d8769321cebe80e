"""The inexact functions: CUDA's documented error bounds, and mpmath's values."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

import mpmath as mp
import numpy as np

from numerics.evaluate import Case
from numerics.formats import FORMATS

INF = float("inf")
REALS = (np.float32, np.float64)


@dataclass(frozen=True)
class Function:
    """`bounds` is for float and double: the most steps from the correctly rounded result."""

    name: str
    bounds: tuple[int, int]
    exact: Callable
    # Each argument's domain. Half of the samples are even over the part of it within `busy`.
    domains: tuple[tuple[float, float], ...] = ((-INF, INF),)
    busy: float = 4
    # Where rounding errors are magnified, or methods meet.
    delicate: tuple[float, ...] = (1,)
    call: str = ""
    # In place of `bounds`, an absolute error for float and double.
    absolute: tuple[float, float] | None = None

    def sample(self, random, real, count, domain):
        info, (low, high) = np.finfo(real), domain
        signs = random.choice([-1, 1], (4, count))
        nudges = signs[0] * 2 ** -random.uniform(1, info.nmant, count)
        with np.errstate(over="ignore"):
            pools = [
                random.uniform(max(low, -self.busy), min(high, self.busy), count),
                random.uniform(max(low, -self.busy), min(high, self.busy), count),
                signs[1] * 2 ** random.uniform(info.minexp - info.nmant, info.maxexp, count),
                signs[2] * 2 ** random.uniform(-12, info.nmant, count),
                signs[3] * random.choice(self.delicate, count) * (1 + nudges),
                # Where exponentials overflow and underflow.
                signs[0] * random.uniform(0, 1.2 * info.maxexp, count),
            ]
            values = np.stack(pools, axis=1).ravel().astype(real)
        return random.permutation(values[(values > low) & (values < high)][:count])

    def case(self, real, count, seed=0):
        random = np.random.default_rng(seed)
        arguments = [self.sample(random, real, count, domain) for domain in self.domains]
        if self.name == "tgamma":
            arguments = [x[(x > 0) | (x != np.rint(x))] for x in arguments]
        if self.name == "pow":
            # Most exponents are chosen to spread the results over the whole range.
            x, y = arguments
            spread = random.uniform(-1.1, 1.01, count) * np.finfo(real).maxexp
            y[::2] = (spread / np.log2(np.where(x == 1, 2, x)))[::2]
            x[::8], y[::8] = -x[::8], np.rint(y[::8])
        call = self.call or f"{self.name}({', '.join('xyzw'[: len(arguments)])})"
        return Case(call.replace("(", "f(" if real is np.float32 else "("), arguments, real)

    def exact_values(self, case):
        with mp.workprec(120):
            rows = zip(*case.arguments, strict=True)
            return [as_fraction(self.exact(*(mp.mpf(float(x)) for x in row))) for row in rows]

    def errors(self, case, results, exact_values):
        """Each result's error in last places, and whether it is within the bound."""
        form, which = FORMATS[case.result], REALS.index(case.result)
        rounded = np.array([form.round(each) for each in exact_values], case.result)
        steps = [abs(a - b) for a, b in zip(ordinals(results), ordinals(rounded), strict=True)]
        sizes = [
            float(
                min(
                    abs(Fraction(got) - exact) / (1 if self.absolute else form.last_place(exact)),
                    2**99,
                )
            )
            if np.isfinite(got) and np.isfinite(best)
            else step
            for got, best, exact, step in zip(
                results.tolist(), rounded, exact_values, steps, strict=True
            )
        ]
        if self.absolute:
            return np.array(sizes, float), np.array(sizes, float) <= self.absolute[which]
        return np.array(sizes, float), np.array(steps, float) <= self.bounds[which]


def ordinals(values):
    """Each number's position among all those of its type."""
    sizes = np.abs(values).view(f"u{values.itemsize}").tolist()
    return [-size if value < 0 else size for size, value in zip(sizes, values, strict=True)]


def as_fraction(value):
    """Exact, but for sizes far beyond every format."""
    size = max(min(abs(value), mp.ldexp(1, 2000)), mp.ldexp(1, -2000) if value else value)
    return int(mp.sign(value)) * int(size.man) * Fraction(2) ** int(size.exp)


def bounded(function, limit=3000):
    """For a function that is constant, or beyond every format, past the limit."""
    return lambda x: function(max(min(x, mp.mpf(limit)), mp.mpf(-limit)))


def erfcx(x):
    if x > 1e12:
        return (1 - 1 / (2 * x * x)) / (x * mp.sqrt(mp.pi))
    x = max(x, -40)
    return mp.erfc(x) * mp.exp(x * x)


def erfcinv(x):
    if x > 0.01:
        return mp.erfinv(1 - x) if x <= 1 else -erfcinv(2 - x)
    return mp.findroot(lambda y: mp.log(mp.erfc(y) / x), mp.sqrt(-mp.log(x)))


def erfinv(x):
    return mp.erfinv(x) if abs(x) < 0.99 else mp.sign(x) * erfcinv(1 - abs(x))


def cbrt(x):
    return mp.sign(x) * mp.cbrt(abs(x))


def norm(*parts):
    return mp.norm(parts)


def inverse_norm(*parts):
    return 1 / mp.norm(parts)


def is_pole(x):
    return x <= 0 and x == int(x)


def lgamma(x):
    return mp.inf if is_pole(x) else mp.loggamma(x).real


ALL, POSITIVE, UNIT = (-INF, INF), (0, INF), (-1, 1)
QUARTER_TURNS = tuple(float(k * mp.pi / 2) for k in (0.5, 1, 2, 3, 29, 161, 29327, 204551, 2**36))
BESSEL = {"j": (mp.besselj, mp.besseljzero), "y": (mp.bessely, mp.besselyzero)}
FAR_BESSEL = (2.2e-6, 5e-12)


def bessel_functions(kind, order):
    function, root = BESSEL[kind]
    name, roots = f"{kind}{order}", tuple(float(root(order, k)) for k in (1, 2, 3))

    def exact(x):
        return function(order, x)

    near = (-8 if kind == "j" else 0, 8)
    return [
        Function(name, (9, 7), exact, (near,), 8, roots),
        Function(
            f"{name} from 8", (0, 0), exact, ((8, INF),), 50, call=f"{name}(x)", absolute=FAR_BESSEL
        ),
    ]


def high_order(kind, order, low):
    return Function(
        f"{kind}n({order}, x)",
        (0, 0),
        lambda x: BESSEL[kind][0](order, x),
        ((low, 500),),
        3 * order,
        (order,),
        call=f"{kind}n({order}, x)",
        absolute=FAR_BESSEL,
    )


# fmt: off
FUNCTIONS = {each.name: each for each in [
    Function("rsqrt", (2, 1), lambda x: 1 / mp.sqrt(x), (POSITIVE,)),
    Function("cbrt", (1, 1), cbrt),
    Function("rcbrt", (1, 1), lambda x: 1 / cbrt(x)),
    Function("hypot", (3, 2), norm, (ALL,) * 2),
    Function("rhypot", (2, 1), inverse_norm, (ALL,) * 2),
    Function("norm3d", (3, 2), norm, (ALL,) * 3),
    Function("rnorm3d", (2, 1), inverse_norm, (ALL,) * 3),
    Function("norm4d", (3, 2), norm, (ALL,) * 4),
    Function("rnorm4d", (2, 1), inverse_norm, (ALL,) * 4),
    Function("exp", (2, 1), bounded(mp.exp)),
    Function("exp2", (2, 1), bounded(lambda x: 2**x)),
    Function("exp10", (2, 1), bounded(lambda x: 10**x), busy=40),
    Function("expm1", (1, 1), bounded(mp.expm1), busy=2, delicate=(0.3466,)),
    Function("log", (1, 1), mp.log, (POSITIVE,)),
    Function("log2", (1, 1), lambda x: mp.log(x, 2), (POSITIVE,)),
    Function("log10", (2, 1), mp.log10, (POSITIVE,)),
    Function("log1p", (1, 1), mp.log1p, ((-1, INF),), 2),
    Function("pow", (4, 2), lambda x, y: x**y, (POSITIVE, (-1e30, 1e30))),
    Function("sin", (2, 2), mp.sin, busy=20, delicate=QUARTER_TURNS),
    Function("cos", (2, 2), mp.cos, busy=20, delicate=QUARTER_TURNS),
    Function("tan", (4, 2), mp.tan, busy=20, delicate=QUARTER_TURNS),
    Function("sinpi", (1, 2), mp.sinpi),
    Function("cospi", (1, 2), mp.cospi, delicate=(0.25, 0.5)),
    Function("asin", (2, 2), mp.asin, (UNIT,), delicate=(0.5, 1)),
    Function("acos", (2, 2), mp.acos, (UNIT,), delicate=(0.5, 1)),
    Function("atan", (2, 2), mp.atan),
    Function("atan2", (3, 2), mp.atan2, (ALL,) * 2),
    Function("sinh", (3, 2), bounded(mp.sinh), delicate=(1, 89.4, 710.4)),
    Function("cosh", (2, 1), bounded(mp.cosh), delicate=(1, 89.4, 710.4)),
    Function("tanh", (2, 1), bounded(mp.tanh), busy=2),
    Function("asinh", (3, 3), mp.asinh),
    Function("acosh", (4, 3), mp.acosh, ((1, INF),)),
    Function("atanh", (3, 2), mp.atanh, (UNIT,)),
    Function("erf", (2, 2), bounded(mp.erf, 40)),
    Function("erfc", (4, 5), bounded(mp.erfc, 40), busy=28),
    Function("erfcx", (4, 4), erfcx, busy=28),
    Function("erfinv", (2, 5), erfinv, (UNIT,)),
    Function("erfcinv", (4, 6), erfcinv, ((0, 2),), delicate=(1, 2)),
    Function("normcdf", (5, 5), bounded(mp.ncdf, 60), busy=15, delicate=(1, 38)),
    Function("normcdfinv", (5, 8), lambda x: -mp.sqrt(2) * erfcinv(2 * x), ((0, 1),),
             delicate=(0.5, 1)),
    Function("lgamma", (6, 4), lgamma, ((-2.26, INF),), 12, (1, 2, 8)),
    Function("lgamma below -23", (6, 4), lgamma, ((-1e6, -23.001),), 200, call="lgamma(x)"),
    Function("tgamma", (5, 10), bounded(mp.gamma, 3000.5), ((-200, INF),), 36, (0.5, 171.6)),
    *(each for kind in "jy" for order in (0, 1) for each in bessel_functions(kind, order)),
    high_order("j", 3, -500), high_order("j", 128, -500),
    high_order("y", 3, 4.5), high_order("y", 128, 192),
    Function("cyl_bessel_i0", (6, 6), bounded(lambda x: mp.besseli(0, x)), busy=12, delicate=(8,)),
    Function("cyl_bessel_i1", (6, 6), bounded(lambda x: mp.besseli(1, x)), busy=12, delicate=(8,)),
]}
# fmt: on
