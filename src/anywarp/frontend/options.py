"""What a compiler command line asks for."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path


class Language(Enum):
    CUDA = "cuda"
    HIP = "hip"
    CXX = "c++"
    C = "c"

    @property
    def has_device_code(self) -> bool:
        return self in (Language.CUDA, Language.HIP)


@dataclass(frozen=True)
class Source:
    path: Path
    language: Language


@dataclass
class Options:
    # Sources, and the linker's files and flags, in the order given, which matters to the linker.
    inputs: list[Source | Path | str] = field(default_factory=list)
    output: Path | None = None
    compile_only: bool = False
    verbose: bool = False
    show_version: bool = False
    standard: str = "c++17"
    optimization: str | None = None
    relocatable: bool = False
    # Empty for this machine.
    host_target: str = ""
    fast_math: bool = False
    fuse_multiply_add: bool = True
    # For the host and the device pass alike, and for only the first.
    preprocessor: list[str] = field(default_factory=list)
    host: list[str] = field(default_factory=list)

    @property
    def sources(self) -> list[Source]:
        return [each for each in self.inputs if isinstance(each, Source)]
