"""Runs tests on each device, or under the checker. pytest loads this in every project, so it
imports nothing heavy until a test asks for a device."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from anywarp.api import Device

_REPORT = pytest.StashKey[Path]()
_SEEN = pytest.StashKey[int]()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("anywarp")
    group.addoption(
        "--anywarp-device",
        action="append",
        metavar="DEVICE",
        help="run tests that take anywarp_device on this one; may be repeated "
        "(default: all that are present, but vortex)",
    )
    group.addoption(
        "--anywarp-check",
        action="store_true",
        help="run kernels under anywarp's checker, and fail the tests in which it finds an error",
    )


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("anywarp_check"):
        folder, patch = tempfile.TemporaryDirectory(prefix="anywarp-"), pytest.MonkeyPatch()
        config.stash[_REPORT], config.stash[_SEEN] = Path(folder.name, "findings"), 0
        patch.setenv("ANYWARP_CHECK", "1")
        patch.setenv("ANYWARP_CHECK_REPORT", str(config.stash[_REPORT]))
        patch.setenv("ANYWARP_DEVICE", "cpu-threads")
        config.add_cleanup(folder.cleanup)
        config.add_cleanup(patch.undo)


def _selectors(config: pytest.Config) -> list[str]:
    if config.getoption("anywarp_check"):
        return ["cpu-threads"]
    chosen: list[str] | None = config.getoption("anywarp_device")
    if chosen or os.environ.get("ANYWARP_DEVICE"):
        return chosen or [os.environ["ANYWARP_DEVICE"]]
    from anywarp.api import devices

    # Every machine has the simulator, whose small limits would fail tests of sound kernels.
    return [each.removesuffix(":0") for each in devices() if not each.startswith("vortex:")]


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    if "anywarp_device" in metafunc.fixturenames:
        metafunc.parametrize("anywarp_device", _selectors(metafunc.config), indirect=True)


@pytest.fixture
def anywarp_device(request: pytest.FixtureRequest) -> Iterator[Device]:
    """Each device in turn. It is current during the test."""
    from anywarp.api import Device

    with Device(request.param) as device:
        yield device
        device.synchronize()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None]:
    stash = item.config.stash
    if _REPORT not in stash:
        return (yield)
    from anywarp.findings import describe, read_findings

    try:
        return (yield)
    finally:
        findings = read_findings(stash[_REPORT])
        fresh, stash[_SEEN] = findings[stash[_SEEN] :], len(findings)
        if errors := [describe(each) for each in fresh if each["severity"] == "error"]:
            pytest.fail("\n".join(errors), pytrace=False)
