"""Derives polynomials.h, which is checked in: run this file after changing a row of FITS."""

from __future__ import annotations

import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import mpmath as mp
import numpy as np
from mpmath import mpf

mp.mp.prec = 200
POINTS = 160
Function = Callable[[mpf], mpf]


@dataclass(frozen=True)
class Format:
    name: str
    digits: int
    suffix: str
    max_exponent: int
    # How many bits of 2/pi one entry of its table holds.
    chunk: int

    def rounded(self, value: mpf) -> mpf:
        with mp.workprec(self.digits):
            return +value

    def literal(self, value: mpf) -> str:
        digits, exponent = float(value).hex().split("p")
        return f"{digits.rstrip('0').rstrip('.')}p{exponent}{self.suffix}"


FLOAT, DOUBLE = Format("float", 24, "f", 128, 20), Format("double", 53, "", 1024, 48)


@dataclass(frozen=True)
class Fit:
    """The shortest polynomial whose error, times `weight`, is below `error` * 2^-digits."""

    name: str
    meaning: str
    function: Function
    low: float
    high: float
    weight: Function = lambda _: mpf(1)
    error: float = 0.25
    formats: tuple[Format, ...] = (FLOAT, DOUBLE)


class Fitter:
    def __init__(self, fit: Fit) -> None:
        self.nodes = np.cos(np.pi * (np.arange(POINTS) + 0.5) / POINTS)
        middle, radius = (mpf(fit.high) + fit.low) / 2, (mpf(fit.high) - fit.low) / 2
        self.points = [middle + radius * node for node in self.nodes]
        self.values = [fit.function(x) for x in self.points]
        self.weights = np.array([abs(float(fit.weight(x))) for x in self.points])
        self.to_node = np.polynomial.Polynomial(np.array([-middle / radius, 1 / radius]))
        self.chebyshev = [self.to_node**0, self.to_node]
        self.terms: list[mpf] = []

    def errors(self) -> np.ndarray:
        pairs = zip(self.points, self.values, strict=True)
        return self.weights * [float(y - mp.polyval(self.terms[::-1], x)) for x, y in pairs]

    def improve(self, first: int) -> None:
        """Moves the terms from `first` on towards the minimax ones, by Lawson's iteration."""
        count, errors = len(self.terms) - first, self.errors()
        scale = self.weights * np.array(self.points, dtype=float) ** first
        basis = np.polynomial.chebyshev.chebvander(self.nodes, count - 1) * scale[:, None]
        emphasis = np.ones(POINTS)
        for _ in range(12):
            root = np.sqrt(emphasis / emphasis.max())
            steps = np.linalg.lstsq(basis * root[:, None], errors * root, rcond=None)[0]
            emphasis *= abs(errors - basis @ steps) + 1e-60
        while len(self.chebyshev) < count:
            self.chebyshev.append(2 * self.to_node * self.chebyshev[-1] - self.chebyshev[-2])
        for step, polynomial in zip(steps, self.chebyshev, strict=False):
            for power, term in enumerate(polynomial.coef):
                self.terms[first + power] += mpf(step) * term

    def solve(self, target: float, form: Format) -> list[mpf]:
        while not self.terms or max(abs(self.errors())) > target:
            assert len(self.terms) < 40, "the fit does not converge"
            self.terms.append(mpf(0))
            self.improve(0)
        # The later terms make up for the rounding of each earlier one.
        for index in range(len(self.terms)):
            self.improve(index)
            self.terms[index] = form.rounded(self.terms[index])
        return self.terms


def odd_tail(function: Function) -> Function:
    return lambda z: (function(mp.sqrt(z)) / mp.sqrt(z) - 1) / z


def atanh_tail(z: mpf) -> mpf:
    return 2 * odd_tail(mp.atanh)(z)


def erfcx_tail(q: mpf) -> mpf:
    u = (q + 1) / 2
    x = 3 * u / (1 - u)
    return ((1 + 2 * x) * mp.erfc(x) * mp.exp(x * x) - 1) / u


def erfinv_ratio(w: mpf) -> mpf:
    """erfinv(x) / x, where w = -log(1 - x^2)."""
    x = mp.sqrt(-mp.expm1(-w))
    log_rest = -w - mp.log1p(x)
    return mp.findroot(lambda y: mp.log(mp.erfc(y)) - log_rest, mp.sqrt(w) * 0.9) / x


def erfinv_tail(t: mpf) -> mpf:
    w = mp.exp(t + 3)
    return erfinv_ratio(w) * mp.sqrt(-mp.expm1(-w) / w) - 1


def stirling_tail(z: mpf) -> mpf:
    x = 1 / mp.sqrt(z)
    return x * (mp.loggamma(x) - (x - 0.5) * mp.log(x) + x - mp.log(2 * mp.pi) / 2)


def same(x: mpf) -> mpf:
    return x


def square(x: mpf) -> mpf:
    return x * x


