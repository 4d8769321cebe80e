"""anywarp shell"""

from __future__ import annotations

import argparse
import os
import signal

from anywarp import messages, toolkit
from anywarp.cli.arguments import DEVICE_HELP, Parser

_NOT_RUNNABLE, _NOT_FOUND = 126, 127


def main(words: list[str]) -> int:
    parser = Parser("shell", "anywarp shell [--device D] [-- COMMAND [ARGS]]")
    parser.add_argument("--device", help=DEVICE_HELP)
    parser.add_argument("command", nargs=argparse.REMAINDER, help="by default, your shell")
    chosen = parser.parse_args(words)
    command = chosen.command[chosen.command[:1] == ["--"] :] or [os.environ.get("SHELL") or "sh"]
    environment = os.environ | toolkit.settings(os.environ)
    if chosen.device:
        environment["ANYWARP_DEVICE"] = chosen.device
    # Python ignores these, and the command would inherit that.
    for ignored in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored, signal.SIG_DFL)
    try:
        os.execvpe(command[0], command, environment)
    except (OSError, ValueError) as error:
        reason = error.strerror if isinstance(error, OSError) else "the name is empty"
        messages.error(f"cannot run '{command[0]}': {reason}")
        return _NOT_FOUND if isinstance(error, FileNotFoundError) else _NOT_RUNNABLE
