"""cuBLASLt."""

import numpy as np
import pytest

from linear_algebra.calls import DATA_TYPES, C, Device, N, Samples, T, created, invoke, op

pytestmark = pytest.mark.slow

ORDER, BATCH_COUNT, BATCH_STRIDE = 1, 5, 6
POINTER_MODE, TRANSA, TRANSB, EPILOGUE, BIAS, AUX, AUX_LD = 2, 3, 4, 7, 8, 11, 12
A_SCALE, D_SCALE, LARGEST = 17, 20, 21
NOT_SUPPORTED = 15


def described(kind, arguments, attributes):
    descriptor = created(f"cublasLt{kind}Create", *arguments)
    for attribute, value in attributes.items():
        value = np.array([value])
        assert (
            invoke(f"cublasLt{kind}SetAttribute", descriptor, attribute, value, value.nbytes) == 0
        )
    return descriptor


def laid_out(s, rows, columns, operation=N, count=1):
    """A batch in either order, and its layout."""
    rows, columns = (columns, rows) if operation else (rows, columns)
    by_rows = s.pick(N, T)
    members, leading, stride = s.batch(count, rows, columns, by_rows)
    attributes = {ORDER: np.int32(by_rows), BATCH_COUNT: np.int32(count), BATCH_STRIDE: stride}
    layout = described(
        "MatrixLayout", (DATA_TYPES.get(s.letter, 2), rows, columns, leading), attributes
    )
    return [each.T if by_rows else each for each in members], layout


def matmul(blas, s, attributes, alpha, a, b, beta, c, d, device=None):
    compute, scale = 70 if s.letter in "DZ" else 68, DATA_TYPES.get(s.letter, 0)
    attributes = attributes | {POINTER_MODE: np.int32(blas.is_device_mode)}
    operation = described("MatmulDesc", (compute, scale), attributes)
    if s.letter == "H":
        alpha, beta = np.float32(alpha), np.float32(beta)
    (a, b, c, d) = ((members[0], layout) for members, layout in (a, b, c, d))
    return blas.status(
        "LtMatmul", operation, alpha, *a, *b, beta, *c, *d, None, None, 0, None, device=device
    )


@pytest.mark.parametrize("s", [*"SDCZH"], indirect=True)
def test_any_order_and_transposition(blas, s, trials):
    for _ in trials():
        (m, n, k), ta, tb, alpha, beta = (
            s.sizes(3, 1),
            s.pick(N, T, C),
            s.pick(N, T, C),
            s.scalar(),
            s.scalar(),
        )
        a, b, c = laid_out(s, m, k, ta, 2), laid_out(s, k, n, tb, 2), laid_out(s, m, n, N, 2)
        d = s.pick(c, laid_out(s, m, n, N, 2))
        expected = [
            alpha * op(ta, a[0][i]) @ op(tb, b[0][i]) + beta * op(N, c[0][i]) for i in (0, 1)
        ]
        assert (
            matmul(blas, s, {TRANSA: np.int32(ta), TRANSB: np.int32(tb)}, alpha, a, b, beta, c, d)
            == 0
        )
        s.close(d[0], expected)


def gelu(x):
    return x * (1 + np.tanh(np.sqrt(2 / np.pi) * (x + 0.044715 * x**3))) / 2


@pytest.mark.parametrize("s", [*"SDH"], indirect=True)
@pytest.mark.parametrize("epilogue", [2, 4, 6, 32, 36, 164, 192, 208, 256, 512])
def test_epilogues(blas, s, epilogue):
    m, n, k = 131, 35, 6
    a, b, c, d = laid_out(s, m, k), laid_out(s, k, n), laid_out(s, m, n), laid_out(s, m, n)
    (aux, leading), bias, device = s.matrix(m, n), s.values(m), Device()
    left, right, before = op(N, a[0][0]), op(N, b[0][0]), op(N, aux)
    linear = 2 * left @ right + c[0][0] + (bias[:, None] if epilogue & 4 else 0)
    expected = gelu(linear) if epilogue & 32 else np.maximum(linear, 0) if epilogue & 2 else linear
    if epilogue & 64:
        expected = linear * gelu(before + 1e-20j).imag * 1e20
    sums = {208: expected.sum(1), 256: left.sum(1), 512: right.sum(0)}.get(epilogue, bias.copy())
    attributes = {EPILOGUE: np.int32(epilogue), AUX_LD: leading}
    attributes |= {BIAS: device.address(bias), AUX: device.address(aux)}
    assert matmul(blas, s, attributes, s.type(2), a, b, s.type(1), c, d, device) == 0
    s.close(d[0][0], expected)
    s.close(aux, linear if epilogue == 164 else before)
    s.close(bias[: len(sums)], sums)


def test_eight_bit_floats_with_scales(blas):
    e4m3, codes = 28, {0.0: 0, 1.0: 0x38, -2.0: 0xC0, 0.5: 0x30}
    s, device = Samples("S"), Device()
    a, b = (np.array([[s.pick(*codes) for _ in range(16)] for _ in range(16)]) for _ in range(2))
    layout = described("MatrixLayout", (e4m3, 16, 16, 16), {})
    coded = [([np.asfortranarray(np.vectorize(codes.get)(x), np.uint8)], layout) for x in (a, b)]
    d, scales = laid_out(s, 16, 16), np.float32([4, 0.5, 99])
    start = device.address(scales)
    attributes = {TRANSA: np.int32(T), A_SCALE: start, D_SCALE: start + 4, LARGEST: start + 8}
    assert matmul(blas, s, attributes, s.type(1), *coded, s.type(0), d, d, device) == 0
    assert np.array_equal(d[0][0], 2 * a.T @ b)
    assert scales[2] == abs(4 * a.T @ b).max()


def test_transform(blas, s):
    a, b, c = laid_out(s, 5, 7, T), laid_out(s, 5, 7), laid_out(s, 5, 7)
    operation = described("MatrixTransformDesc", (DATA_TYPES[s.letter],), {2: np.int32(T)})
    blas.LtMatrixTransform(
        operation, s.type(2), a[0][0], a[1], s.type(3), b[0][0], b[1], c[0][0], c[1], None
    )
    s.close(c[0][0], 2 * a[0][0].T + 3 * b[0][0])


def test_an_epilogue_that_is_missing_is_named(blas, capfd):
    s = Samples("S")
    a = laid_out(s, 2, 2)
    assert (
        matmul(blas, s, {EPILOGUE: np.int32(130)}, s.type(1), a, a, s.type(0), a, a)
        == NOT_SUPPORTED
    )
    assert "epilogue 130 is not supported" in capfd.readouterr().err
