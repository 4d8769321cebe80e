import numpy as np
import pytest
from scipy.linalg import blas as reference

from linear_algebra.calls import Host, Samples, op

pytestmark = pytest.mark.slow

LENGTHS = (0, 1, 7, 256, 4097, 20001)


def test_updates(blas, s, trials):
    for name in trials():
        n = s.pick(*LENGTHS)
        (x, incx), (y, incy), alpha = s.vector(n), s.vector(n), s.scalar()
        expected = alpha * x + y
        blas(name("axpy"), n, alpha, x, incx, y, incy)
        s.close(y, expected)
        expected = [y.copy(), x.copy()]
        blas(name("swap"), n, x, incx, y, incy)
        assert np.array_equal([x, y], expected)
        blas(name("copy"), n, x, incx, y, incy)
        assert np.array_equal(x, y)
        expected = alpha * x if incx > 0 else x.copy()
        blas(name("scal"), n, alpha, x, incx)
        s.close(x, expected)
        cosine, sine = s.real(0.6), s.values(1)[0]
        expected = [cosine * x + sine * y, cosine * y - sine.conj() * x]
        blas(name("rot"), n, x, incx, y, incy, cosine, sine)
        s.close([x, y], expected)
        if s.is_complex and incx > 0:
            expected, real = cosine * (cosine * x + cosine * y), "sd"[s.letter == "Z"]
            blas(name(real + "rot"), n, x, incx, y, incy, cosine, cosine)
            blas(name(real + "scal"), n, cosine, x, incx)
            s.close(x, expected)


def test_reductions(blas, s, trials):
    def result(name, type_, *arguments):
        found = np.full(1, 77, type_)
        blas(name, *arguments, blas.by_mode(found))
        return found[0]

    real = {"C": "Sc", "Z": "Dz"}.get(s.letter, s.letter)
    for name in trials():
        n, wide = s.pick(*LENGTHS), name("")[1:]
        (x, incx), (y, incy) = s.vector(n), s.vector(n)
        products = {"dotu": x, "dotc": x.conj()} if s.is_complex else {"dot": x}
        for routine, left in products.items():
            s.close(result(name(routine), s.type, n, x, incx, y, incy), op(0, left) @ y)
        x[n // 2 :] = x[: n - n // 2]  # The first of equals must win.
        counted = x if incx > 0 else x[:0]
        sizes = abs(counted.real) + abs(counted.imag)
        s.close(result(f"{real}asum{wide}", s.real, n, x, incx), sizes.sum(dtype=float))
        s.close(result(f"{real}nrm2{wide}", s.real, n, x, incx), np.linalg.norm(op(0, counted)))
        for routine, place in (("amax", np.argmax), ("amin", np.argmin)):
            index = np.int64 if wide else np.int32
            found = result(f"I{s.letter.lower()}{routine}{wide}", index, n, x, incx)
            assert found == (place(sizes) + 1 if sizes.size else 0)


@pytest.mark.parametrize("letter", "SD")
def test_a_norm_neither_overflows_nor_underflows(blas, letter):
    limits = np.finfo(Samples(letter).type)
    for scale in (limits.max / 8, limits.tiny, 1, np.nan, np.inf):
        x, found = np.array([3 * scale, 0, -4 * scale], limits.dtype), np.zeros(1, limits.dtype)
        blas(letter + "nrm2", 3, x, 1, Host(found))
        np.testing.assert_allclose(found[0], 5 * scale, 4 * limits.eps)


def test_making_rotations(blas, s):
    for is_device_mode in (False, True):
        blas.use_device_pointers(is_device_mode)
        a, b, sine, cosine = s.values(1), s.values(1), s.values(1), np.zeros(1, s.real)
        x, y = a[0], b[0]
        blas(s.letter + "rotg", *map(blas.by_mode, (a, b, cosine, sine)))
        s.close([cosine * x + sine * y, cosine * y - sine.conj() * x], [a, [0]])
        if not s.is_complex:
            inputs, found = abs(s.values(4)), np.zeros(5, s.type)
            expected = getattr(reference, s.letter.lower() + "rotmg")(*inputs)
            blas(
                s.letter + "rotmg",
                *(blas.by_mode(np.array([v])) for v in inputs),
                blas.by_mode(found),
            )
            s.close(found, expected)


@pytest.mark.parametrize("letter", "SD")
@pytest.mark.parametrize("flag", [-2, -1, 0, 1])
def test_modified_rotation(blas, letter, flag):
    s = Samples(letter)
    blas.use_device_pointers(flag % 2 == 0)
    (x, incx), (y, incy), param = s.vector(9), s.vector(9), s.values(5)
    param[0] = flag
    expected = getattr(reference, letter.lower() + "rotm")(x.copy(), y.copy(), param)
    blas(letter + "rotm", 9, x, incx, y, incy, blas.by_mode(param))
    s.close([x, y], expected)


def test_halves_are_summed_as_floats(blas):
    s, half, single = Samples("H"), 2, 0
    (x, incx), (y, incy), found = s.vector(5000, [2]), s.vector(5000), np.zeros(1, np.float16)
    blas.DotEx(5000, x, half, incx, y, half, incy, Host(found), half, single)
    s.close(found[0], op(0, x) @ y)
    blas.Nrm2Ex(5000, x, half, incx, Host(found), half, single)
    s.close(found[0], np.linalg.norm(op(0, x)))
    expected = (3 * op(0, x) + y) / 2
    blas.AxpyEx(5000, np.float32(3), single, x, half, incx, y, half, incy, single)
    blas.ScalEx(5000, np.float32(0.5), single, y, half, abs(incy), single)
    s.close(y, expected)
