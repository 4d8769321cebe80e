import ctypes

import numpy as np
import pytest
from scipy import linalg

from linear_algebra.calls import DATA_TYPES, LEFT, LOWER, C, Host, N, T, created, half, invoke, op

pytestmark = pytest.mark.slow

ORDERS = (1, 2, 7, 40)
WORK, X_WORK, VECTORS, INVALID_VALUE = (None, 1), (None, 0, None, 0), 1, 3


def info_of(solver, name, *arguments, after=(), count=1, status=0):
    info = np.full(count, 99, np.int32)
    assert solver.status(name, *arguments, info, *after) == status
    return info[0] if count == 1 else list(info)


def succeeds(solver, name, *arguments, **options):
    assert not np.any(info_of(solver, name, *arguments, **options))


def spelled(s, real, complex_):
    return s.letter + (complex_ if s.is_complex else real)


@pytest.mark.parametrize("is_wide", [False, True])
def test_cholesky(solver, s, is_wide):
    for n in ORDERS:
        whole, fill, kind = s.positive(n), s.pick(0, 1), DATA_TYPES[s.letter]
        (a, lda), (b, ldb) = s.stored(half(fill, whole)), s.matrix(n, 3)
        expected = linalg.solve(op(N, whole), b)
        if is_wide:
            succeeds(solver, "Xpotrf", None, fill, n, kind, a, lda, kind, *X_WORK)
            succeeds(solver, "Xpotrs", None, fill, n, 3, kind, a, lda, kind, b, ldb)
        else:
            succeeds(solver, s.letter + "potrf", fill, n, a, lda, *WORK)
            succeeds(solver, s.letter + "potrs", fill, n, 3, a, lda, b, ldb)
        s.close(a, linalg.cholesky(whole, lower=fill == LOWER))
        s.close(b, expected)
        if is_wide:
            expected = linalg.inv(a)
            succeeds(solver, "Xtrtri", fill, 0, n, kind, a, lda, *X_WORK)
        else:
            expected = half(fill, linalg.inv(whole))
            succeeds(solver, s.letter + "potri", fill, n, a, lda, *WORK)
        s.close(a, expected)


def test_batched_cholesky_reports_each_failure(solver, s):
    wholes, (a, lda, _), (b, ldb, _) = (
        [s.positive(5) for _ in range(2)],
        s.batch(2, 5, 5),
        s.batch(2, 5, 1),
    )
    wholes[1][3, 3] = -1
    a[0][...], a[1][...] = wholes
    expected = linalg.solve(wholes[0], b[0])
    assert info_of(solver, s.letter + "potrfBatched", LOWER, 5, a, lda, after=[2], count=2) == [
        0,
        4,
    ]
    succeeds(solver, s.letter + "potrsBatched", LOWER, 5, 1, a, lda, b, ldb, after=[1])
    s.close(b[0], expected)


@pytest.mark.parametrize("pivot_type", [np.int32, np.int64, None])
def test_lu(solver, s, pivot_type):
    for m, n in [(5, 3), (3, 8), *((n, n) for n in ORDERS)]:
        whole, trans, kind = s.dominant(max(m, n))[:m, :n], s.pick(N, T, C), DATA_TYPES[s.letter]
        whole = whole[::-1] if pivot_type else whole
        (a, lda), (b, ldb) = s.stored(whole), s.matrix(n, 2)
        pivots, sides = np.zeros(min(m, n), pivot_type) if pivot_type else None, b.copy()
        if pivot_type is np.int64:
            succeeds(solver, "Xgetrf", None, m, n, kind, a, lda, pivots, kind, *X_WORK)
            solving = ("Xgetrs", None, trans, n, 2, kind, a, lda, pivots, kind, b, ldb)
        else:
            succeeds(solver, s.letter + "getrf", m, n, a, lda, None, pivots)
            solving = (s.letter + "getrs", trans, n, 2, a, lda, pivots, b, ldb)
        factors, rows = linalg.lu_factor(whole)
        s.close(a, factors)
        assert pivots is None or np.array_equal(pivots, rows + 1)
        if m == n:
            succeeds(solver, *solving)
            s.close(op(trans, whole) @ b, sides)


