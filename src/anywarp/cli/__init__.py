"""The `anywarp` command: one module for each of its commands."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from importlib import import_module

from anywarp import __version__, messages
from anywarp.errors import AnywarpError, ToolFailedError

COMMANDS = {
    "run": "build a CUDA, HIP or SYCL program and run it",
    "check": "run a program, and find bad accesses, races and deadlocks in its kernels",
    "profile": "run a program, and show where its time goes and how its kernels ran",
    "package": "put a program and its compiled kernels in a folder that runs without anywarp",
    "translate": "port source between CUDA and HIP, or from CUDA to OpenCL",
    "headers": "write headers with which unedited CUDA builds as HIP, and HIP as CUDA",
    "shell": "run a command with nvcc and hipcc pointing at anywarp",
    "env": "print the settings that `shell` uses",
    "devices": "list the devices that programs can use here",
    "emit": "write a file's kernels as target code, or as IR after any pass",
    "cache": "show or clear the cache",
    "doctor": "check this machine, and say how to get what is missing",
}
_INTERRUPTED, _BROKEN_PIPE = 130, 141


def _reader_has_left() -> bool:
    """Whether stdout is a pipe that nobody reads any more, as after `| head`."""
    import select

    poller = select.poll()
    poller.register(1, select.POLLOUT)
    return any(events & (select.POLLERR | select.POLLHUP) for _, events in poller.poll(0))


def reporting_errors(command: Callable[[], int]) -> int:
    """Runs a command, turning its failure into one message and an exit code."""
    try:
        status = command()
        if sys.stdout:
            sys.stdout.flush()
        return status
    except ToolFailedError as error:
        if error.status < 0:
            messages.error(str(error))
    except AnywarpError as error:
        messages.error(str(error))
    except OSError as error:
        if isinstance(error, BrokenPipeError) and _reader_has_left():
            # Or else Python would try again to flush, as it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
            return _BROKEN_PIPE
        messages.error(messages.describe_system_error(error))
    except KeyboardInterrupt:
        return _INTERRUPTED
    except Exception as error:
        messages.error(messages.describe_bug(error))
    return 1


def _usage() -> str:
    rows = "".join(f"  {name:10}{purpose}\n" for name, purpose in COMMANDS.items())
    return f"usage: anywarp COMMAND [ARGUMENTS]\n\n{rows}\nanywarp COMMAND --help says more."


def _dispatch(words: list[str]) -> int:
    if not words or words[0] in ("-h", "--help"):
        print(_usage(), file=sys.stdout if words else sys.stderr)
        return 0 if words else 2
    if words[0] == "--version":
        print(f"anywarp {__version__}")
        return 0
    if words[0] not in COMMANDS:
        raise AnywarpError(f"unknown command '{words[0]}'; choose from {', '.join(COMMANDS)}")
    status: int = import_module(f"anywarp.cli.{words[0]}").main(words[1:])
    return status


def main(arguments: list[str] | None = None) -> int:
    return reporting_errors(lambda: _dispatch(sys.argv[1:] if arguments is None else arguments))
