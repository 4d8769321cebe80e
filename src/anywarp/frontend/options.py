"""What a compiler command line asks for."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path


class Language(Enum):
    CUDA = "cuda"
    HIP = "hip"
    SYCL = "sycl"
    OPENCL = "cl"
    CXX = "c++"
    C = "c"

    @property
    def has_device_code(self) -> bool:
        return self.is_cuda_or_hip or self in (Language.SYCL, Language.OPENCL)

    @property
    def is_cuda_or_hip(self) -> bool:
        return self in (Language.CUDA, Language.HIP)


class Goal(Enum):
    VERSION = auto()
    HELP = auto()
    LIST_ARCHITECTURES = auto()
    LIST_CODES = auto()
    PREPROCESSED = auto()
    DEPENDENCIES = auto()
    SYNTAX = auto()
    PTX = auto()
    CUBIN = auto()
    FATBIN = auto()
    OBJECT = auto()
    DEVICE_LINK = auto()
    ARCHIVE = auto()
    RUN = auto()
    PROGRAM = auto()


@dataclass(frozen=True)
class Source:
    path: Path
    language: Language


@dataclass
class DependencyRule:
    """How to write a rule for make that lists the files a compilation read."""

    wanted: bool = False
    with_system_headers: bool = True
    with_empty_rules: bool = False
    file: Path | None = None
    targets: list[str] = field(default_factory=list)


@dataclass
class Options:
    # Sources, and the linker's files and flags, in the order given, which matters to the linker.
    inputs: list[Source | Path | str] = field(default_factory=list)
    goal: Goal = Goal.PROGRAM
    output: Path | None = None
    output_folder: Path = Path()
    verbose: bool = False
    dry_run: bool = False
    standard: str | None = None
    optimization: str | None = None
    relocatable: bool = False
    # Empty for this machine.
    host_target: str = ""
    fast_math: bool = False
    fuse_multiply_add: bool = True
    device_debug: bool = False
    openmp: bool = False
    single_pass: bool = False
    sycl: bool = False
    # It links and, unless `clang_only`, compiles the files that have no device code.
    host_compiler: str = "g++"
    clang_only: bool = False
    # For the host and the device pass alike, and for only the first.
    preprocessor: list[str] = field(default_factory=list)
    host: list[str] = field(default_factory=list)
    # Only for files with device code.
    language_macros: list[str] = field(default_factory=list)
    dependencies: DependencyRule = field(default_factory=DependencyRule)
    run_arguments: list[str] = field(default_factory=list)

    @property
    def sources(self) -> list[Source]:
        return [each for each in self.inputs if isinstance(each, Source)]

    @property
    def files(self) -> list[Path]:
        given = (each for each in self.inputs if not isinstance(each, str))
        return [each.path if isinstance(each, Source) else each for each in given]

    @property
    def compile_only(self) -> bool:
        return self.goal is not Goal.PROGRAM
