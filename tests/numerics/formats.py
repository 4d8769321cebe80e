"""Binary floating-point formats, and rounding exact numbers to them."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

MODES = ("rn", "rz", "ru", "rd")
TO_WHOLE = {"rn": round, "rz": math.trunc, "ru": math.ceil, "rd": math.floor}


@dataclass(frozen=True)
class Format:
    digits: int
    least_exponent: int
    largest: float

    def last_place(self, value):
        """The gap between the format's numbers, around an exact one."""
        value = abs(Fraction(value))
        exponent = value.numerator.bit_length() - value.denominator.bit_length()
        exponent -= value < Fraction(2) ** exponent
        exponent = max(exponent, self.least_exponent) if value else self.least_exponent
        return Fraction(2) ** (exponent + 1 - self.digits)

    def round(self, value, mode="rn"):
        if isinstance(value, float) and not (math.isfinite(value) and value):
            return value
        place = self.last_place(value)
        size = abs(TO_WHOLE[mode](Fraction(value) / place)) * place
        if size > self.largest:
            size = math.inf if mode in ("rn", "rd" if value < 0 else "ru") else self.largest
        return -float(size) if value < 0 else float(size)


FLOAT = Format(24, -126, float(np.finfo(np.float32).max))
DOUBLE = Format(53, -1022, float(np.finfo(np.float64).max))
HALF = Format(11, -14, 65504.0)
BFLOAT = Format(8, -126, float.fromhex("0x1.fep127"))
E4M3, E5M2 = Format(4, -6, 448.0), Format(3, -14, 57344.0)
FORMATS = {np.float32: FLOAT, np.float64: DOUBLE}


def special_values(real):
    info = np.finfo(real)
    sizes = [0, info.smallest_subnormal, info.tiny, 0.5, 1, 2, 3, info.max, np.inf]
    return np.array([*sizes, *(-real(size) for size in sizes), np.nan], real)


def random_bits(random, dtype, count):
    return np.frombuffer(random.bytes(count * dtype().itemsize), dtype).copy()


def every_combination(values, count):
    return [each.ravel() for each in np.meshgrid(*[values] * count)]
