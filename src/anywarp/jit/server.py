"""Answers the requests of a program's runtime."""

from __future__ import annotations

from contextlib import nullcontext

from anywarp import cache, messages, progress
from anywarp.bundle import Bundle
from anywarp.errors import AnywarpError, InternalError, UnsupportedError
from anywarp.jit.program import Program
from anywarp.jit.record import Field, Record, encode
from anywarp.passes.base import Runner
from anywarp.passes.specialize import parse_block_shape
from anywarp.symbols import demangle
from anywarp.targets import find_target
from anywarp.targets.base import Specialization


class Server:
    def __init__(self) -> None:
        self._bundles: dict[str, list[bytes]] = {}
        self._programs: dict[str, Program] = {}

    def answer(self, request: Record) -> list[Field]:
        kernel = demangle(request.text("kernel"))
        shown = progress.compiling(f"the kernel {kernel}" if kernel else "the device code")
        try:
            cache.trim("kernels")
            if request.text("request") == "source":
                from anywarp.jit import source  # Few programs need the front end.

                return source.answer(request)
            # Nobody waits for a variant for known arguments.
            with nullcontext() if request.text("arguments") else shown:
                program = self._program(request)
                if request.text("request") == "describe":
                    return [("facts", program.description)]
                return self._compile(program, request)
        except OSError as error:
            return [("error", messages.describe_system_error(error))]
        except Exception as error:
            if isinstance(error, AnywarpError) and not isinstance(error, InternalError):
                return [("error", str(error)), ("unsupported", isinstance(error, UnsupportedError))]
            return [("error", messages.describe_bug(error))]

    def _program(self, request: Record) -> Program:
        key = request.text("program")
        bundles = self._bundles.setdefault(key, request.values("bundle"))
        if key not in self._programs:
            self._programs[key] = Program([Bundle.decode(each) for each in bundles], Runner())
        return self._programs[key]

    def _compile(self, program: Program, request: Record) -> list[Field]:
        target = find_target(request.text("target"), request.text("processor"))
        block = request.text("block")
        constants = Record(b"".join(request.values("constants")))
        variant = Specialization(
            parse_block_shape(block) if block else None,
            request.text("arguments"),
            tuple((int(index), value) for index, value in constants.fields),
        )
        module = program.cut(request.text("kernel"), target.capabilities)
        compiled = target.compile(module, variant, Runner())
        return [("code", compiled.code), ("facts", encode(compiled.facts.items()))]