def test_whole_systems(solver, s):
    (a, lda), (b, ldb), (x, ldx) = s.stored(s.dominant(9)), s.matrix(9, 2), s.matrix(9, 2)
    last, pivots = (x, ldx, None, 0, Host(np.zeros(1, np.int32))), np.zeros(9, np.int32)
    succeeds(solver, s.letter * 2 + "gesv", 9, 2, a, lda, pivots, b, ldb, *last)
    s.close(a @ x, b)
    succeeds(solver, s.letter * 2 + "gels", 9, 4, 2, a, lda, b, ldb, *last)
    s.close(x[:4], linalg.lstsq(a[:, :4], b)[0])
    factors, rows, _ = linalg.get_lapack_funcs("sytrf", [a])(a, lower=True)
    succeeds(solver, s.letter + "sytrf", LOWER, 9, a, lda, pivots, *WORK)
    s.close(a, factors)
    assert np.array_equal(pivots, rows)


def test_qr(solver, s):
    for m, n in [(1, 1), (9, 4), (40, 40), (70, 35)]:
        (a, lda), tau, kind = s.matrix(m, n), s.values(n), DATA_TYPES[s.letter]
        q, r = linalg.qr(op(N, a))
        if s.pick(False, True):
            succeeds(solver, "Xgeqrf", None, m, n, kind, a, lda, kind, tau, kind, *X_WORK)
        else:
            succeeds(solver, s.letter + "geqrf", m, n, a, lda, tau, *WORK)
        s.close(np.triu(a), r, 20)
        side, trans = s.pick(0, 1), s.pick(N, C if s.is_complex else T)
        c, ldc = s.matrix(m, 3) if side == LEFT else s.matrix(3, m)
        expected = op(trans, q) @ c if side == LEFT else c @ op(trans, q)
        succeeds(
            solver,
            spelled(s, "ormqr", "unmqr"),
            side,
            trans,
            *c.shape,
            n,
            a,
            lda,
            tau,
            c,
            ldc,
            *WORK,
        )
        s.close(c, expected, 20)
        succeeds(solver, spelled(s, "orgqr", "ungqr"), m, n, n, a, lda, tau, *WORK)
        s.close(a, q[:, :n], 20)


@pytest.mark.parametrize("form", ["evd", "evj", "X", "gvd", "gvj"])
def test_eigenvalues(solver, s, form):
    after = [created("cusolverDnCreateSyevjInfo")] * form.endswith("j")
    for n in ORDERS:
        whole, fill, w = s.positive(n), s.pick(0, 1), np.zeros(n, s.real)
        metric = s.positive(n) / n if form[0] == "g" else np.eye(n)
        (a, lda), name = s.stored(half(fill, whole)), spelled(s, "sy", "he") + form
        if form == "X":
            kind = DATA_TYPES[s.letter]
            succeeds(
                solver, "Xsyevd", None, VECTORS, fill, n, kind, a, lda, kind % 4, w, kind, *X_WORK
            )
        elif form[0] == "g":
            succeeds(
                solver, name, 1, VECTORS, fill, n, a, lda, *s.stored(metric), w, *WORK, after=after
            )
        else:
            succeeds(solver, name, VECTORS, fill, n, a, lda, w, *WORK, after=after)
        s.close(w, linalg.eigvalsh(op(N, whole), metric))
        s.close(whole @ a, metric @ a * w)
        s.close(op(C, a) @ metric @ a, np.eye(n))


