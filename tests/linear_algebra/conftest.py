import pytest

from linear_algebra.calls import TYPES, Handle, Samples, invoke


@pytest.fixture(params=["best", "portable"])
def route(request, monkeypatch):
    monkeypatch.setenv("ANYWARP_LIBRARIES", request.param)
    assert invoke("cudaSetDevice", 0) == 0


@pytest.fixture(params=TYPES)
def s(request):
    return Samples(request.param)


@pytest.fixture
def blas(route):
    handle = Handle("cublas")
    yield handle
    handle.Destroy()


@pytest.fixture
def solver(route):
    handle = Handle("cusolverDn")
    yield handle
    handle.Destroy()


@pytest.fixture
def trials(blas, s):
    """Rounds that vary the pointer mode; each gives a function's name in its 32- or 64-bit form."""

    def rounds(count=16):
        for index in range(count):
            blas.use_device_pointers(index % 2 == 1)
            yield lambda name, wide="_64" * (index // 2 % 2): s.letter + name + wide

    return rounds
