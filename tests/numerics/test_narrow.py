"""half, bfloat16 and fp8, against exact arithmetic."""

import math
from fractions import Fraction

import numpy as np
import pytest

from numerics.evaluate import Case, assert_identical, evaluate
from numerics.formats import (
    BFLOAT,
    E4M3,
    E5M2,
    HALF,
    MODES,
    TO_WHOLE,
    every_combination,
    random_bits,
)

pytestmark = pytest.mark.slow

COUNT, GPU_NAN = 512, 0x7FFF
HEAD = "#include <cuda_fp8.h>\n"
INTEGERS = {"short": np.int16, "ushort": np.uint16, "int": np.int32, "uint": np.uint32}
INTEGERS |= {"ll": np.int64, "ull": np.uint64}


class Half:
    word, type, format = "half", "__half", HALF

    def decode(self, bits):
        return bits.view(np.float16).astype(float)

    def encode(self, values):
        return np.where(np.isnan(values), GPU_NAN, np.float16(values).view(np.uint16))


class Bfloat:
    word, type, format = "bfloat16", "__nv_bfloat16", BFLOAT

    def decode(self, bits):
        return (bits.astype(np.uint32) << 16).view(np.float32).astype(float)

    def encode(self, values):
        return np.where(np.isnan(values), GPU_NAN, np.float32(values).view(np.uint32) >> 16)


def bits_of(kind, values, mode="rn"):
    return kind.encode([kind.format.round(value, mode) for value in values]).astype(np.uint16)


def operands(kind):
    random = np.random.default_rng(0)
    special = every_combination(kind.encode([0, -0.0, 1, -3, np.inf, -np.inf, np.nan]), 3)
    near = [bits_of(kind, random.uniform(-2, 2, COUNT).tolist()) for _ in range(3)]
    wild = [random_bits(random, np.uint16, COUNT) for _ in range(3)]
    # Products that are ties, which only the tiniest addend breaks.
    ties = [kind.encode([1.5] * COUNT), wild[0] | 1, wild[1] & 0x8001]
    columns = zip(special, near, wild, ties, strict=True)
    return [np.concatenate(parts).astype(np.uint16) for parts in columns]


def fused(x, y, z):
    rough = x * y + z
    return Fraction(x) * Fraction(y) + Fraction(z) if math.isfinite(rough) and rough else rough


def arithmetic_cases(kind, on_host):
    arguments = operands(kind)
    x, y, z = map(kind.decode, arguments)
    tie = np.where(np.signbit(x), y, x)
    expected = {
        "x + y": x + y,
        "x - y": x - y,
        "x * y": x * y,
        "x / y": x / y,
        "-x": -x,
        "++x": x + 1,
        "__habs(x)": abs(x),
        "__hadd_sat(x, y)": np.where(x + y > 0, np.minimum(x + y, 1), 0),
        "__hmax(x, y)": np.where(x == y, tie, np.fmax(x, y)),
        "__hmax_nan(x, y)": np.where(x == y, tie, np.maximum(x, y)),
        "T((x < y) + 2 * (x != y) + 4 * __hgeu(x, y))": (x < y) + 2.0 * (x != y) + 4 * ~(x < y),
        "(Pair(z, x) * Pair(z, y)).y": x * y,
        "__lowhigh2highlow(Pair(z, x) - Pair(x, y)).x": x - y,
        "__hadd(__hmul_rn(x, y), z)": kind.decode(bits_of(kind, (x * y).tolist())) + z,
    }
    if not on_host:
        exact = list(map(fused, x.tolist(), y.tolist(), z.tolist()))
        expected |= {"__hfma(x, y, z)": exact, "hsqrt(x)": np.sqrt(x), "hfloor(x)": np.floor(x)}
        expected["__hfma2(Pair(y, x), Pair(z, y), Pair(x, z)).y"] = exact
        expected["x * y + z"] = (
            exact if kind.format is HALF else expected["__hadd(__hmul_rn(x, y), z)"]
        )
    for text, values in expected.items():
        case = Case(text.replace("Pair", f"{kind.type}2"), arguments, np.uint16, kind.type)
        yield case, bits_of(kind, list(values))


