"""What a pass is, and what runs a list of them."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import ClassVar

from anywarp import messages
from anywarp.errors import AnywarpError
from anywarp.ir.module import Function, Module
from anywarp.ir.printer import to_text
from anywarp.ir.values import escape, unescape
from anywarp.ir.verifier import verify

PASSES: dict[str, type[Pass]] = {}


@dataclass(frozen=True)
class Pass:
    """A named rewrite; its dataclass fields are its options."""

    name: ClassVar[str]

    def __init_subclass__(cls) -> None:
        if "name" in vars(cls):
            PASSES[cls.name] = cls

    def apply(self, module: Module) -> None:
        raise NotImplementedError


class StoppedAfterPass(Exception):
    def __init__(self, module: Module) -> None:
        super().__init__()
        self.module = module


@dataclass
class Runner:
    """Runs passes, watching them as closely as ANYWARP_DEBUG says."""

    stop_after: str | None = None
    verifies: bool = field(default_factory=lambda: messages.debug_level() >= 2)
    ran: list[str] = field(default_factory=list)

    def run(self, module: Module, passes: Iterable[Pass]) -> None:
        for each in passes:
            started = time.perf_counter()
            each.apply(module)
            self.ran.append(each.name)
            messages.debug(2, f"{each.name} took {1000 * (time.perf_counter() - started):.1f} ms")
            if messages.debug_level() >= 3:
                print(f"; after {each.name}\n{to_text(module)}", file=sys.stderr)
            if self.verifies:
                verify(module, each.name)
            if each.name == self.stop_after:
                raise StoppedAfterPass(module)


def the_kernel(module: Module) -> Function:
    """Stage 2 works on one kernel at a time."""
    if len(kernels := module.kernels()) != 1:
        raise AnywarpError(f"this pass needs exactly one kernel, and the IR has {len(kernels)}")
    return kernels[0]


def record_fact(kernel: Function, fact: str, value: object) -> None:
    """Notes something that the runtime needs, where it survives printing and LLVM's passes."""
    start = f'"anywarp-{fact}"='
    kernel.attributes = [each for each in kernel.attributes if not each.startswith(start)]
    text = str(int(value) if isinstance(value, bool) else value)
    kernel.attributes.append(f'{start}"{escape(os.fsencode(text))}"')


def facts_of(kernel: Function) -> dict[str, str]:
    # LLVM prints an attribute whose value is empty as its name alone.
    pairs = ([*a.split('"'), ""] for a in kernel.attributes if a.startswith('"anywarp-'))
    return {parts[1].removeprefix("anywarp-"): os.fsdecode(unescape(parts[3])) for parts in pairs}
