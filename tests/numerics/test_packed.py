"""The packed SIMD and DPX intrinsics, against NumPy on each lane."""

import operator

import numpy as np
import pytest

from numerics.evaluate import Case, assert_identical, evaluate
from numerics.formats import random_bits

COUNT = 512
ORDERS = {name: getattr(operator, name) for name in ("gt", "ge", "lt", "le")}


def words():
    random = np.random.default_rng(0)
    extremes = np.array([0, 1, 0x7F, 0x80, 0xFF], np.uint8)
    return [
        np.concatenate(
            [
                random_bits(random, np.uint32, COUNT),
                random.choice(extremes, 4 * COUNT).view(np.uint32),
            ]
        )
        for _ in range(3)
    ]


def lane_results(arguments, lane):
    """Each intrinsic on lanes of this type, and what every lane of its result holds."""
    x, y, z = (each.view(lane).astype(np.int64) for each in arguments)
    info = np.iinfo(lane)
    n, sign = 32 // info.bits, "s" if info.min else "u"

    def saturate(values):
        return np.clip(values, info.min, info.max)

    if n > 1:
        tests = {f"{name}{sign}": test for name, test in ORDERS.items()}
        for name, test in (tests | {"eq": operator.eq, "ne": operator.ne}).items():
            yield f"__vset{name}{n}(x, y)", test(x, y)
            yield f"__vcmp{name}{n}(x, y)", -1 * test(x, y)
        yield f"__vadd{n}(x, y)", x + y
        yield f"__vsub{n}(x, y)", x - y
        yield f"__vadd{sign}s{n}(x, y)", saturate(x + y)
        yield f"__vsub{sign}s{n}(x, y)", saturate(x - y)
        yield f"__vmax{sign}{n}(x, y)", np.maximum(x, y)
        yield f"__vmin{sign}{n}(x, y)", np.minimum(x, y)
        yield f"__vabsdiff{sign}{n}(x, y)", abs(x - y)
        yield f"__vavg{sign}{n}(x, y)", np.sign(x + y) * ((abs(x + y) + 1) // 2)
        sums = abs(x - y).reshape(-1, n).sum(axis=1)
        yield f"__vsad{sign}{n}(x, y)", sums.astype(np.uint32).view(lane)
        if sign == "s":
            for name, values in (("abs", abs(x)), ("neg", -x)):
                yield f"__v{name}{n}(x)", values
                yield f"__v{name}ss{n}(x)", saturate(values)
        else:
            yield f"__vhaddu{n}(x, y)", (x + y) // 2
    if n < 4:
        kind = sign + ("32" if n == 1 else "16x2")
        for name, pick in (("max", np.maximum), ("min", np.minimum)):
            ternary = {f"{name}3": pick(pick(x, y), z), f"add{name}": pick((x + y).astype(lane), z)}
            for stem, values in ternary.items():
                yield f"__vi{stem}_{kind}(x, y, z)", values
                if sign == "s":
                    yield f"__vi{stem}_{kind}_relu(x, y, z)", np.maximum(values, 0)


@pytest.mark.slow
def test_every_lane_is_right(engine):
    arguments = words()
    expected = {
        text: values.astype(lane).view(np.uint32)
        for lane in (np.int8, np.uint8, np.int16, np.uint16, np.int32, np.uint32)
        for text, values in lane_results(arguments, lane)
    }
    cases = {text: Case(text, arguments, np.uint32) for text in expected}
    for text, got in evaluate(cases, engine).items():
        assert_identical(cases[text], got, expected[text])
