"""The child process that answers a program's runtime, one request at a time.

It is a process apart because LLVM aborts on errors. It ends when the program does.
"""

from __future__ import annotations

import gc
import os
import select
import signal
import sys
import threading
import traceback

from anywarp import messages
from anywarp.bundle import Bundle
from anywarp.errors import AnywarpError, InternalError, UnsupportedError
from anywarp.jit.program import Program
from anywarp.jit.record import Field, Record, encode, with_length
from anywarp.passes.base import Runner
from anywarp.passes.specialize import parse_block_shape
from anywarp.targets import find_target
from anywarp.targets.base import Specialization

_DEEPEST_RECURSION = 50_000


class Server:
    def __init__(self) -> None:
        self._bundles: dict[str, list[bytes]] = {}
        self._programs: dict[str, Program] = {}

    def answer(self, request: Record) -> list[Field]:
        try:
            program = self._program(request)
            if request.text("request") == "describe":
                return [("facts", program.description)]
            return self._compile(program, request)
        except Exception as error:
            if isinstance(error, AnywarpError) and not isinstance(error, InternalError):
                return [("error", str(error)), ("unsupported", isinstance(error, UnsupportedError))]
            messages.debug(1, traceback.format_exc())
            reason = f"internal error, please report it: {type(error).__name__}: {error}"
            return [("error", reason)]

    def _program(self, request: Record) -> Program:
        key = request.text("program")
        bundles = self._bundles.setdefault(key, request.values("bundle"))
        if key not in self._programs:
            self._programs[key] = Program([Bundle.decode(each) for each in bundles], Runner())
        return self._programs[key]

    def _compile(self, program: Program, request: Record) -> list[Field]:
        target = find_target(request.text("target"), request.text("processor"))
        block = request.text("block")
        variant = Specialization(parse_block_shape(block) if block else None)
        module = program.cut(request.text("kernel"), target.capabilities)
        compiled = target.compile(module, variant, Runner())
        return [("code", compiled.code), ("facts", encode(compiled.facts.items()))]


def _exit_with_program() -> None:
    """Ends even a long compile once nobody waits for it."""
    hang_up = select.poll()
    hang_up.register(sys.stdin, select.POLLHUP)
    hang_up.poll()
    os._exit(0)


def main() -> None:
    threading.Thread(target=_exit_with_program, daemon=True).start()
    # An interrupt is the program's to handle; its exit closes our input.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.setrecursionlimit(_DEEPEST_RECURSION)
    # IR is many small objects that all die together, so frequent collections find nothing.
    gc.set_threshold(200_000)
    requests, replies = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    server = Server()
    try:
        while len(length := requests.read(8)) == 8:
            request = Record(requests.read(int.from_bytes(length, "little")))
            replies.write(with_length(encode(server.answer(request))))
            replies.flush()
    except ConnectionError:
        pass
    os._exit(0)
