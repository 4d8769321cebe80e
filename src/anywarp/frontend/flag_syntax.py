"""How a table of flags matches words, and how nvcc splits a flag's value."""

from __future__ import annotations

import re
import shlex
from collections.abc import Callable, Iterator
from enum import Enum
from typing import Generic, TypeVar

from anywarp.errors import AnywarpError

_Reader = TypeVar("_Reader")
_LIST_ITEM = re.compile(r"""(?:\\.|"(?:\\.|[^"\\])*"|\([^()]*\)|[^,])+""", re.S)


class Takes(Enum):
    NOTHING = "alone"
    VALUE = "a value after a space or ="
    ATTACHED = "a value after a space, an = or nothing"
    PREFIX = "any word that starts so, which is itself the value"


class Table(Generic[_Reader]):
    """Each row: the spellings, what they take, and the action. `name` means -name and --name."""

    def __init__(self, *rows: tuple[str, Takes, Callable[[_Reader, str], object]]) -> None:
        self._rows = [
            (spelling, takes, action)
            for names, takes, action in rows
            for name in names.split()
            for spelling in ([name] if name.startswith("-") else [f"-{name}", f"--{name}"])
        ]

    def apply(self, reader: _Reader, word: str, following: Iterator[str]) -> bool:
        """Acts on the flag `word`, and says whether it is in the table."""
        found = self._match(word, following)
        if found:
            found[0](reader, found[1])
        return found is not None

    def _match(
        self, word: str, following: Iterator[str]
    ) -> tuple[Callable[[_Reader, str], object], str] | None:
        for name, takes, action in self._rows:
            if word == name and takes is Takes.NOTHING:
                return action, word
            if takes in (Takes.VALUE, Takes.ATTACHED) and word.startswith(name + "="):
                return action, word[len(name) + 1 :]
            if word == name and takes is not Takes.PREFIX:
                if (value := next(following, None)) is None:
                    raise AnywarpError(f"the option {word} needs a value")
                return action, value
        for name, takes, action in self._rows:
            if takes is Takes.PREFIX and word.startswith(name):
                return action, word
            if takes is Takes.ATTACHED and word.startswith(name) and name[1] != "-":
                return action, word[len(name) :]
        return None


def split_list(value: str) -> list[str]:
    """Commas part the items, unless they are escaped, quoted or in parentheses."""
    return [item.replace("\\,", ",").replace('\\"', '"') for item in _LIST_ITEM.findall(value)]


def split_words(text: str, origin: str) -> list[str]:
    """As a shell would, but nothing is expanded or run."""
    try:
        return shlex.split(text)
    except ValueError as error:
        raise AnywarpError(f"{origin}: {str(error).lower()}") from None
