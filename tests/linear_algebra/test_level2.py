import numpy as np
import pytest

from linear_algebra.calls import LOWER, UPPER, C, N, T, half, mirrored, op

pytestmark = pytest.mark.slow


def banded(s, matrix, below, above):
    """Zeroes what is outside the band, and returns the band's storage."""
    matrix[...] = np.triu(np.tril(matrix, above), -below)
    band = np.zeros((below + above + 1, matrix.shape[1]), s.type)
    for i, j in zip(*matrix.nonzero(), strict=True):
        band[above + i - j, j] = matrix[i, j]
    return s.stored(band)


def packed(fill, matrix):
    return matrix.T[half(fill, np.ones(matrix.shape, bool)).T]


def half_banded(s, fill, matrix, k):
    return banded(s, matrix, *((0, k) if fill == UPPER else (k, 0)))


def test_general_products(blas, s, trials):
    for name in trials(24):
        (m, n), trans, alpha, beta = s.sizes(2), s.pick(N, T, C), s.scalar(), s.scalar()
        (a, lda), below, above = s.matrix(m, n), s.pick(0, 1, 4), s.pick(0, 2)
        band = banded(s, a, below, above) if s.pick(False, False, True) else None
        (y, incy), (x, incx) = map(s.vector, op(trans, a).shape)
        expected = alpha * op(trans, a) @ x + beta * y if m and n else y.copy()
        if beta == 0 and m and n:
            y[:] = np.nan
        if band:
            blas(name("gbmv"), trans, m, n, below, above, alpha, *band, x, incx, beta, y, incy)
        else:
            blas(name("gemv"), trans, m, n, alpha, a, lda, x, incx, beta, y, incy)
        s.close(y, expected)


def test_batched_products(blas, s, trials):
    for name in trials(8):
        (m, n), trans, alpha, beta = s.sizes(2, 1), s.pick(N, T, C), s.scalar(), s.scalar()
        a, lda, stride = s.batch(3, m, n)
        rows, columns = op(trans, a[0]).shape
        (x, incx, x_stride), (y, incy, y_stride) = s.batch(3, 1, columns), s.batch(3, 1, rows)
        expected = [alpha * op(trans, a[i]) @ x[i][0] + beta * y[i][0] for i in range(3)]
        if s.pick(False, True):
            blas(name("gemvBatched"), trans, m, n, alpha, a, lda, x, incx, beta, y, incy, 3)
        else:
            blas(name("gemvStridedBatched"), trans, m, n, alpha, a[0], lda, stride,
                 x[0], incx, x_stride, beta, y[0], incy, y_stride, 3)  # fmt: skip
        s.close([each[0] for each in y], expected)


def test_symmetric_products(blas, s, trials):
    for name in trials(24):
        (n,), fill, alpha, beta = s.sizes(1), s.pick(LOWER, UPPER), s.scalar(), s.scalar()
        (a, lda), (x, incx), (y, incy) = s.matrix(n, n), s.vector(n), s.vector(n)
        routine = s.pick(
            *(("symv", "hemv", "hbmv", "hpmv") if s.is_complex else ("symv", "sbmv", "spmv"))
        )
        if routine[1] == "b":
            operands = (2, alpha, *half_banded(s, fill, a, 2))
        else:
            operands = (alpha, packed(fill, a)) if routine[1] == "p" else (alpha, a, lda)
        expected = alpha * mirrored(fill, a, routine[0] == "h") @ x + beta * y
        blas(name(routine), fill, n, *operands, x, incx, beta, y, incy)
        s.close(y, expected)


def test_triangular_products_and_solutions(blas, s, trials):
    for name in trials(24):
        (n,), fill, trans, unit = s.sizes(1), s.pick(0, 1), s.pick(N, T, C), s.pick(0, 1)
        (a, lda), (x, incx), form = s.stored(s.dominant(n) / (n + 1)), s.vector(n), s.pick(*"rbp")
        if form == "b":
            operands = (3, *half_banded(s, fill, a, 3))
        else:
            operands = (packed(fill, a),) if form == "p" else (a, lda)
        triangle, original = half(fill, a, 1) + np.eye(n) if unit else half(fill, a), x.copy()
        blas(name(f"t{form}mv"), fill, trans, unit, n, *operands, x, incx)
        s.close(x, op(trans, triangle) @ original)
        blas(name(f"t{form}sv"), fill, trans, unit, n, *operands, x, incx)
        s.close(x, original)


def test_general_updates(blas, s, trials):
    for name in trials():
        (m, n), alpha = s.sizes(2), s.scalar()
        (a, lda), (x, incx), (y, incy) = s.matrix(m, n), s.vector(m), s.vector(n)
        routine = s.pick("geru", "gerc") if s.is_complex else "ger"
        expected = a + alpha * np.outer(x, y.conj() if routine == "gerc" else y)
        blas(name(routine), m, n, alpha, x, incx, y, incy, a, lda)
        s.close(a, expected)


def test_symmetric_updates(blas, s, trials):
    for name in trials(32):
        (n,), fill, alpha = s.sizes(1), s.pick(LOWER, UPPER), s.scalar()
        routine = s.pick("syr", *(("her", "hpr") if s.is_complex else ("spr",))) + s.pick("", "2")
        (a, lda), (x, incx), (y, incy) = s.stored(s.positive(n)), s.vector(n), s.vector(n)
        mirror = C if routine[0] == "h" else T
        if routine.endswith("2"):
            change = alpha * x[:, None] @ op(mirror, y[:, None])
            change, vectors = change + op(mirror, change), (x, incx, y, incy)
        else:
            alpha = alpha.real if mirror == C else alpha
            change, vectors = alpha * x[:, None] @ op(mirror, x[:, None]), (x, incx)
        expected, storage = a + half(fill, change), packed(fill, a)
        if routine[1] == "p":
            blas(name(routine), fill, n, alpha, *vectors, storage)
            s.close(storage, packed(fill, expected))
        else:
            blas(name(routine), fill, n, alpha, *vectors, a, lda)
            s.close(a, expected)


def test_packing(blas, s):
    for fill in (LOWER, UPPER):
        (a, lda), (b, ldb), storage = s.matrix(6, 6), s.matrix(6, 6), s.values(21)
        blas(s.letter + "trttp", fill, 6, a, lda, storage)
        assert np.array_equal(storage, packed(fill, a))
        expected = half(fill, a) + half(1 - fill, b, 1)
        blas(s.letter + "tpttr", fill, 6, storage, b, ldb)
        s.close(b, expected)
