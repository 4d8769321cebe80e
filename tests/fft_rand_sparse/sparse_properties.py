"""cuSPARSE against NumPy and SciPy, over types, formats, index types, orders and operations."""

import itertools

import numpy as np
import scipy.linalg
import scipy.sparse
from device import Library, OnDevice, assert_close, captured, random_numbers, runtime

sparse = Library("sparse")
rng = np.random.default_rng(2)
handle = sparse.new("Create")
TYPES = {np.float32: 0, np.float64: 1, np.complex64: 4, np.complex128: 5, np.float16: 2}
FORMATS = ("csr", "csc", "coo")
NOT_INITIALIZED, INVALID_VALUE, ZERO_PIVOT, NOT_SUPPORTED = 1, 3, 9, 10
size = np.zeros(1, np.int64)


def random_matrix(shape, dtype):
    return random_numbers(rng, shape, dtype) * (rng.random(shape) < rng.choice([0, 0.1, 0.3, 0.6]))


def random_sizes(count):
    return [int(n) for n in rng.choice([1, 2, 9, 33, 70], count)]


def under(operation, matrix):
    """Each operation is its own inverse."""
    return (matrix, matrix.T, matrix.conj().T)[operation]


class Dense:
    def __init__(self, matrix):
        self.is_row_major = bool(rng.integers(2))
        lines = matrix if self.is_row_major else matrix.T
        self.length, gap = lines.shape[1], int(rng.integers(3))
        self.values = OnDevice(np.pad(lines, ((0, 0), (0, gap)), constant_values=7))
        facts = (self.length + gap, self.values, TYPES[matrix.dtype.type], 1 + self.is_row_major)
        self.handle = sparse.new("CreateDnMat", *matrix.shape, *facts)

    def get(self):
        lines = self.values.get()
        assert (lines[:, self.length :] == 7).all()
        return lines[:, : self.length] if self.is_row_major else lines[:, : self.length].T


def vector(values):
    array = OnDevice(values)
    return array, sparse.new("CreateDnVec", len(values), array, TYPES[values.dtype.type])


class Sparse:
    def __init__(self, matrix, form):
        self.form, self.shape, self.dtype = form, matrix.shape, matrix.dtype
        self.base, self.index = int(rng.integers(2)), (np.int32, np.int64)[rng.integers(2)]
        made = scipy.sparse.coo_array(matrix + np.float32(0)).asformat(form)
        indices = (made.row, made.col) if form == "coo" else (made.indptr, made.indices)
        self.arrays = [OnDevice(each.astype(self.index) + self.base) for each in indices]
        self.arrays.append(OnDevice(made.data.astype(self.dtype)))
        widths = [2 + (self.index is np.int64)] * (1 if form == "coo" else 2)
        facts = (made.nnz, *self.arrays, *widths, self.base, TYPES[self.dtype.type])
        self.handle = sparse.new(f"Create{form.title()}", *matrix.shape, *facts)

    def make_room(self):
        sparse.SpMatGetSize(self.handle, size, size.copy(), count := size.copy())
        self.arrays[1:] = [OnDevice(np.zeros(count[0], each)) for each in (self.index, self.dtype)]
        if self.form == "coo":
            self.arrays[0] = OnDevice(np.zeros(count[0], self.index))
        getattr(sparse, f"{self.form.title()}SetPointers")(self.handle, *self.arrays)

    def get(self):
        lines, places = (each.get() - self.base for each in self.arrays[:2])
        values = self.arrays[2].get()
        parts = (values, (lines, places)) if self.form == "coo" else (values, places, lines)
        made = getattr(scipy.sparse, f"{self.form}_array")(parts, self.shape)
        assert self.form == "coo" or made.has_canonical_format
        return made.toarray()


def scalars(dtype):
    """Alpha and beta, and pointers to them in a pointer mode that this sets."""
    alpha, beta = random_numbers(rng, (2, 1), dtype)
    beta *= rng.integers(2)
    mode = int(rng.integers(2))
    sparse.SetPointerMode(handle, mode)
    return alpha, beta, [OnDevice(each) if mode else each for each in (alpha, beta)]


