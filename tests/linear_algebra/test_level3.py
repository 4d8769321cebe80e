import numpy as np
import pytest
from scipy import linalg

from linear_algebra.calls import DATA_TYPES, LEFT, C, Host, N, Samples, T, half, mirrored, op

pytestmark = pytest.mark.slow

HALF, BFLOAT, SINGLE, BYTE, INTEGER = 2, 14, 0, 3, 10
IN_SINGLE, IN_DOUBLE, IN_INTEGERS, ANY_ALGORITHM = 68, 70, 72, -1


@pytest.mark.parametrize("s", [*"SDCZH"], indirect=True)
def test_gemm_in_every_form(blas, s, trials):
    for name in trials(32):
        (m, n, k), ta, tb = s.sizes(3), s.pick(N, T, C), s.pick(N, T, C)
        form, is_ex = s.pick("", "Batched", "StridedBatched"), s.pick(False, True)
        count, alpha, beta = 3 if form else 1, s.scalar(), s.scalar()
        a, b, c = s.batch(count, m, k, ta), s.batch(count, k, n, tb), s.batch(count, m, n)
        expected = [
            alpha * op(ta, x) @ op(tb, y) + beta * op(N, z)
            for x, y, z in zip(a[0], b[0], c[0], strict=True)
        ]
        for members, weight in ((a[0], alpha), (c[0], beta)):
            for member in members if weight == 0 else []:
                member[...] = np.nan

        def spelled(members, leading, stride, form=form, is_ex=is_ex):
            types = [DATA_TYPES.get(s.letter, HALF)] * is_ex
            strides = [stride] * (form == "StridedBatched")
            return [members if form == "Batched" else members[0], *types, leading, *strides]

        routine, last = name("gemm" + form), [count] * bool(form)
        if is_ex:
            routine = name(f"Gemm{form}Ex")[1:]
            last += [IN_DOUBLE if s.letter in "DZ" else IN_SINGLE, ANY_ALGORITHM]
            if s.letter == "H":
                alpha, beta = np.float32(alpha), np.float32(beta)
        blas(routine, ta, tb, m, n, k, alpha, *spelled(*a), *spelled(*b), beta, *spelled(*c), *last)
        s.close(c[0], expected)


def test_gemm_of_bfloats_and_of_bytes(blas):
    random = np.random.default_rng(0)
    m, n, k = 68, 9, 1500
    a, b = (np.asfortranarray(random.integers(100, 128, size)) for size in ((k, m), (k, n)))

    def product(convert, kind, c, c_kind, compute):
        one = Host(np.ones(1, c.dtype))
        blas.GemmEx(T, N, m, n, k, one, convert(a), kind, k, convert(b), kind, k, one,
                    c, c_kind, m, compute, ANY_ALGORITHM)  # fmt: skip
        return c

    def as_bfloats(x):
        return (x.astype(np.float32).view(np.uint32) >> 16).astype(np.uint16)

    # These sums are too large for a float to hold exactly.
    found = product(np.int8, BYTE, np.ones((m, n), np.int32, "F"), INTEGER, IN_INTEGERS)
    assert np.array_equal(found, a.T @ b + 1)
    found = product(as_bfloats, BFLOAT, np.ones((m, n), np.float32, "F"), SINGLE, IN_SINGLE)
    np.testing.assert_allclose(found, a.T @ b + 1, 1e-5)


def test_grouped_gemm(blas):
    s, sizes = Samples("D"), [2, 2, 5]
    a, b, c = ([np.asfortranarray(s.values(n, n)) for n in sizes] for _ in range(3))
    expected = [2 * a[0] @ b[0], 2 * a[1] @ b[1], 3 * a[2].T @ b[2] + c[2]]
    n, alpha, beta = Host(np.int32([2, 5])), Host(np.array([2.0, 3])), Host(np.array([0.0, 1]))
    blas.DgemmGroupedBatched(Host(np.int32([N, T])), Host(np.int32([N, N])), n, n, n, alpha,
                             a, n, b, n, beta, c, n, 2, Host(np.int32([2, 1])))  # fmt: skip
    for found, wanted in zip(c, expected, strict=True):
        s.close(found, wanted)


def test_symmetric_products(blas, s, trials):
    for name in trials():
        (m, n), side, fill, alpha, beta = (
            s.sizes(2),
            s.pick(0, 1),
            s.pick(0, 1),
            s.scalar(),
            s.scalar(),
        )
        routine, order = (
            s.pick("symm", "hemm" if s.is_complex else "symm"),
            m if side == LEFT else n,
        )
        (a, lda), (b, ldb), (c, ldc) = s.matrix(order, order), s.matrix(m, n), s.matrix(m, n)
        whole = mirrored(fill, a, routine == "hemm")
        expected = alpha * (whole @ b if side == LEFT else b @ whole) + beta * c
        blas(name(routine), side, fill, m, n, alpha, a, lda, b, ldb, beta, c, ldc)
        s.close(c, expected)


