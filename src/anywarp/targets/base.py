"""What a target provides, and the part of the pipeline that all of them share."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field

from anywarp.ir.module import Module
from anywarp.passes.arguments import CopyStructArguments, DistrustRestrict
from anywarp.passes.base import Pass, Runner
from anywarp.passes.booleans import LoadBooleans
from anywarp.passes.builtin_variables import CopyBuiltinVariables, ReadBuiltinVariables
from anywarp.passes.contract import FuseMultiplyAdd
from anywarp.passes.gpu_arithmetic import DefineArithmetic
from anywarp.passes.optimize import Optimize
from anywarp.passes.primitives import DeclarePrimitives
from anywarp.passes.private_registers import PromotePrivateArrays
from anywarp.passes.refuse import RefuseUnsupported
from anywarp.passes.shared_memory import PrepareSharedMemory
from anywarp.passes.specialize import (
    BlockShape,
    ConstantValues,
    SpecializeArguments,
    SpecializeBlock,
    SpecializeConstants,
    SpecializeMembers,
)
from anywarp.passes.thread_state import LocalizeThreadState
from anywarp.passes.trip_counts import CountTrips


@dataclass(frozen=True)
class Capabilities:
    # Device libraries to link before optimisation. The first to define a function wins.
    libraries: tuple[str, ...] = ("portable_warp", "common")
    # What anywarp::target_is answers to.
    family: str = "cpu"
    # Whether the hardware itself runs PTX: its built-ins, inline assembly and arithmetic.
    runs_ptx: bool = False
    # Whether it has every instruction that a program built for sm_80 may name.
    keeps_inline_ptx: bool = False
    # Whether it must see every local variable still in memory, as Clang left it.
    keeps_variables: bool = False


@dataclass(frozen=True)
class Specialization:
    """What one variant of a kernel may assume."""

    block: BlockShape | None = None
    arguments: str = ""
    constants: ConstantValues = ()


@dataclass
class Compiled:
    code: bytes
    # What the runtime needs to run the code; `summary` is shown by ANYWARP_DEBUG=1.
    facts: dict[str, str] = field(default_factory=dict)


class Target(ABC):
    capabilities = Capabilities()

    @abstractmethod
    def compile(self, module: Module, variant: Specialization, runner: Runner) -> Compiled:
        """Turns a module that holds one kernel into what the device loads."""

    @abstractmethod
    def listing(self, module: Module, variant: Specialization, runner: Runner) -> bytes:
        """The same code as `anywarp emit` writes it."""

    def combine(self, listings: list[bytes]) -> bytes:
        """One file from the listings of several kernels."""
        return b"\n".join(listings)

    def readable(self, listings: list[bytes]) -> bytes | None:
        """Assembly to go beside that file, if no common tool can show what is in it."""
        return None


def common_passes(
    variant: Specialization,
    target: Capabilities = Target.capabilities,
    simplify: Sequence[Pass] = (Optimize(), CountTrips(), PromotePrivateArrays()),
) -> list[Pass]:
    """From one kernel as Clang left it to one optimised function with a GPU's semantics."""
    members = SpecializeMembers(variant.arguments)
    return [
        ReadBuiltinVariables(),
        DeclarePrimitives(),
        SpecializeBlock(variant.block),
        SpecializeArguments(variant.arguments),
        SpecializeConstants(variant.constants),
        DefineArithmetic(target.runs_ptx),
        LoadBooleans(),
        PrepareSharedMemory(),
        CopyStructArguments(),
        DistrustRestrict(),
        *simplify,
        *([members, *simplify] if members.is_needed else []),
        CopyBuiltinVariables(),
        LocalizeThreadState(),
        RefuseUnsupported(target.runs_ptx),
        FuseMultiplyAdd(),
    ]