def products(dtype, form, op_a, op_b):
    case, compute = (dtype, form, op_a, op_b), np.result_type(dtype, np.float32).type
    m, k, n = random_sizes(3)
    alpha, beta, (p, q) = scalars(compute)
    a, b = random_matrix((m, k), dtype), random_numbers(rng, (k, n), dtype)
    c = random_numbers(rng, (m, n), dtype)
    wanted = alpha * (a.astype(complex) @ b) + beta * c
    old = c if beta.any() else c * np.nan
    left, right, result = Sparse(under(op_a, a), form), Dense(under(op_b, b)), Dense(old)
    call = (handle, op_a, op_b, p, left.handle, right.handle, q, result.handle, TYPES[compute], 0)
    sparse.SpMM_bufferSize(*call, size), sparse.SpMM(*call, None)
    assert_close(result.get(), wanted, ("SpMM", *case))

    (_, x), (values, y) = vector(b[:, 0]), vector(old[:, 0])
    sparse.SpMV(handle, op_a, p, left.handle, x, q, y, TYPES[compute], 0, None)
    assert_close(values.get(), wanted[:, 0], ("SpMV", *case))

    if dtype is not np.float16:
        pattern = random_matrix((m, n), dtype)
        left, result = Dense(under(op_a, a)), Sparse(pattern, form)
        operands = (p, left.handle, right.handle, q, result.handle)
        sparse.SDDMM(handle, op_a, op_b, *operands, TYPES[dtype], 0, None)
        wanted = (alpha * (a @ b) + beta * pattern) * (pattern != 0)
        assert_close(result.get(), wanted, ("SDDMM", *case))


def solves(dtype, form, op_a, op_b):
    (m, n), (is_upper, is_unit) = random_sizes(2), rng.integers(2, size=2).astype(np.int32)
    a = (random_matrix((m, m), dtype) / m + 2 * np.eye(m)).astype(dtype)
    b, (alpha, _, (p, _)) = random_numbers(rng, (m, n), dtype), scalars(dtype)
    matrix = Sparse(a, form)
    for which, value in enumerate((is_upper, is_unit)):
        sparse.SpMatSetAttribute(matrix.handle, which, np.array([value]), 4)
    wanted = scipy.linalg.solve_triangular(a, alpha * b, op_a, not is_upper, bool(is_unit))
    right, result, state = Dense(under(op_b, b)), Dense(b * 0), sparse.new("SpSM_createDescr")
    call = (handle, op_a, op_b, p, matrix.handle, right.handle, result.handle, TYPES[dtype], 0)
    sparse.SpSM_analysis(*call, state, None), sparse.SpSM_solve(*call, state)
    assert_close(result.get(), wanted, ("SpSM", dtype, form, op_a, op_b))
    (values, x), state = vector(b[:, 0]), sparse.new("SpSV_createDescr")
    call = (handle, op_a, p, matrix.handle, x, x, TYPES[dtype], 0, state)
    sparse.SpSV_solve(*call, expect=INVALID_VALUE)
    sparse.SpSV_analysis(*call, None), sparse.SpSV_solve(*call)
    assert_close(values.get(), wanted[:, 0], ("SpSV", dtype, form, op_a))


def conversions(dtype, form):
    a = random_matrix(random_sizes(2), dtype)
    dense, back = Dense(a + 1), Sparse(a * 0, form)
    sparse.SparseToDense(handle, Sparse(a, form).handle, dense.handle, 0, None)
    assert (dense.get() == a).all()
    sparse.DenseToSparse_analysis(handle, dense.handle, back.handle, 0, None)
    back.make_room()
    sparse.DenseToSparse_convert(handle, dense.handle, back.handle, 0, None)
    assert (back.get() == a).all() and len(back.arrays[2].get()) == np.count_nonzero(a)


