"""Argument parsing for commands, some of which also take compiler flags."""

from __future__ import annotations

import argparse
from typing import NoReturn

from anywarp.cli import COMMANDS
from anywarp.errors import AnywarpError

DEVICE_HELP = "as `anywarp devices` names it; overrides ANYWARP_DEVICE"


class Parser(argparse.ArgumentParser):
    def __init__(self, command: str, usage: str | None = None) -> None:
        purpose = COMMANDS[command][0].upper() + COMMANDS[command][1:]
        super().__init__(f"anywarp {command}", usage, purpose, allow_abbrev=False)

    def error(self, message: str) -> NoReturn:
        raise AnywarpError(f"{message}; see `{self.prog} --help`")

    def parse_with_flags(self, words: list[str]) -> tuple[argparse.Namespace, list[str]]:
        """Takes out this command's own options, and leaves the compiler's untouched."""
        own, rest, remaining = [], [], iter(words)
        for word in remaining:
            action = self._option_string_actions.get(word.partition("=")[0])
            if action is None:
                rest.append(word)
                continue
            own.append(word)
            if action.nargs != 0 and "=" not in word and (value := next(remaining, None)):
                own.append(value)
        return self.parse_args(own), rest