ROOTS = {
    f"{kind}{order}": [
        zero(order, index + 1) for index in range(2 if (kind, order) == ("J", 1) else 3)
    ]
    for kind, zero in (("J", mp.besseljzero), ("Y", mp.besselyzero))
    for order in (0, 1)
}


def relative(name: str, meaning: str, function: Function, low: float, high: float) -> Fit:
    return Fit(name, meaning, function, low, high, lambda x: 1 / function(x))


def bessel_fits(n: int) -> list[Fit]:
    def j_rest(x: mpf) -> mpf:
        r = mp.sqrt(x + 64)
        return mp.besselj(n, r) / r**n / mp.fprod(r * r - z * z for z in ROOTS[f"J{n}"])

    def logarithmic(x: mpf) -> mpf:
        return 2 / mp.pi * mp.besselj(n, mp.sqrt(x)) / mp.sqrt(x) ** n

    def y_regular(x: mpf) -> mpf:
        r = mp.sqrt(x)
        return (mp.bessely(n, r) + 2 * n / mp.pi / r) / r**n - mp.log(r) * logarithmic(x)

    def y_around(index: int, low: float, high: float) -> Fit:
        z = ROOTS[f"Y{n}"][index]
        return relative(
            f"y{n}_around{index + 1}",
            f"Y{n}(r) / (r - z), where z is root {index + 1} and x = (r - z) / (r + z)",
            lambda x: mp.bessely(n, z * (1 + x) / (1 - x)) * (1 - x) / (2 * x * z),
            *(float((end - z) / (end + z)) for end in (low, high)),
        )

    def hankel(x: mpf) -> tuple[mpf, mpf]:
        r = mp.sqrt(128 / (x + 1))
        wave = mp.mpc(mp.besselj(n, r), mp.bessely(n, r)) * mp.sqrt(r / 2)
        amplitude = wave * mp.expj(mp.pi * (2 * n + 1) / 4 - r)
        return amplitude.real, amplitude.imag * r

    def i_tail(x: mpf) -> mpf:
        return (mp.besseli(n, mp.sqrt(x)) / mp.sqrt(x) ** n - 0.5**n) / x

    def i_far(x: mpf) -> mpf:
        r = 16 / (x + 1)
        return mp.besseli(n, r) * mp.sqrt(r) / mp.exp(r)

    ends = [(0.5, 2.25, 5.5, 8), (1, 3.75, 7, 8)][n]
    far = f"/ sqrt(pi) of Hankel's expansion of order {n}, where x = 128 / r^2 - 1"
    # fmt: off
    return [
        relative(f"j{n}_rest", f"J{n}(r) without its first roots, where x = r^2 - 64",
                 j_rest, -64, 0),
        Fit(f"y{n}_logarithmic", f"The factor of r^{n} log(r) in Y{n}(r), where x = r^2",
            logarithmic, 0, ends[0] ** 2),
        Fit(f"y{n}_regular", f"The power series in Y{n}(r) / r^{n}, where x = r^2",
            y_regular, 0, ends[0] ** 2),
        *(y_around(index, *span) for index, span in enumerate(pairwise(ends))),
        Fit(f"hankel_p{n}", f"P(r) {far}", lambda x: hankel(x)[0], -1, 1),
        Fit(f"hankel_q{n}", f"r Q(r) {far}", lambda x: hankel(x)[1], -1, 1, error=2),
        relative(f"i{n}_tail", f"(I{n}(r) / r^{n} - {0.5**n:g}) / x, where x = r^2", i_tail, 0, 64),
        relative(f"i{n}_far", f"I{n}(r) sqrt(r) / exp(r), where x = 16 / r - 1", i_far, -1, 1),
    ]
    # fmt: on