def sparse_product(dtype):
    (m, k, n), (alpha, _, (p, q)) = random_sizes(3), scalars(dtype)
    a, b = random_matrix((m, k), dtype), random_matrix((k, n), dtype)
    left, right, result = (Sparse(each, "csr") for each in (a, b, np.zeros((m, n), dtype)))
    state = sparse.new("SpGEMM_createDescr")
    call = (handle, 0, 0, p, left.handle, right.handle, q, result.handle, TYPES[dtype], 0, state)
    for step in (sparse.SpGEMM_workEstimation, sparse.SpGEMM_compute):
        step(*call, size, None), step(*call, size, OnDevice(np.zeros(size[0], np.int8)))
    result.make_room()
    sparse.SpGEMM_copy(*call)
    assert_close(result.get(), alpha * (a @ b), ("SpGEMM", dtype))


def vectors(dtype):
    where, (alpha, beta, (p, q)) = rng.permutation(20)[:7], scalars(dtype)
    x, y = random_numbers(rng, 7, dtype), random_numbers(rng, 20, dtype)
    values, (dense, y_handle) = OnDevice(x), vector(y)
    x_handle = sparse.new("CreateSpVec", 20, 7, OnDevice(where + 1), values, 3, 1, TYPES[dtype])
    sparse.Scatter(handle, x_handle, y_handle), sparse.Axpby(handle, p, x_handle, q, y_handle)
    sparse.Gather(handle, y_handle, x_handle)
    y[where] = x
    y *= beta
    y[where] += alpha * x
    assert_close(dense.get(), y, "Axpby"), assert_close(values.get(), y[where], "Gather")


def older_calls(dtype, letter, base):
    sparse.SetPointerMode(handle, 0)
    m, n = random_sizes(2)
    a = random_matrix((m, n), dtype)
    csr, csc = scipy.sparse.csr_array(a), scipy.sparse.csc_array(a)
    traits, count, rows = sparse.new("CreateMatDescr"), csr.nnz, csr.tocoo().row
    sparse.SetMatIndexBase(traits, base)

    def indices(values):
        return OnDevice(np.asarray(values, np.int32) + base)

    def expect(arrays, *wanted):
        assert all((x.get() - base == y).all() for x, y in zip(arrays, wanted, strict=True))

    given = (OnDevice(csr.data), indices(csr.indptr), indices(csr.indices))
    made = (OnDevice(csr.data * 0), indices(csc.indptr * 0), indices(rows * 0))
    sparse.Csr2cscEx2(handle, m, n, count, *given, *made, TYPES[dtype], 1, base, 1, None)
    expect(made[1:], csc.indptr, csc.indices)
    assert (made[0].get() == csc.data).all()
    lines, offsets = indices(rows * 0), indices(csr.indptr * 0)
    sparse.Xcsr2coo(handle, given[1], count, m, lines, base)
    sparse.Xcoo2csr(handle, lines, count, m, offsets, base)
    expect((lines, offsets), rows, csr.indptr)

    shuffle, order = rng.permutation(count), indices(rows)
    pairs = indices(rows[shuffle]), indices(csr.indices[shuffle])
    sparse.CreateIdentityPermutation(handle, count, order)
    sparse.XcoosortByRow(handle, m, n, count, *pairs, order, None)
    expect(pairs, rows, csr.indices)
    assert (shuffle[order.get()] == np.arange(count)).all()
    places = indices(csr.indices[np.lexsort((shuffle, rows))])
    sparse.Xcsrsort(handle, m, n, count, traits, offsets, places, None, None)
    expect([places], csr.indices)

    counts, total = OnDevice(np.zeros(m, np.int32)), np.zeros(1, np.int32)
    getattr(sparse, f"{letter}nnz")(handle, 0, m, n, traits, OnDevice(a.T), m, counts, total)
    assert (counts.get() == np.diff(csr.indptr)).all() and total == count

    square = scipy.sparse.csr_array((random_matrix((m, m), dtype) / m + np.eye(m)).astype(dtype))
    info, values = sparse.new("CreateCsrilu02Info"), OnDevice(square.data)
    structure = (indices(square.indptr), indices(square.indices), info, 0, None)
    getattr(sparse, f"{letter}csrilu02")(handle, m, square.nnz, traits, values, *structure)
    sparse.Xcsrilu02_zeroPivot(handle, info, total)
    both = scipy.sparse.csr_array((values.get(), square.indices, square.indptr)).toarray()
    product = (np.tril(both, -1) + np.eye(m, dtype=dtype)) @ np.triu(both)
    assert_close(product * (square.toarray() != 0), square.toarray(), "ILU")
    singular = (OnDevice(np.ones(4, dtype)), indices([0, 2, 4]), indices([0, 1, 0, 1]))
    getattr(sparse, f"{letter}csrilu02")(handle, 2, 4, traits, *singular, info, 0, None)
    sparse.Xcsrilu02_zeroPivot(handle, info, total, expect=ZERO_PIVOT)
    assert total == 1 + base