def test_symmetric_updates(blas, s, trials):
    for name in trials(40):
        (n, k), fill, alpha, beta = s.sizes(2), s.pick(0, 1), s.scalar(), s.scalar()
        mirror, form = s.pick(T, C) if s.is_complex else T, s.pick("k", "2k", "kx")
        trans = s.pick(N, mirror)
        (a, lda), (b, ldb) = s.matrix(n, k, trans), s.matrix(n, k, trans)
        c, ldc = s.stored(s.positive(n))
        if mirror == C:
            alpha, beta = alpha.real if form == "k" else alpha, beta.real
        change = alpha * op(trans, a) @ op(mirror, op(trans, a if form == "k" else b))
        change = change + op(mirror, change) if form == "2k" else change
        expected = half(fill, mirrored(fill, change + beta * c, mirror == C)) + half(1 - fill, c, 1)
        second = () if form == "k" else (b, ldb)
        routine = name(("her" if mirror == C else "syr") + form)
        blas(routine, fill, trans, n, k, alpha, a, lda, *second, beta, c, ldc)
        s.close(c, expected)


def test_triangular_products_and_solutions(blas, s, trials):
    for name in trials(24):
        (m, n), side, fill, unit = s.sizes(2), s.pick(0, 1), s.pick(0, 1), s.pick(0, 1)
        order, trans, alpha = m if side == LEFT else n, s.pick(N, T, C), s.scalar()
        a, lda = s.stored(s.dominant(order) / (order + 1))
        (b, ldb), (c, ldc) = s.matrix(m, n), s.matrix(m, n)
        triangle = op(trans, half(fill, a, 1) + np.eye(order) if unit else half(fill, a))
        shared = (side, fill, trans, unit, m, n, alpha)
        blas(name("trmm"), *shared, a, lda, b, ldb, c, ldc)
        s.close(c, alpha * (triangle @ b if side == LEFT else b @ triangle))
        if s.pick(False, True):
            blas(name("trsm"), *shared, a, lda, c, ldc)
        else:
            blas(name("trsmBatched"), *shared, [a], lda, [c], ldc, 1)
        s.close(c, alpha * alpha * b)


def test_sums_and_diagonal_products(blas, s, trials):
    for name in trials():
        (m, n), ta, tb, alpha, beta = (
            s.sizes(2),
            s.pick(N, T, C),
            s.pick(N, T, C),
            s.scalar(),
            s.scalar(),
        )
        m *= s.pick(1, 3)
        (a, lda), (b, ldb), (c, ldc) = s.matrix(m, n, ta), s.matrix(m, n, tb), s.matrix(m, n)
        blas(name("geam"), ta, tb, m, n, alpha, a, lda, beta, b, ldb, c, ldc)
        s.close(c, alpha * op(ta, a) + beta * op(tb, b))
        side = s.pick(0, 1)
        x, incx = s.vector(m if side == LEFT else n)
        expected = c * (x[:, None] if side == LEFT else x)
        blas(name("dgmm"), side, m, n, c, ldc, x, incx, c, ldc)
        s.close(c, expected)


@pytest.mark.parametrize("pivoting", [True, False])
def test_batched_lu(blas, s, pivoting):
    for n in (1, 7, 32):
        (a, lda, _), (b, ldb, _) = s.batch(3, n, n, add=n + 1), s.batch(3, n, 2)
        for each in a if pivoting else []:
            each[...] = each[::-1].copy()
        a[1][:, n // 2] = 0
        (inverses, ldc, _), originals, sides = s.batch(3, n, n), np.array(a), np.array(b)
        pivots, infos = np.zeros(3 * n, np.int32) if pivoting else None, np.full(3, 9, np.int32)
        blas(s.letter + "matinvBatched", n, a, lda, inverses, ldc, infos, 3)
        s.close(inverses[::2], np.linalg.inv(originals[::2]))
        inverses[0][...] = 0
        blas(s.letter + "getrfBatched", n, a, lda, pivots, infos, 3)
        assert list(infos) == [0, n // 2 + 1, 0]
        blas(s.letter + "getriBatched", n, a, lda, pivots, inverses, ldc, infos, 3)
        assert list(infos) == [0, n // 2 + 1, 0]
        s.close(inverses[::2], np.linalg.inv(originals[::2]))
        blas(s.letter + "getrsBatched", C, n, 2, a, lda, pivots, b, ldb, Host(infos), 3)
        s.close([op(C, originals[i]) @ b[i] for i in (0, 2)], sides[::2])


def test_batched_qr_and_least_squares(blas, s):
    (a, lda, _), (b, ldb, _), info = s.batch(2, 9, 4), s.batch(2, 9, 3), np.ones(1, np.int32)
    originals, sides, infos = np.array(a), np.array(b), np.ones(2, np.int32)
    blas(s.letter + "gelsBatched", N, 9, 4, 3, a, lda, b, ldb, Host(info), infos, 2)
    assert [*info, *infos] == [0, 0, 0]
    s.close(
        [x[:4] for x in b], [linalg.lstsq(*pair)[0] for pair in zip(originals, sides, strict=True)]
    )
    taus = [s.values(4), s.values(4)]
    a[1][...] = originals[1]
    blas(s.letter + "geqrfBatched", 9, 4, a, lda, taus, Host(info), 2)
    (factors, tau), _ = linalg.qr(originals[1], mode="raw")
    s.close(a[1], factors)
    s.close(taus[1], tau)
