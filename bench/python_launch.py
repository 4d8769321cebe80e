"""What a cached launch costs from Python, beside NumPy doing the same tiny sum."""

from __future__ import annotations

from timeit import timeit

_SOURCE = """__global__ void saxpy(float a, const float* x, float* y, int n) {
  if (threadIdx.x < n) y[threadIdx.x] += a * x[threadIdx.x];
}"""
_CALLS, _ROUNDS = 1000, 30


def report() -> None:
    import numpy as np

    import anywarp

    x, y = np.ones(32, np.float32), np.zeros(32, np.float32)
    with anywarp.Device("cpu"):
        module = anywarp.compile(_SOURCE)
        calls = (lambda: module["saxpy"][1, 32](2.0, x, y, 32), lambda: np.add(y, 2 * x, out=y))
        rounds = [[timeit(call, number=_CALLS) for call in calls] for _ in range(_ROUNDS)]
    ours, numpy = (min(times) / _CALLS * 1e6 for times in zip(*rounds, strict=True))
    print(f"launch from Python: {ours:.1f} us, {ours / numpy:.1f} times NumPy's {numpy:.1f} us")