def a_batch_in_a_graph():
    """Two matrices of one pattern, each with a right-hand side of its own."""
    own, one = sparse.new("Create"), np.ones(1, np.float32)
    values, b = random_numbers(rng, (2, 3), np.float32), random_numbers(rng, (2, 3, 4), np.float32)
    arrays = OnDevice(np.arange(4)), OnDevice(np.tile(np.arange(3), 2)), OnDevice(values)
    a, result = sparse.new("CreateCsr", 3, 3, 3, *arrays, 3, 3, 0, 0), OnDevice(b * 0)
    right, c = (sparse.new("CreateDnMat", 3, 4, 4, each, 0, 2) for each in (OnDevice(b), result))
    sparse.CsrSetStridedBatch(a, 2, 0, 3)
    sparse.DnMatSetStridedBatch(right, 2, 12), sparse.DnMatSetStridedBatch(c, 2, 12)
    call = (own, 0, 0, one, a, right, one, c, 0, 0, None)
    replay = captured(lambda stream: (sparse.SetStream(own, stream), sparse.SpMM(*call)))
    replay(), replay()
    assert_close(result.get(), 2 * values[:, :, None] * b, "batch")


def bad_input():
    sparse.SetPointerMode(handle, 0)
    one, a = np.ones(1, np.float32), Sparse(np.eye(3, 2, dtype=np.float32), "csr")
    (data, x), (_, y) = vector(np.ones(2, np.float32)), vector(np.ones(3, np.float32))
    sparse.SpMV(None, 0, one, a.handle, x, one, y, 0, 0, None, expect=NOT_INITIALIZED)
    sparse.SpMV(handle, 1, one, a.handle, x, one, y, 0, 0, None, expect=INVALID_VALUE)
    sparse.SpMV(handle, 3, one, a.handle, x, one, y, 0, 0, None, expect=INVALID_VALUE)
    sparse.SpMV(handle, 0, None, a.handle, x, one, y, 0, 0, None, expect=INVALID_VALUE)
    sparse.SpMV(handle, 0, one, a.handle, x, one, y, 1, 0, None, expect=NOT_SUPPORTED)
    sparse.DestroyDnVec(x)
    sparse.SpMV(handle, 0, one, a.handle, x, one, y, 0, 0, None, expect=INVALID_VALUE)
    sparse.CreateDnMat(size, 4, 2, 3, data, 0, 1, expect=INVALID_VALUE)
    sparse.CreateDnVec(size, -1, data, 0, expect=INVALID_VALUE)
    sparse.CreateCsr(size, 2, 2, 5, data, data, data, 2, 2, 0, 0, expect=INVALID_VALUE)
    sparse.CreateCsr(size, 2, 2, 1, data, data, data, 2, 2, 2, 0, expect=INVALID_VALUE)
    # This is last, because it leaves the device faulted.
    outside = sparse.new("CreateSpVec", 3, 1, OnDevice(np.array([3])), data, 3, 0, 0)
    sparse.Scatter(handle, outside, y, expect=None)
    assert runtime.cudaDeviceSynchronize() == 700


for dtype, form, op_a, op_b in itertools.product(TYPES, FORMATS, range(3), range(3)):
    products(dtype, form, op_a, op_b)
    if dtype is not np.float16:
        solves(dtype, form, op_a, op_b), conversions(dtype, form)
for (dtype, letter), turn in itertools.product(zip(TYPES, "SDCZ", strict=False), range(6)):
    sparse_product(dtype), vectors(dtype), older_calls(dtype, letter, turn % 2)
a_batch_in_a_graph()
bad_input()
print("done")