def test_some_eigenvalues_and_batches(solver, s):
    whole, w, found = s.positive(8), np.zeros(16, s.real), np.zeros(1, np.int32)
    values, number = linalg.eigvalsh(whole), np.ctypeslib.as_ctypes_type(s.real)
    bounds = [number(values[i : i + 2].mean()) for i in (1, 4)]
    for by_index_or_value in (1002, 1003):
        a, lda = s.stored(whole)
        succeeds(solver, spelled(s, "syevdx", "heevdx"), VECTORS, by_index_or_value, LOWER, 8,
                 a, lda, *bounds, 3, 5, Host(found), w, *WORK)  # fmt: skip
        assert found[0] == 3
        s.close(whole @ a[:, :3], a[:, :3] * values[2:5])
        s.close(w[:3], values[2:5])
    a, lda = s.stored(np.hstack([whole, 2 * whole]))
    after = [created("cusolverDnCreateSyevjInfo"), 2]
    succeeds(
        solver,
        spelled(s, "sy", "he") + "evjBatched",
        0,
        LOWER,
        8,
        a,
        lda,
        w,
        *WORK,
        after=after,
        count=2,
    )
    s.close(w, [*values, *2 * values])


@pytest.mark.parametrize("form", ["gesvd", "Xgesvd", "gesvdj", "gesvdjBatched"])
def test_singular_values(solver, s, form):
    params, kind = created("cusolverDnCreateGesvdjInfo"), DATA_TYPES[s.letter]
    for m, n in [(1, 1), (9, 4), (30, 30), *[(3, 7)] * ("j" in form)]:
        rank, is_thin = min(m, n), form != "gesvdjBatched" and s.pick(False, True)
        (a, lda), values = s.matrix(m, n), np.zeros(rank, s.real)
        (u, ldu), (v, ldv) = (s.matrix(size, rank if is_thin else size) for size in (m, n))
        whole, jobs = a.copy(), [ord("S" if is_thin else "A")] * 2
        arrays = (m, n, a, lda, values, u, ldu, v, ldv, *WORK)
        if form == "gesvd":
            succeeds(solver, s.letter + form, *jobs, *arrays, None)
        elif form == "Xgesvd":
            succeeds(solver, form, None, *jobs, m, n, kind, a, lda, kind % 4, values,
                     kind, u, ldu, kind, v, ldv, kind, *X_WORK)  # fmt: skip
        elif form == "gesvdj":
            succeeds(solver, s.letter + form, VECTORS, int(is_thin), *arrays, after=[params])
        else:
            succeeds(solver, s.letter + form, VECTORS, *arrays, after=[params, 1])
        s.close(values, linalg.svdvals(whole))
        s.close(u[:, :rank] * values @ op(C if "j" in form else N, v)[:rank], whole)
        s.close(op(C, u) @ u, np.eye(u.shape[1]))


def test_failures_are_told_by_info_and_print_nothing(solver, capfd):
    a, pivots, w = np.ones((3, 3), order="F"), np.zeros(3, np.int32), np.zeros(3)
    assert info_of(solver, "Dgetrf", 3, 3, a.copy(), 3, None, pivots) == 2
    assert info_of(solver, "Dgetrf", 3, 3, a.copy(), 3, None, None) == 2
    assert info_of(solver, "Dpotrf", LOWER, 3, a.copy(), 3, *WORK) == 2
    assert info_of(solver, "Dgetrs", N, 3, 1, a, 3, np.int32([1, 9, 3]), w, 3) == -6
    for position, arguments in {
        1: (7, 3, a, 3),
        2: (0, -1, a, 3),
        3: (0, 3, None, 3),
        4: (0, 3, a, 2),
    }.items():
        assert info_of(solver, "Dpotrf", *arguments, *WORK, status=INVALID_VALUE) == -position
    none = (ord("N"), ord("N"))
    assert (
        info_of(
            solver,
            "Dgesvd",
            *none,
            2,
            3,
            a,
            3,
            w,
            None,
            1,
            None,
            1,
            *WORK,
            None,
            status=INVALID_VALUE,
        )
        < 0
    )
    info_of(solver, "Dgesvd", *none, 3, 3, a * np.nan, 3, w, None, 1, None, 1, *WORK, None)
    assert np.isnan(w).all()
    assert invoke("cusolverDnSetStream", solver.value + 1, None) == 1
    ctypes.CDLL(None).fflush(None)
    assert capfd.readouterr() == ("", "")
