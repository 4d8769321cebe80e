"""Calls cuBLAS and cuSOLVER on NumPy arrays, which travel to the device and back."""

import ctypes
from functools import cache

import numpy as np

from anywarp import installation

TYPES = {"S": np.float32, "D": np.float64, "C": np.complex64, "Z": np.complex128}
DATA_TYPES = {"S": 0, "D": 1, "C": 4, "Z": 5}
N, T, C = 0, 1, 2
LOWER, UPPER = LEFT, RIGHT = 0, 1
_ANY_DIRECTION = 4


@cache
def _library(name):
    return ctypes.CDLL(str(installation.LIBRARIES / f"libanywarp{name}.so.1"))


def invoke(name, *arguments):
    """A C function, with arrays by their host addresses."""
    library = _library("_solver" if "solver" in name else "_blas" if "blas" in name else "")
    words = [each.ctypes.data if isinstance(each, np.ndarray) else each or 0 for each in arguments]
    words = [ctypes.c_int64(int(w)) if isinstance(w, int | np.integer) else w for w in words]
    return getattr(library, name)(*words)


def created(name, *arguments):
    made = np.zeros(1, np.int64)
    assert invoke(name, made, *arguments) == 0
    return int(made[0])


def _whole(array):
    return array if array.base is None else array.base


class Host:
    """An array that stays in host memory."""

    def __init__(self, array):
        self.array = array


class Device:
    """Device copies of arrays. A view travels with all of its base, gaps included."""

    def __init__(self):
        self._copies = {}

    def address(self, array):
        whole = _whole(array)
        if id(whole) not in self._copies:
            start = created("cudaMalloc", whole.nbytes + 1)
            assert invoke("cudaMemcpy", start, whole, whole.nbytes, _ANY_DIRECTION) == 0
            self._copies[id(whole)] = whole, start
        # BLAS names a vector with a negative step by its lowest address.
        lowest = array[::-1] if array.ndim == 1 and array.strides[0] < 0 else array
        return self._copies[id(whole)][1] + lowest.ctypes.data - whole.ctypes.data

    def bring_back(self):
        for whole, start in self._copies.values():
            assert invoke("cudaMemcpy", whole, start, whole.nbytes, _ANY_DIRECTION) == 0
            assert invoke("cudaFree", start) == 0


class Handle:
    """`handle.Sgemm(...)` must succeed. A list is an array of pointers."""

    def __init__(self, prefix):
        self.prefix, self.is_device_mode = prefix, False
        self.value = created(self._symbol("Create"))

    def _symbol(self, name):
        stem, wide = (name[:-3], "_64") if name.endswith("_64") else (name, "")
        versioned = f"{self.prefix}{stem}_v2{wide}"
        return versioned if hasattr(_library("_blas"), versioned) else self.prefix + name

    def use_device_pointers(self, wanted):
        self.is_device_mode = wanted
        self.SetPointerMode(int(wanted))

    def by_mode(self, array):
        return array if self.is_device_mode else Host(array)

    def status(self, name, *arguments, device=None):
        device = device or Device()

        def word(each):
            if isinstance(each, np.inexact):
                each = self.by_mode(np.array([each]))
            if isinstance(each, list):
                each = np.array([device.address(member) for member in each], np.int64)
            if isinstance(each, np.ndarray):
                return device.address(each)
            return each.array if isinstance(each, Host) else each

        status = invoke(self._symbol(name), self.value, *map(word, arguments))
        device.bring_back()
        return status

    def __call__(self, name, *arguments, **options):
        assert self.status(name, *arguments, **options) == 0, name

    def __getattr__(self, name):
        return lambda *arguments: self(name, *arguments)


class Samples:
    """Random operands of one type, with gaps that hold NaN and must stay so."""

    def __init__(self, letter):
        self.letter, self.type = letter, TYPES.get(letter, np.float16)
        self.real = np.finfo(self.type).dtype.type
        self.is_complex = letter in "CZ"
        self._random = np.random.default_rng(ord(letter))
        self._gaps = []

    def pick(self, *options):
        return options[self._random.integers(len(options))]

    def sizes(self, count, least=0):
        return [self.pick(least, 1, 2, 5, 17, 33, 70) for _ in range(count)]

    def values(self, *shape):
        real, imaginary = self._random.uniform(-1, 1, (2, *shape))
        return (real + 1j * imaginary if self.is_complex else real).astype(self.type)

    def scalar(self):
        return self.type(self.pick(0, 1, *self.values(4)))

    def _placed(self, values, whole, view):
        view[...] = 1
        self._gaps.append((whole, np.isnan(whole)))
        view[...] = values
        return view

    def vector(self, n, steps=(1, 1, 3, -1, -2)):
        step = self.pick(*steps)
        whole = np.full(n * abs(step) + 2, np.nan, self.type)
        view = whole[1 : 1 + n * abs(step) : abs(step)]
        return self._placed(self.values(n), whole, view[:: np.sign(step)]), step

    def stored(self, values):
        rows, columns = values.shape
        leading = max(rows, 1) + self.pick(0, 0, 3)
        whole = np.full((leading, columns + 1), np.nan, self.type, order="F")
        return self._placed(values, whole, whole[:rows, :columns]), leading

    def matrix(self, rows, columns, operation=N):
        return self.stored(self.values(*((columns, rows) if operation else (rows, columns))))

    def batch(self, count, rows, columns, operation=N, add=0):
        """The members, their leading dimension and the stride between them."""
        rows, columns = (columns, rows) if operation else (rows, columns)
        all_, leading = self.matrix(rows, columns * count)
        members = [all_[:, i * columns : (i + 1) * columns] for i in range(count)]
        for member in members:
            member += add * np.eye(rows, columns, dtype=self.type)
        return members, leading, leading * columns

    def dominant(self, n):
        return self.values(n, n) + (n + 1) * np.eye(n, dtype=self.type)

    def positive(self, n):
        values = self.dominant(n)
        return (values + values.conj().T) / 2

    def close(self, found, expected, slack=1):
        expected = np.asarray(expected)
        scale = max(np.abs(expected).max(initial=0), 1) * slack
        ulps = 2 if self.type is np.float16 else 100
        np.testing.assert_allclose(
            found, expected, 0, ulps * np.finfo(self.type).eps * scale, equal_nan=False
        )
        for whole, gaps in self._gaps:
            assert np.isnan(whole[gaps]).all()
        self._gaps.clear()


def op(operation, matrix):
    """In double precision."""
    wide = matrix.astype(np.result_type(matrix, np.float64))
    return [wide, wide.T, wide.conj().T][operation]


def half(fill, matrix, offset=0):
    return np.triu(matrix, offset) if fill == UPPER else np.tril(matrix, -offset)


def mirrored(fill, matrix, is_hermitian):
    """The whole of a matrix of which only one half counts."""
    strict, diagonal = half(fill, matrix, 1), np.diag(matrix)
    return (
        strict
        + op(C if is_hermitian else T, strict)
        + np.diag(diagonal.real if is_hermitian else diagonal)
    )
