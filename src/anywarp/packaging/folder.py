"""Puts a packaged folder together."""

from __future__ import annotations

import tempfile
from collections.abc import Sequence
from pathlib import Path

from anywarp import installation, messages
from anywarp.errors import AnywarpError
from anywarp.frontend import elf
from anywarp.packaging import kernels
from anywarp.packaging.binaries import Binary, device_programs
from anywarp.packaging.kernels import Code
from anywarp.targets import TARGETS, find_target
from anywarp.targets.cpu.processor import levels_of

# Vortex's code depends on what the device reports when it opens.
PACKAGED_TARGETS = [name for name in TARGETS if name != "vortex"]
# What a target's name alone stands for, where that is not simply the target's default.
_MODELS = {"nvidia": ["sm_70", "sm_80"], "amd": ["gfx90a", "gfx942", "gfx1100"]}
_MODELS["opencl"] = ["", "exact-division+keeps-loads+nested-loops"]
_MODELS["vulkan"] = [
    "",
    "fused-multiply-add+endless-loops",
    "fused-multiply-add+endless-loops+skips-loads",
    "subnormals+endless-loops+skips-loads",
]
# Without fused multiply-add, this level gains too little over the baseline.
_ONLY_IF_NAMED = "x86-64-v2"
_ON_EVERY_SYSTEM = "libc libm libdl librt libpthread libutil libgcc_s libstdc++".split()


def choose_codes(wanted: str, architecture: str) -> list[Code]:
    """What `--for` asks for, with each target's best code first."""
    levels = levels_of(architecture)
    codes = []
    for target, _, model in (each.strip().partition(":") for each in wanted.split(",")):
        models = [model] if model else _MODELS.get(target, [""])
        if target in TARGETS and target not in PACKAGED_TARGETS:
            raise AnywarpError(
                f"a package cannot hold code for {target}, which is compiled for one device"
            )
        if target.startswith("cpu"):
            if model and model not in levels:
                raise AnywarpError(
                    f"{architecture} has the levels {', '.join(levels)}, not {model}"
                )
            models = [model] if model else [each for each in levels if each != _ONLY_IF_NAMED]
        for each in models:
            find_target(target, each)
            codes.append(Code(target, each))
    # Of two models that both run on one device, the better has the longer or the later name.
    return sorted(set(codes), key=lambda c: (len(c.processor), c.processor, c.target), reverse=True)


def check_output(output: Path) -> None:
    is_empty_folder = output.is_dir() and not output.is_symlink() and not any(output.iterdir())
    if (output.exists() or output.is_symlink()) and not is_empty_folder:
        raise AnywarpError(f"{output} already exists; remove it, or choose another folder")


def _check_files(binaries: Sequence[Binary], runtime: bytes) -> None:
    names = [installation.RUNTIME.name, kernels.FOLDER]
    for binary in binaries:
        if binary.name in names:
            raise AnywarpError(f"{binary.path}: the folder already gets a file named {binary.name}")
        names.append(binary.name)
        if elf.machine(binary.image) != elf.machine(runtime):
            raise AnywarpError(f"{binary.path} is for another architecture than the folder")
    if not any(installation.RUNTIME.name in binary.needed for binary in binaries):
        raise AnywarpError(
            f"{binaries[0].path} does not use anywarp; build it with anywarp-nvcc or "
            "anywarp-hipcc, or name its libraries that were"
        )
    outside = {
        name
        for binary in binaries
        for name in binary.needed
        if name not in names
        and name.partition(".so")[0] not in _ON_EVERY_SYSTEM
        and not name.startswith("ld-linux")
    }
    if outside:
        messages.warning(
            f"the folder needs {', '.join(sorted(outside))} from the system where it runs; "
            "to include a library, name its file after the program's"
        )


def write_folder(
    binaries: Sequence[Binary], runtime: Path, codes: Sequence[Code], output: Path, keep_going: bool
) -> None:
    """`output` appears whole, or not at all."""
    files = {installation.RUNTIME.name: kernels.stamped(runtime.read_bytes(), codes)}
    _check_files(binaries, files[installation.RUNTIME.name])
    companions = {*files, *(binary.name for binary in binaries)}
    files |= {binary.name: binary.relocated(companions) for binary in binaries}
    programs = device_programs(binaries)
    output = output.absolute()
    output.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".anywarp-", dir=output.parent) as workshop:
        folder = Path(workshop, "folder")
        folder.mkdir()
        for name, image in files.items():
            (folder / name).touch(0o777)
            (folder / name).write_bytes(image)
        failures = kernels.compile_all(programs, codes, folder / kernels.FOLDER)
        for failure in failures:
            (messages.warning if keep_going else messages.error)(failure)
        if failures and not keep_going:
            raise AnywarpError(
                "nothing was written; with --keep-going, only launching those kernels fails"
            )
        check_output(output)
        if output.exists():
            # Replacing the empty folder would strand a shell that is in it.
            for each in list(folder.iterdir()):
                each.rename(output / each.name)
        else:
            folder.rename(output)