def around_ties(kind, real):
    """Numbers of the format, the ties between them, and the closest wider numbers to each."""
    low = np.concatenate([operands(kind)[0][::8], kind.encode([kind.format.largest])])
    low = low.astype(np.uint16)
    exact, step = kind.decode(low), kind.decode(low) - kind.decode(low - np.uint16(1))
    points = np.concatenate([exact, exact + step / 2, exact - step / 2]).astype(real)
    return np.concatenate([points, np.nextafter(points, np.inf), np.nextafter(points, -np.inf)])


def to_integer(x, integer, mode):
    info = np.iinfo(integer)
    if math.isnan(x):
        return (info.min or 1 << 63) if info.bits == 64 else 0
    return max(info.min, min(info.max, TO_WHOLE[mode](x) if math.isfinite(x) else x))


def conversion_cases(kind):
    floats, doubles = around_ties(kind, np.float32), around_ties(kind, np.float64)
    narrow, random = operands(kind)[0][::4], np.random.default_rng(0)
    yield Case(f"{kind.type}(x)", [doubles], np.uint16), bits_of(kind, doubles.tolist())
    for mode in MODES:
        case = Case(f"__float2{kind.word}_{mode}(x)", [floats], np.uint16)
        yield case, bits_of(kind, floats.tolist(), mode)
        for word, integer in INTEGERS.items():
            case = Case(f"__{kind.word}2{word}_{mode}(x)", [narrow], integer, kind.type)
            yield case, [to_integer(x, integer, mode) for x in kind.decode(narrow).tolist()]
            info = np.iinfo(integer)
            whole = random_bits(random, integer, 128)
            whole[:32] >>= np.arange(32, dtype=integer) % info.bits
            whole[32:96] = (whole[32:96] >> info.bits - 9 << info.bits - 9) + (whole[32:96] & 1)
            whole[-2:] = info.min, info.max
            case = Case(f"__{word}2{kind.word}_{mode}(x)", [whole], np.uint16)
            yield case, bits_of(kind, whole.tolist(), mode)


def fp8_cases():
    values = np.arange(0, 1 << 16, 64, dtype=np.uint16).view(np.float16).astype(np.float32)
    values = np.concatenate([values, np.nextafter(values, np.inf), np.nextafter(values, -np.inf)])
    values = values[~np.isnan(values)]
    for name, form, overflow in (("e4m3", E4M3, math.nan), ("e5m2", E5M2, math.inf)):
        nearest = np.array([form.round(x) for x in values.tolist()], np.float32)
        saturated = np.clip(nearest, -form.largest, form.largest)
        yield Case(f"float(__nv_fp8_{name}(x))", [values], np.float32), saturated
        text = f"float4(__nv_fp8x4_{name}(make_double4(1, 2, x, 3))).z"
        yield Case(text, [values], np.float32), saturated
        which = f"__NV_{name.upper()}"
        text = f"__nv_cvt_fp8_to_halfraw(__nv_cvt_float_to_fp8(x, __NV_NOSAT, {which}), {which})"
        unsaturated = np.where(np.isinf(nearest), np.copysign(overflow, nearest), nearest)
        yield Case(text, [values], np.uint16), Half().encode(unsaturated)


@pytest.mark.parametrize("device", ["cpu", "cpu-threads", "host"])
def test_results_are_correctly_rounded(device):
    with np.errstate(all="ignore"):
        pairs = list(fp8_cases())
        for kind in (Half(), Bfloat()):
            pairs += [*arithmetic_cases(kind, device == "host"), *conversion_cases(kind)]
    results = evaluate({index: case for index, (case, _) in enumerate(pairs)}, device, head=HEAD)
    for index, (case, expected) in enumerate(pairs):
        assert_identical(case, results[index], expected)
