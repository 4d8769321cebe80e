"""The libraries through ctypes, with NumPy arrays in device memory."""

import ctypes

import numpy as np

from anywarp import installation

runtime = ctypes.CDLL(str(installation.RUNTIME))


def as_argument(value):
    """Integers go as 64 bits, which also serves for narrower parameters."""
    if isinstance(value, np.ndarray):
        return ctypes.c_void_p(value.ctypes.data)
    if isinstance(value, float):
        return ctypes.c_double(value)
    return ctypes.c_int64(value) if isinstance(value, int | np.integer) else value


class Library:
    """Its attributes are the functions, which must give the status `expect` unless that is None."""

    def __init__(self, name):
        self._prefix = f"cu{name}"
        self._library = ctypes.CDLL(str(installation.LIBRARIES / f"libanywarp_{name}.so.1"))

    def __getattr__(self, name):
        def call(*arguments, expect=0):
            status = getattr(self._library, self._prefix + name)(*map(as_argument, arguments))
            assert expect in (status, None), f"{self._prefix}{name}{arguments} gave {status}"

        return call

    def new(self, function, *arguments):
        """The handle that a function writes through its first parameter."""
        handle = np.zeros(1, np.int64)
        getattr(self, function)(handle, *arguments)
        return int(handle[0])


class OnDevice:
    def __init__(self, array):
        self._like = np.ascontiguousarray(array)
        self._as_parameter_ = ctypes.c_void_p()
        size = ctypes.c_size_t(self._like.nbytes)
        assert runtime.cudaMalloc(ctypes.byref(self._as_parameter_), size) == 0
        assert runtime.cudaMemcpy(self, as_argument(self._like), size, 1) == 0

    def get(self):
        result = np.empty_like(self._like)
        assert runtime.cudaMemcpy(as_argument(result), self, ctypes.c_size_t(result.nbytes), 2) == 0
        return result


def random_numbers(rng, shape, dtype):
    values = rng.uniform(-1, 1, shape)
    if np.dtype(dtype).kind == "c":
        values = values + 1j * rng.uniform(-1, 1, shape)
    return values.astype(dtype)


def assert_close(actual, expected, case):
    """Within some rounding errors of the largest element."""
    bound = 30 * np.finfo(actual.dtype).eps * max(np.abs(expected).max(initial=0), 1)
    assert actual.shape == expected.shape, case
    assert np.abs(actual - expected).max(initial=0) <= bound, case


def captured(work):
    """Captures what `work(stream)` does, and returns a function that replays it."""
    stream, graph, ready = (ctypes.c_void_p() for _ in range(3))
    assert runtime.cudaStreamCreate(ctypes.byref(stream)) == 0
    assert runtime.cudaStreamBeginCapture(stream, 0) == 0
    work(stream)
    assert runtime.cudaStreamEndCapture(stream, ctypes.byref(graph)) == 0
    assert runtime.cudaGraphInstantiate(ctypes.byref(ready), graph, ctypes.c_uint64(0)) == 0

    def replay():
        assert runtime.cudaGraphLaunch(ready, stream) == runtime.cudaStreamSynchronize(stream) == 0

    return replay
