"""Tells `anywarp profile` where vector code costs more than its source suggests."""

from __future__ import annotations

from anywarp.ir.debug_info import source_location
from anywarp.ir.module import Function, Module
from anywarp.ir.values import Instruction
from anywarp.passes.base import record_fact


class Remarks:
    def __init__(self) -> None:
        self._made: dict[tuple[str, str], Instruction] = {}

    def add(self, instruction: Instruction, text: str) -> None:
        self._made[instruction.metadata.get("!dbg", ""), text] = instruction

    def record(self, module: Module, kernel: Function) -> None:
        pairs = ((source_location(module, at) or "", text) for (_, text), at in self._made.items())
        joined = "".join(f"{location}\0{text}\0" for location, text in dict.fromkeys(pairs))
        record_fact(kernel, "remarks", joined)
