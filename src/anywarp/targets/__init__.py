"""The back ends: each is a capability record and a pipeline."""

from __future__ import annotations

from importlib import import_module

from anywarp.errors import AnywarpError
from anywarp.targets.base import Target

# Each is imported only when asked for, since start-up time is part of every cold launch.
TARGETS = {
    "cpu": "anywarp.targets.cpu.pipeline:VectorTarget",
    "cpu-threads": "anywarp.targets.cpu.pipeline:ThreadTarget",
    "cpu-check": "anywarp.targets.cpu.check.pipeline:CheckTarget",
    "nvidia": "anywarp.targets.nvidia.pipeline:NvidiaTarget",
    "amd": "anywarp.targets.amd.pipeline:AmdTarget",
    "opencl": "anywarp.targets.spirv.pipeline:OpenClTarget",
    "vulkan": "anywarp.targets.spirv.pipeline:VulkanTarget",
    "vortex": "anywarp.targets.vortex.pipeline:VortexTarget",
}


def find_target(name: str, processor: str = "") -> Target:
    """`processor` names one model of the target; empty means its default."""
    if name not in TARGETS:
        raise AnywarpError(f"unknown target '{name}'; choose from {', '.join(TARGETS)}")
    module, _, class_name = TARGETS[name].partition(":")
    target: Target = getattr(import_module(module), class_name)(processor)
    return target
