"""The child process that serves a program's runtime, one request at a time.

It is a process apart because LLVM aborts on errors. It ends when the program does.
"""

from __future__ import annotations

import gc
import os
import select
import signal
import sys
import threading
from collections.abc import Callable

from anywarp.jit.record import Field, Record, encode, with_length

DEEPEST_RECURSION = 50_000


def _answerer() -> Callable[[Record], list[Field]]:
    try:
        from anywarp.jit.server import Server
    except (ImportError, OSError) as error:
        reason = (
            f"{sys.executable} cannot load the compiler ({str(error).splitlines()[0]}); "
            "install llvmlite there, or set ANYWARP_PYTHON to a Python that has it"
        )
        return lambda _: [("error", reason), ("no_compiler", True)]
    return Server().answer


def _exit_with_program() -> None:
    """Ends even a long compile once nobody waits for it."""
    hang_up = select.poll()
    hang_up.register(sys.stdin, select.POLLHUP)
    hang_up.poll()
    os._exit(0)


def serve() -> None:
    threading.Thread(target=_exit_with_program, daemon=True).start()
    # An interrupt is the program's to handle; its exit closes our input.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.setrecursionlimit(DEEPEST_RECURSION)
    # IR is many small objects that all die together, so frequent collections find nothing.
    gc.set_threshold(200_000)
    requests, replies = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    answer = _answerer()
    try:
        while len(length := requests.read(8)) == 8:
            request = Record(requests.read(int.from_bytes(length, "little")))
            replies.write(with_length(encode(answer(request))))
            replies.flush()
    except ConnectionError:
        pass
    os._exit(0)
