import pytest

from support import TESTS, nvcc, succeeded


@pytest.fixture(scope="session")
def life_cycle(tmp_path_factory):
    executable = tmp_path_factory.mktemp("life-cycle") / "program"
    succeeded(nvcc(TESTS / "reliability" / "life_cycle.cu", "-o", executable))
    return executable
