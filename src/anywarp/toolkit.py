"""The installation's native folder has the shape of a CUDA toolkit and of ROCm. This is what
build systems expect of one: its settings, its version and the report of `nvcc -v`."""

from __future__ import annotations

import os
import shlex
import sys
from collections.abc import Mapping
from pathlib import Path

from anywarp import cccl, installation
from anywarp.errors import AnywarpError
from anywarp.installation import INCLUDE, LIBRARIES

ROOT = installation.NATIVE
PROGRAMS = ROOT / "bin"
CUDA_VERSION = (13, 0, 0)
HIP_VERSION = (7, 0, 0)
ARCHITECTURE = 80
# CMake leaves whatever LIBRARY_PATH names, and any lib beside it, out of a program's RUNPATH. So
# that variable gets this second folder of the same libraries.
_LINK_TIME_LIBRARIES = ROOT / "lib64" / "stubs"
_RUNPATH_FLAG = f"-Wl,-rpath,{LIBRARIES}"


def dotted(version: tuple[int, ...]) -> str:
    return ".".join(map(str, version))


def is_part_of_runtime(library: str) -> bool:
    """Whether -l`library` names a vendor's library whose functions are in our runtime."""
    return any((_LINK_TIME_LIBRARIES / f"lib{library}{end}").exists() for end in (".so", ".a"))


def holds_runtime_headers(folder: Path) -> bool:
    """Whether a folder is ours or a vendor's toolkit's, whose headers would displace ours."""
    is_vendors = any(
        (folder / marker).exists() for marker in ("crt/host_config.h", "hip/amd_detail")
    )
    # A distribution or conda puts the vendor's headers among everyone else's.
    return folder == INCLUDE or (is_vendors and not (folder.parent / "conda-meta").exists())


def settings(environment: Mapping[str, str]) -> dict[str, str]:
    """The variables that point a build at this toolkit. Applying them twice changes nothing."""
    installation.build_id()

    def first_in(name: str, folder: Path, default: str = "") -> tuple[str, str]:
        if os.pathsep in str(folder):
            raise AnywarpError(f"{name} cannot name {folder}, which contains '{os.pathsep}'")
        before = environment.get(name, default)
        others = [each for each in before.split(os.pathsep) if before and each != str(folder)]
        return name, os.pathsep.join([str(folder), *others])

    roots = "CUDA_HOME CUDA_PATH CUDA_ROOT CUDA_BIN_PATH CUDAToolkit_ROOT ROCM_PATH HIP_PATH"
    flags, runpath = environment.get("LDFLAGS", ""), shlex.quote(_RUNPATH_FLAG)
    return dict(
        [
            first_in("PATH", PROGRAMS, os.defpath),
            *((name, str(ROOT)) for name in roots.split()),
            ("CUDACXX", str(PROGRAMS / "nvcc")),
            ("hip_DIR", str(LIBRARIES / "cmake" / "hip")),
            first_in("CPATH", INCLUDE),
            *(first_in("CPLUS_INCLUDE_PATH", folder) for folder in cccl.include_folders()),
            first_in("LIBRARY_PATH", _LINK_TIME_LIBRARIES),
            first_in("CMAKE_LIBRARY_PATH", LIBRARIES),
            # A program that the host's own compiler links must find the runtime as well.
            ("LDFLAGS", flags if runpath in flags else f"{flags} {runpath}".lstrip()),
            first_in("LD_RUN_PATH", LIBRARIES),
            first_in("LD_LIBRARY_PATH", LIBRARIES),
            ("ANYWARP_PYTHON", sys.executable),
        ]
    )


def verbose_report() -> str:
    """The lines that start the output of `nvcc -v`, from which CMake learns the layout."""
    lines = {
        "TOP": ROOT,
        "NVVMIR_LIBRARY_DIR": ROOT / "nvvm" / "libdevice",
        "PATH": f"{PROGRAMS}{os.pathsep}{os.environ.get('PATH', os.defpath)}",
        "INCLUDES": shlex.quote(f"-I{INCLUDE}"),
        "LIBRARIES": shlex.quote(f"-L{LIBRARIES}"),
        "TARGET": f"-arch compute_{ARCHITECTURE}",
    }
    return "".join(f"#$ {name}={value}\n" for name, value in lines.items())


def link_line_for_cmake(host_compiler: str) -> str:
    """CMake links with the program and the libraries of the last line that names our folder. It
    passes on a library that looks like a flag, which is the one way to give it a RUNPATH."""
    libraries = ("cudadevrt", "cudart_static", "rt", "pthread", "dl", _RUNPATH_FLAG)
    return "#$ " + shlex.join([host_compiler, f"-L{LIBRARIES}", *(f"-l{n}" for n in libraries)])
