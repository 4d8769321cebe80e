"""The OpenCL and Vulkan drivers that tests run on, installed on first use or by running this.

A test whose driver cannot be installed is skipped, or with REQUIRE_DRIVERS=1 fails.
"""

import os
import platform
from functools import cache, partial

import pytest
from bench import peers

_VULKAN = ("mesa-lavapipe>=26.2", "libvulkan-loader", "vulkan-validation-layers", "spirv-tools")
LAVAPIPE = peers.Peer(
    "lavapipe", "", partial(peers.micromamba, packages=_VULKAN), "micromamba on PATH", {}
)
DRIVERS = {**peers.PEERS, "lavapipe": LAVAPIPE}
_is_installed = cache(lambda name: peers.is_available(DRIVERS[name]))


def prefix_of(name):
    if not _is_installed(name):
        is_required = os.environ.get("REQUIRE_DRIVERS") == "1" and platform.machine() == "x86_64"
        reason = f"{name} is absent; installing it needs {DRIVERS[name].needs}"
        pytest.fail(reason) if is_required else pytest.skip(reason)
    return peers.prefix_of(DRIVERS[name])


def settings_for(name):
    """The environment in which a program finds this driver alone, and anywarp uses it."""
    prefix = prefix_of(name)
    if name != "lavapipe":
        return peers.settings_for(DRIVERS[name]) | {"ANYWARP_DEVICE": "opencl"}
    return {
        "ANYWARP_DEVICE": "vulkan",
        "LD_LIBRARY_PATH": str(prefix / "lib"),
        "VK_DRIVER_FILES": str(next(prefix.glob("share/vulkan/icd.d/lvp_icd*"))),
        "VK_LAYER_PATH": str(prefix / "share/vulkan/explicit_layer.d"),
        # What it finds goes to stdout, where it spoils a test's expected output.
        "VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation",
    }


if __name__ == "__main__":
    for each in DRIVERS:
        _is_installed(each)
