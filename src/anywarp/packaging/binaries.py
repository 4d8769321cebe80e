"""The program and its libraries: which belong in the folder, and how they find each other."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from anywarp import installation, libraries
from anywarp.bundle import Bundle, bundles_in
from anywarp.errors import AnywarpError
from anywarp.frontend import elf

_BUNDLE_SECTIONS = (".nv_fatbin", "__nv_relfatbin")
_ORIGIN = "$ORIGIN"
_SYSTEM_FOLDERS = ("/lib", "/lib64", "/usr/lib", "/usr/lib64")


@dataclass(eq=False)
class Binary:
    path: Path
    # Its name in the folder.
    name: str
    image: bytes

    @classmethod
    def read(cls, path: Path) -> Binary:
        binary = cls(path, path.name, path.read_bytes())
        if not elf.is_linked(binary.image):
            raise AnywarpError(f"{path} is not a whole 64-bit executable or shared library")
        return binary

    @cached_property
    def links(self) -> list[elf.Link]:
        return elf.links(self.image)

    @cached_property
    def bundles(self) -> list[Bundle]:
        """In the order in which the file registers them."""
        found = [
            each for name, each in elf.sections(self.image).items() if name in _BUNDLE_SECTIONS
        ]
        try:
            return [b for each in found for b in bundles_in(elf.contents(self.image, each))]
        except AnywarpError as error:
            raise AnywarpError(f"{self.path}: {error}") from None

    def texts(self, *tags: elf.Tag) -> list[str]:
        return [link.text for link in self.links if link.tag in tags]

    @property
    def needed(self) -> list[str]:
        return [Path(text).name for text in self.texts(elf.Tag.NEEDED)]

    def locate(self, needed: str) -> Path | None:
        """A library that this file finds outside the system's folders."""
        origin = self.path.resolve().parent
        if "/" in needed:
            candidates = [Path(needed), origin / needed]
        else:
            search = ":".join(self.texts(elf.Tag.RPATH, elf.Tag.RUNPATH))
            search = search.replace("${ORIGIN}", _ORIGIN)
            folders = (
                Path(each.replace(_ORIGIN, str(origin))) for each in search.split(":") if each
            )
            candidates = [each / needed for each in folders if not _is_the_systems(each)]
        return next(filter(Path.is_file, candidates), None)

    def relocated(self, companions: set[str]) -> bytes:
        """The file, made to look for libraries beside itself before anywhere else."""
        image = bytearray(self.image)
        searches = [link for link in self.links if link.tag in (elf.Tag.RPATH, elf.Tag.RUNPATH)]
        has_room = bool(searches) and all(len(link.text) >= len(_ORIGIN) for link in searches)
        if not has_room and (wanted := companions.intersection(self.needed)):
            raise AnywarpError(
                f"{self.path} could not find {min(wanted)} in the folder; "
                "link it with anywarp-nvcc, or with -Wl,-rpath,'$ORIGIN'"
            )
        for link in searches if has_room else []:
            # Unlike a RUNPATH, an RPATH outranks LD_LIBRARY_PATH and so any other runtime.
            elf.rewrite_link(image, link, elf.Tag.RPATH, _ORIGIN)
        for link in self.links:
            if link.tag == elf.Tag.NEEDED and Path(link.text).name in companions:
                elf.rewrite_link(image, link, link.tag, Path(link.text).name)
        return bytes(image)


def _is_the_systems(folder: Path) -> bool:
    folder = folder.resolve()
    is_multiarch = folder.name.endswith("-linux-gnu")
    return str(folder.parent if is_multiarch else folder) in _SYSTEM_FOLDERS


def gather(paths: Sequence[Path]) -> list[Binary]:
    """The given files, and the libraries that they find through their own search paths."""
    binaries = [Binary.read(path) for path in paths]
    unclaimed = list(binaries[1:])
    for binary in binaries:
        for text in binary.texts(elf.Tag.NEEDED):
            name = Path(text).name
            if name == installation.RUNTIME.name or any(each.name == name for each in binaries):
                continue
            given = next((each for each in unclaimed if name in each.texts(elf.Tag.SONAME)), None)
            if given:
                given.name = name
                unclaimed.remove(given)
            elif (ours := installation.LIBRARIES / name) in libraries.installed():
                binaries.append(Binary.read(ours))
            elif found := binary.locate(text):
                binaries.append(Binary.read(found))
        for path in libraries.opened_by(binary.name, binary.image):
            if all(each.name != path.name for each in binaries):
                binaries.append(Binary.read(path))
    return binaries


@dataclass(frozen=True)
class DeviceProgram:
    """Bundles that the runtime links as one."""

    bundles: tuple[Bundle, ...]
    needs_kernels: bool = True


def device_programs(binaries: Sequence[Binary]) -> list[DeviceProgram]:
    """The programs that native/runtime/core/registry.cpp makes of these files' bundles."""
    bundles = [bundle for binary in binaries for bundle in binary.bundles]
    programs = [DeviceProgram((each,)) for each in bundles if not each.relocatable]
    for binary in binaries:
        programs.append(DeviceProgram(tuple(each for each in binary.bundles if each.relocatable)))
    programs += [DeviceProgram((each,), False) for each in bundles if each.has_managed_variables]
    distinct: dict[tuple[Bundle, ...], DeviceProgram] = {}
    for program in programs:
        distinct.setdefault(program.bundles, program)
    return [program for program in distinct.values() if program.bundles]
