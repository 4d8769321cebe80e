import os

import pytest

from support import ENGINES, ROOT, run_file, write_source


@pytest.fixture(scope="session", autouse=True)
def isolated_environment(tmp_path_factory):
    """One fresh cache for the whole run, and this checkout's code in every child process."""
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("ANYWARP_")]:
            patch.delenv(name)
        patch.setenv("ANYWARP_CACHE_DIR", str(shared / "cache"))
        patch.setenv("ANYWARP_DEVICE", "cpu")
        patch.setenv("PYTHONPATH", str(ROOT / "src"))
        yield


@pytest.fixture(params=ENGINES)
def engine(request):
    return request.param


@pytest.fixture
def run_source(tmp_path):
    """Builds and runs a program that is given as text."""

    def run(text, device="cpu", *flags, name="program.cu", **options):
        return run_file(write_source(tmp_path, text, name), device, *flags, **options)

    return run