# fmt: off
FITS = [
    Fit("exp_tail", "(exp(x) - 1 - x) / x^2",
        lambda x: (mp.expm1(x) - x) / x**2, -0.3467, 0.3467, lambda x: x * x / mp.exp(x), 0.15),
    Fit("exp2_tail", "(2^x - 1) / x",
        lambda x: (2**x - 1) / x, -0.5, 0.5, lambda x: x / 2**x),
    Fit("log_tail", "(log(1 + x) - x) / x^2",
        lambda x: (mp.log1p(x) - x) / x**2, -0.293, 0.4143, same, 0.15, (FLOAT,)),
    Fit("atanh_tail", "(2 atanh(s) - 2s) / s^3, where x = s^2",
        atanh_tail, 0, 0.0295, same, 0.002, (FLOAT,)),
    Fit("atanh_tail", "The same", atanh_tail, 0, 0.0295, same, 0.1, (DOUBLE,)),
    Fit("atanh_far_tail", "(2 atanh(s) - 2s - 2s^3 / 3) / s^5, where x = s^2",
        lambda z: (atanh_tail(z) - mpf(2) / 3) / z, 0, 0.0295, square, 0.0002),
    Fit("sin_tail", "(sin(r) - r) / r^3, where x = r^2", odd_tail(mp.sin), 0, 0.63, same),
    Fit("cos_tail", "(cos(r) - 1) / r^2, where x = r^2",
        lambda z: (mp.cos(mp.sqrt(z)) - 1) / z, 0, 0.63, same),
    Fit("asin_tail", "(asin(r) - r) / r^3, where x = r^2", odd_tail(mp.asin), 0, 0.25, same),
    Fit("atan_tail", "(atan(r) - r) / r^3, where x = r^2", odd_tail(mp.atan), 0, 1, same, 0.3),
    Fit("sinh_tail", "(sinh(r) - r) / r^3, where x = r^2", odd_tail(mp.sinh), 0, 1, same, 0.5),
    Fit("tanh_tail", "(tanh(r) - r) / r^3, where x = r^2",
        odd_tail(mp.tanh), 0, 0.625**2, same, formats=(FLOAT,)),
    Fit("tanh_tail", "(tanh(r) - r) / r^3, where x = r^2",
        odd_tail(mp.tanh), 0, 0.875**2, same, 0.1, (DOUBLE,)),
    Fit("rough_rcbrt", "(x + 1.5)^(-1/3), to 16 bits",
        lambda x: 1 / mp.cbrt(x + 1.5), -1.15, 1.33, lambda x: mp.cbrt(x + 1.5), 256, (FLOAT,)),
    Fit("erf_tail", "erf(r) / r - 1, where x = r^2",
        lambda z: mp.erf(mp.sqrt(z)) / mp.sqrt(z) - 1, 0, 1, error=0.5),
    *(Fit("log2_erfc", "log2(erfc(1 + x))", lambda x: mp.log(mp.erfc(1 + x), 2), 0, high,
          lambda x: mp.erfc(1 + x), formats=(form,))
      for form, high in ((FLOAT, 3), (DOUBLE, 5))),
    Fit("erfcx_tail", "((1 + 2r) erfcx(r) - 1) / u, where u = r / (r + 3) and x = 2u - 1",
        erfcx_tail, -1, 1, lambda q: (q + 1) / 2),
    Fit("erfinv_centre", "erfinv(r) / r - 1, where x = -log(1 - r^2) - 2",
        lambda x: erfinv_ratio(x + 2) - 1, -2, 4),
    Fit("erfinv_tail", "erfinv(r) / sqrt(w) - 1, where w = -log(1 - r^2) and x = log(w) - 3",
        erfinv_tail, -1.21, 1.64),
    Fit("erfinv_far_tail", "The same, where x = log(w) - 5.5",
        lambda x: erfinv_tail(x + 2.5), -0.9, 1.12, formats=(DOUBLE,)),
    Fit("stirling_tail", "r times the error of Stirling's formula for lgamma(r), where x = r^-2",
        stirling_tail, 0, 1 / 64, mp.sqrt, 0.02),
    Fit("lgamma_near_one", "lgamma(1 + x) / x", lambda x: mp.loggamma(1 + x) / x, -0.25, 0.25),
    Fit("lgamma_near_two", "lgamma(2 + x) / x", lambda x: mp.loggamma(2 + x) / x, -0.25, 0.25),
    *bessel_fits(0),
    *bessel_fits(1),
]
# fmt: on


def polynomial(fit: Fit, form: Format) -> str:
    terms = Fitter(fit).solve(fit.error * 2.0**-form.digits, form)
    return (
        f"// {fit.meaning}, on [{fit.low:g}, {fit.high:g}].\n"
        f"inline {form.name} {fit.name}({form.name} x) {{\n"
        f"return horner(x, {', '.join(map(form.literal, terms))});\n}}\n"
    )


def two_over_pi(form: Format) -> str:
    count = (form.max_exponent - form.digits) // form.chunk + 6
    with mp.workprec(form.chunk * count + 64):
        chunks = [int(mp.ldexp(2 / mp.pi, form.chunk * (i + 1))) for i in range(count)]
    entries = ", ".join(f"{chunk % (1 << form.chunk):#x}" for chunk in chunks)
    return (
        f"// The bits of 2 / pi, {form.chunk} to an entry.\n"
        f"constexpr {form.name} kTwoOverPi{form.name.title()}[] = {{{entries}}};\n"
    )


def root(function: str, number: int, value: mpf) -> str:
    parts = f"{DOUBLE.literal(value)}, {DOUBLE.literal(value - float(value))}"
    return f"template <class T>\nconstexpr Pair<T> k{function}Root{number} = constant<T>({parts});"


def main() -> None:
    parts = [
        '// Written by fit_polynomials.py.\n#pragma once\n\n#include "pair.h"\n',
        "namespace math {\n",
        *(polynomial(fit, form) for fit in FITS for form in fit.formats),
        *(root(name, *each) for name, roots in ROOTS.items() for each in enumerate(roots, 1)),
        *map(two_over_pi, (FLOAT, DOUBLE)),
        "}  // namespace math\n",
    ]
    header = Path(__file__).with_name("polynomials.h")
    header.write_text("\n".join(parts))
    subprocess.run(["clang-format", "-i", header], check=True)


if __name__ == "__main__":
    main()
