"""The OpenCL runtimes that anywarp is timed beside, installed on first use."""

from __future__ import annotations

import fcntl
import shutil
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from anywarp import installation, messages
from anywarp.errors import AnywarpError
from bench import build
from bench.contender import Contender, library_path
from bench.suite import KERNELS

# Written last, so it also marks an installation as complete.
_ICD = Path("only-vendor", "peer.icd")


@dataclass(frozen=True)
class Peer:
    name: str
    driver: str
    installer: Callable[[Path], list[str | Path]]
    needs: str
    settings: dict[str, str]


def _pip(prefix: Path) -> list[str | Path]:
    # The runtime needs the second package, and does not declare it.
    packages = ("intel-opencl-rt==2026.*", "intel-cmplr-lib-rt==2026.*")
    place = ("--ignore-installed", "--prefix", prefix)
    return [sys.executable, "-m", "pip", "install", "--quiet", *place, *packages]


def micromamba(
    prefix: Path, packages: Sequence[str] = ("pocl-cpu=7.1", "ocl-icd")
) -> list[str | Path]:
    channel = ("--override-channels", "-c", "conda-forge")
    return ["micromamba", "create", "-y", "-q", "-p", prefix, *channel, *packages]


_POCL_SETTINGS = {
    "POCL_VECTORIZER_PREFER_VECTOR_WIDTH": "512",
    "POCL_VECTORIZER_FORCE_VECTOR_WIDTH": "16",
    "POCL_FORCE_PARALLEL_OUTER_LOOP": "1",
    "POCL_AFFINITY": "1",
}
PEERS = {
    "intel": Peer("intel", "libintelocl.so", _pip, "x86-64, pip and 1 GB of disk", {}),
    "pocl": Peer("pocl", "libpocl.so.2", micromamba, "micromamba on PATH", _POCL_SETTINGS),
}


def _folder() -> Path:
    """Shared by all checkouts, and outside anywarp's own cache so that clearing that keeps it."""
    return installation.user_cache_folder() / "anywarp-bench"


def prefix_of(peer: Peer) -> Path:
    return _folder() / peer.name


def _install(peer: Peer, prefix: Path) -> None:
    print(f"installing {peer.name} into {prefix}", file=sys.stderr)
    shutil.rmtree(prefix, ignore_errors=True)  # What an interrupted installation left.
    build.output_of(peer.installer(prefix))
    # The loader must see this driver alone, and Intel's own ICD file holds a placeholder.
    (prefix / _ICD).parent.mkdir()
    (prefix / _ICD).write_text(f"{prefix / 'lib' / peer.driver}\n")


def is_available(peer: Peer) -> bool:
    """Installs the peer if need be, and says why if that fails."""
    folder = _folder()
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / f"{peer.name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        try:
            if not (folder / peer.name / _ICD).exists():
                _install(peer, folder / peer.name)
        except AnywarpError as error:
            messages.warning(f"{peer.name} is absent; installing it needs {peer.needs}: {error}")
            return False
    return True


def settings_for(peer: Peer) -> dict[str, str]:
    """The environment in which a program finds this driver, and no other."""
    prefix = prefix_of(peer)
    return {
        **library_path(prefix / "lib"),
        **peer.settings,
        "OCL_ICD_VENDORS": str((prefix / _ICD).parent),
        "OCL_ICD_FILENAMES": "",
        "POCL_CACHE_DIR": str(prefix / "kernel-cache"),
        # anywarp asks for huge pages by itself.
        "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1",
    }


def loader(peer: Peer) -> Path:
    return prefix_of(peer) / "lib" / "libOpenCL.so.1"


def start(peer: Peer) -> Contender:
    executable = build.opencl_contender(loader(peer))
    return Contender(peer.name, [executable, KERNELS], settings_for(peer), runs_twins=True)
